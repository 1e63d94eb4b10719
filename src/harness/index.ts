import fs from "node:fs";
import path from "node:path";
import { claudeCode } from "./claude-code.ts";
import { claudeCodeWiring } from "./claude-code-settings.ts";
import type { Environment, Harness } from "./harness.ts";
import { homeFolder } from "./install/record.ts";

/** The harnesses that `agent-shield-plugin` can wire. */
export const HARNESSES: readonly Harness[] = [
  { protocol: claudeCode, wiring: claudeCodeWiring, signs: { program: "claude", folder: ".claude" } },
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
