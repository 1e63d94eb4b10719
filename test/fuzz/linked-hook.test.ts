// The built hook is linked so that each declaration is evaluated on first use. That must change no answer.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, it } from "vitest";
import { catalogueEntries } from "../../src/analysis/programs/index.ts";
import { SERVE, TOOL } from "../../src/harness/resident/event.ts";
import { connection } from "../../src/harness/resident/server.ts";
import { createProject, writeFiles } from "../support/project.ts";
import { executable } from "../support/sandbox.ts";

const { home, project, env } = createProject();
// A snapshot's id is in the reason, and differs from run to run.
writeFiles(home, { ".agent-shield/config.toml": "[undo]\nenabled = false\n[audit]\nenabled = false\n" });

const corpus = ["policy", "reported", "variations"].flatMap((name) =>
  fs
    .readFileSync(new URL(`../corpus/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
);
const examples = catalogueEntries()
  .flatMap(({ stops, passes }) => [...stops, ...passes])
  .map((command) => ({ tool: "Bash", input: { command } }));

it.each([
  ["the corpus", corpus],
  ["the catalogue's examples", examples],
])("answers %s as the source does", { timeout: 180_000 }, (_, cases) => {
  const lines = cases.map(({ tool, input }, id) => {
    const event = { hook_event_name: "PreToolUse", cwd: project, tool_name: tool, tool_input: JSON.stringify(input) };
    return JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name: TOOL, arguments: event } });
  });
  const script = executable("agent-shield-bash-guard");
  const answer = connection({ env, cwd: project, script });
  const disagreements = (asked: string[]) => {
    const input = `${asked.join("\n")}\n`;
    const { stdout } = spawnSync(process.execPath, [script, SERVE], { input, env, cwd: project, encoding: "utf8" });
    const built = stdout.split("\n");
    return asked
      .map((line, at) => ({ line, built: built[at], source: JSON.stringify(answer(line)) }))
      .filter(({ built, source }) => built !== source);
  };
  expect(lines.some((line) => JSON.stringify(answer(line)).includes("permissionDecision"))).toBe(true);
  // Some reasons name files in /tmp, /home or the guard's own folder, which may change between the two runs.
  const suspects = disagreements(lines).map(({ line }) => line);
  expect(disagreements(suspects)).toEqual([]);
});
