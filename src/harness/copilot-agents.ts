// Copilot gives each subagent a session of its own, and names only its parent. Taint must reach all the way up and down.
import { stateFolder } from "../common/state-folder.ts";
import { writeAtomically } from "../storage/files.ts";
import { sha256 } from "../storage/sha256.ts";
import type { Environment } from "./harness.ts";
import { homeFolder, readJsonObject } from "./install/record.ts";
import { textOrNothing } from "./tools.ts";

/** The user's own session, which is noted for any subagents that this one starts. */
export function rootSession(agent: string, parent: string, env: Environment): string {
  const fileOf = (id: string): string => `${stateFolder(homeFolder(env))}/subagents/${sha256(id)}.json`;
  const noted = (id: string): string | undefined => textOrNothing(readJsonObject(fileOf(id))?.root);
  const known = noted(agent);
  if (known !== undefined) return known;
  const root = noted(parent) ?? parent;
  writeAtomically(fileOf(agent), JSON.stringify({ version: 1, root }), { durable: false });
  return root;
}
