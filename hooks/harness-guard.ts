// One program for five harnesses. `enable` installs it under the name of the one that it is to answer.
import { codex } from "../src/harness/codex.ts";
import { copilot } from "../src/harness/copilot.ts";
import { cursor } from "../src/harness/cursor.ts";
import { gemini } from "../src/harness/gemini.ts";
import { type CacheRequest, runHook } from "../src/harness/hook/run.ts";
import { opencode } from "../src/harness/opencode.ts";

export default function main(requests: readonly CacheRequest[]): void {
  const file = process.getBuiltinModule("node:path").basename(process.argv[1] ?? "");
  const protocol = [codex, gemini, copilot, opencode, cursor].find(({ name }) => file === `${name}.cjs`);
  if (protocol === undefined) throw new Error(`${file} is not the name of a harness's hook`);
  runHook(protocol, requests);
}
