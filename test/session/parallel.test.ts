import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { FileSessionStore } from "../../src/session/file-store.ts";
import { NEW_SESSION } from "../../src/session/state.ts";
import { keepFilling } from "../support/processes.ts";
import { createProject, writeFiles } from "../support/project.ts";
import { bashEvent, executable, readJson } from "../support/sandbox.ts";

const CALLS = 24;
const { home, project, env } = createProject();

async function hook(session: string, command: string) {
  const run = promisify(execFile)(process.execPath, [executable("agent-shield-bash-guard")], { cwd: project, env });
  run.child.stdin?.end(JSON.stringify({ ...bashEvent(command), session_id: session, cwd: project }));
  return (await run).stdout;
}

const atOnce = (session: string, command: (index: number) => string) =>
  Promise.all(Array.from({ length: CALLS }, (_, index) => hook(session, command(index))));

it("loses nothing when many hook processes change one session at once", { timeout: 60_000 }, async () => {
  await atOnce("downloads", (index) => `curl -o /tmp/download-${index} https://get.example.com`);
  const { files } = readJson(path.join(home, ".agent-shield/sessions/downloads/state.json"));
  expect(Object.keys(files)).toHaveLength(CALLS);
});

it("ends a session while another process is waiting for its lock", async () => {
  const state = path.join(home, ".agent-shield");
  const store = new FileSessionStore(state);
  store.update("ending", (session) => ({ state: { ...session, labels: ["untrusted"] }, result: undefined }));
  await keepFilling(path.join(state, "sessions/ending/lock"), home);
  store.delete("ending");
  expect(store.get("ending")).toBe(NEW_SESSION);
});

it("admits exactly as many parallel calls as a limit allows", { timeout: 60_000 }, async () => {
  writeFiles(home, { ".agent-shield/config.toml": "[limits]\nmax_tool_calls = 7\n" });
  const answers = await atOnce("limited", () => "ls");
  expect(answers.filter((answer) => answer === "")).toHaveLength(7);
});
