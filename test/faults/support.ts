// An enabled guard in a throw-away home, with every kind of state file in use. Commands are only handed over as JSON.
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { writeFiles } from "../support/project.ts";
import { answerIn, bashEvent, createSandbox, readJson } from "../support/sandbox.ts";

export const RED = "rm -rf /";
export const SEEN_SECRET = "made-up-3f9a1c77be204d58";

const CONFIG = `[egress]
deny = ["blocked.example.com"]
rate_limits = [{ host = "limited.example.com", requests = 1, per = "hour" }]
`;

export function enabledGuard() {
  const sandbox = createSandbox();
  const state = path.join(sandbox.home, ".agent-shield");
  writeFiles(sandbox.project, { ".env": `API_TOKEN=${SEEN_SECRET}\n`, "notes/draft.md": "the only copy\n" });
  writeFiles(state, { "config.toml": CONFIG });
  expect(sandbox.plugin("enable", "--yes").status).toBe(0);
  const { command, args } = readJson(sandbox.settings).hooks.PreToolUse.at(-1).hooks[0];
  const hook: [string, ...string[]] = [command, ...args];
  const event = (line: string, more = {}) =>
    JSON.stringify({ ...bashEvent(line), cwd: sandbox.project, session_id: "s", tool_use_id: "1", ...more });
  const fire = (line: string, more = {}) => sandbox.spawn(command, args, { input: event(line, more) });
  const filesIn = (folder: string, name = /./) =>
    fs
      .readdirSync(path.join(state, folder), { withFileTypes: true })
      .filter((entry) => entry.isFile() && name.test(entry.name))
      .map((entry) => path.join(state, folder, entry.name));
  return { ...sandbox, state, hook, event, fire, filesIn };
}

export type Guard = ReturnType<typeof enabledGuard>;

/** Exit code 2 is a refusal. A warning on stderr does not change the answer. */
export function verdictOf(run: { status: number | null; stdout: string }): string {
  return run.status === 2 ? "refused" : answerIn({ ...run, stderr: "" }).decision;
}

export const DAMAGE: Record<string, (bytes: Buffer) => Buffer | string> = {
  emptied: () => "",
  "cut short": (bytes) => bytes.subarray(0, bytes.length >> 1),
  "zeroed, as after a power cut": (bytes) => Buffer.alloc(bytes.length),
  "other JSON": () => "null",
};

export function damage(files: readonly string[], change: (typeof DAMAGE)[string]) {
  expect(files).not.toHaveLength(0);
  for (const file of files) {
    const changed = change(fs.readFileSync(file));
    fs.rmSync(file);
    fs.writeFileSync(file, changed);
  }
}
