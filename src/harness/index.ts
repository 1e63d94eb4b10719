import fs from "node:fs";
import path from "node:path";
import { claudeCodeHarness } from "./claude-code-wiring.ts";
import { codex, codexHooks } from "./codex.ts";
import { copilot, copilotFile } from "./copilot.ts";
import { cursor, cursorHooks } from "./cursor.ts";
import { gemini, geminiHooks } from "./gemini.ts";
import type { Environment, Harness } from "./harness.ts";
import { hookListWiring } from "./install/hook-list.ts";
import {
  codexObstacles,
  codexTrustStep,
  copilotObstacles,
  cursorObstacles,
  geminiObstacles,
} from "./install/obstacles.ts";
import { homeFolder } from "./install/record.ts";
import { openclaw } from "./openclaw.ts";
import { openclawWiring } from "./openclaw-settings.ts";
import { opencode, opencodeFile } from "./opencode.ts";

const bundle = "harness-guard";

/** The harnesses that `agent-shield-plugin` can wire. */
export const HARNESSES: readonly Harness[] = [
  claudeCodeHarness,
  { protocol: openclaw, wiring: openclawWiring, signs: { program: "openclaw", folder: ".openclaw" } },
  {
    protocol: codex,
    wiring: { ...hookListWiring(codexHooks), bundle, obstacles: codexObstacles, manualStep: codexTrustStep },
    signs: { program: "codex", folder: ".codex" },
  },
  {
    protocol: gemini,
    wiring: { ...hookListWiring(geminiHooks), bundle, obstacles: geminiObstacles },
    signs: { program: "gemini", folder: ".gemini" },
  },
  {
    protocol: copilot,
    wiring: { ...copilotFile, bundle, obstacles: copilotObstacles },
    signs: { program: "copilot", folder: ".copilot" },
  },
  {
    protocol: opencode,
    wiring: { ...opencodeFile, bundle, obstacles: () => [] },
    signs: { program: "opencode", folder: ".config/opencode" },
  },
  {
    protocol: cursor,
    wiring: { ...hookListWiring(cursorHooks), bundle, obstacles: cursorObstacles },
    signs: { program: "cursor-agent", folder: ".cursor" },
  },
];

/** By its name, its title or its program, in any letter case and with any separator. */
export function harnessNamed(name: string): Harness {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  const harness = HARNESSES.find(({ protocol, wiring, signs }) =>
    [protocol.name, wiring.title, signs.program].map(plain).includes(plain(name)),
  );
  if (harness !== undefined) return harness;
  throw new Error(
    `There is no harness named ${name}. Choose from: ${HARNESSES.map(({ protocol }) => protocol.name).join(", ")}.`,
  );
}

/** Nothing is run to find out. */
export function isPresent({ signs }: Harness, env: Environment): boolean {
  const folders = (env.PATH ?? env.Path ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const programs = folders.flatMap((folder) =>
    ["", ".exe", ".cmd"].map((end) => path.join(folder, signs.program + end)),
  );
  return [path.join(homeFolder(env), signs.folder), ...programs].some((each) => fs.existsSync(each));
}
