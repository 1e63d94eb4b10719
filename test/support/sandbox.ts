// A throw-away home folder, and ways to run the built executables in it with a clean environment.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export const CHECKOUT = path.resolve(import.meta.dirname, "../..");
const { bin } = JSON.parse(fs.readFileSync(path.join(CHECKOUT, "package.json"), "utf8"));

export const executable = (name: string) => path.join(CHECKOUT, bin[name]);
export const readJson = (file: string) => JSON.parse(fs.readFileSync(file, "utf8"));
export const bashEvent = (command: string) => ({
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command },
});

interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  cwd?: string;
}

/** A hook's output as a verdict. Anything but silence or one well-formed ask or deny throws. */
export function answerIn({ status, stdout, stderr }: { status: number | null; stdout: string; stderr: string }) {
  if (status !== 0 || stderr !== "") throw new Error(`The hook exited with ${status}: ${stderr}`);
  if (stdout === "") return { decision: "allow", reason: "" };
  const { hookSpecificOutput: output, decision, reason } = JSON.parse(stdout);
  if (decision === "block") return { decision, reason };
  if (!["ask", "deny"].includes(output.permissionDecision)) throw new Error(`The hook printed ${stdout}`);
  return { decision: output.permissionDecision, reason: output.permissionDecisionReason };
}

/** Call inside a test. */
export function createSandbox() {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-")));
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  const project = path.join(home, "project");
  fs.mkdirSync(project);
  const env = { HOME: home, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` };
  const settings = path.join(home, ".claude/settings.json");

  const spawn = (program: string, args: string[], options: RunOptions = {}) =>
    spawnSync(program, args, {
      cwd: project,
      input: "",
      ...options,
      env: { ...env, ...options.env },
      encoding: "utf8",
    });
  const run = (name: string, args: string[] = [], options?: RunOptions) =>
    spawn(process.execPath, [executable(name), ...args], options);
  const plugin = (...args: string[]) => run("agent-shield-plugin", args);
  /** Runs the handler that a settings file wires for this event, as Claude Code would. */
  const fire = (event: Record<string, unknown>, wiring = readJson(settings), root = project) => {
    const { command, args } = wiring.hooks[String(event.hook_event_name)].at(-1).hooks[0];
    const expanded = args.map((arg: string) => arg.replace("${CLAUDE_PROJECT_DIR}", root));
    return spawn(command, expanded, {
      input: JSON.stringify({ cwd: root, ...event }),
      env: { CLAUDE_PROJECT_DIR: root },
    });
  };
  return { home, project, env, settings, spawn, run, plugin, fire };
}

export type Sandbox = ReturnType<typeof createSandbox>;
