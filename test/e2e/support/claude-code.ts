// Drives the pinned Claude Code through one scripted session. Scripts must be harmless even if the guard fails.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Sandbox } from "../../support/sandbox.ts";
import { type Step, startAnthropicMock } from "./anthropic-mock.ts";

export const CLAUDE = path.join(
  import.meta.dirname,
  `../node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`,
);

export const OFFLINE = {
  ANTHROPIC_API_KEY: "not-a-key",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_AUTOUPDATER: "1",
  ENABLE_TOOL_SEARCH: "false",
};

interface SessionOptions {
  /** How the user answers each permission prompt. */
  answer?: "allow" | "deny";
  prompt?: string;
  cwd?: string;
  args?: string[];
  /** A command that runs the command after it. */
  within?: string[];
}

export const bash = (command: string, before?: Step["before"]): Step => ({ tool: "Bash", input: { command }, before });

export async function runClaudeCode(sandbox: Sandbox, steps: readonly Step[], options: SessionOptions = {}) {
  const { answer = "deny", prompt = "Go.", cwd = sandbox.project } = options;
  const { url, results } = await startAnthropicMock(steps);
  const temp = fs.mkdtempSync(path.join(sandbox.home, "tmp-"));
  const args = [
    ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ...["--permission-mode", "manual", "--permission-prompt-tool", "stdio"],
    // With the tools allowed, any prompt or refusal is the guard's.
    ...["--allowedTools", [...new Set(["Bash", ...steps.map(({ tool }) => tool)])].join(",")],
    ...(options.args ?? []),
  ];
  const env = { ...sandbox.env, ...OFFLINE, SHELL: "/bin/bash", TMPDIR: temp, ANTHROPIC_BASE_URL: url };
  const [program = CLAUDE, ...rest] = [...(options.within ?? []), CLAUDE, ...args];
  const child = spawn(program, rest, { cwd, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([text(child.stderr), once(child, "close")]);
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  send({ type: "user", message: { role: "user", content: prompt } });

  const prompts: { tool: string; reason: string }[] = [];
  for await (const line of readline.createInterface(child.stdout)) {
    const { type, request, request_id } = JSON.parse(line);
    if (type === "result") child.stdin.end();
    if (type !== "control_request") continue;
    prompts.push({ tool: request.tool_name, reason: request.decision_reason });
    const response =
      answer === "allow" ? { behavior: answer, updatedInput: request.input } : { behavior: answer, message: "No." };
    send({ type: "control_response", response: { subtype: "success", request_id, response } });
  }
  const [stderr, [code]] = await ended;
  if (code !== 0) throw new Error(`Claude Code exited with ${code}: ${stderr}`);
  return { results, prompts };
}
