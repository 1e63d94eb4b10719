// Plays a Claude Code session through the hook's own code, in this process. Nothing is run.
import { claudeCode } from "../../src/harness/claude-code.ts";
import { respond } from "../../src/harness/respond.ts";

interface Output {
  permissionDecision?: string;
  permissionDecisionReason?: string;
  updatedToolOutput?: unknown;
  additionalContext?: string;
}

let serial = 0;

export function responseOf(tool: string, text: string) {
  if (tool === "Bash") return { stdout: text, stderr: "", interrupted: false };
  if (tool === "Read") return { type: "text", file: { content: text } };
  return tool.startsWith("mcp__") ? [{ type: "text", text }] : { result: text };
}

export function startSession({ project, env }: { project: string; env: Record<string, string> }, fields: object = {}) {
  const id = `session-${++serial}`;
  const send = (event: object): Output => {
    const whole = { session_id: id, cwd: project, ...fields, ...event };
    const answer = respond(claudeCode, () => whole, { env, cwd: project, script: "" });
    return (answer as { hookSpecificOutput?: Output } | undefined)?.hookSpecificOutput ?? {};
  };
  /** Asks about a call. `finish` and `fail` report that it then ran. */
  const begin = (tool: string, input: object) => {
    const call = { tool_name: tool, tool_input: input, tool_use_id: `call-${++serial}` };
    const { permissionDecision: decision = "allow", permissionDecisionReason: reason = "" } = send({
      ...call,
      hook_event_name: "PreToolUse",
    });
    return {
      decision,
      reason,
      finish: (text = "") => send({ ...call, hook_event_name: "PostToolUse", tool_response: responseOf(tool, text) }),
      fail: (error: string) => send({ ...call, hook_event_name: "PostToolUseFailure", error }),
    };
  };
  return {
    id,
    begin,
    bash: (command: string) => begin("Bash", { command }),
    fetch: (url: string) => begin("WebFetch", { url, prompt: "summarise" }),
    prompt: (prompt: string) => send({ hook_event_name: "UserPromptSubmit", prompt }),
  };
}
