// Codex CLI's hooks. It runs the call on an answer with a key that it does not know, and on an ask.
import type { Answer, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import type { HookList } from "./install/hook-list.ts";
import { patchOperations } from "./patch.ts";
import { asText, mcpCall, ownShell, readCall, type ToolTable, text, textOrNothing } from "./tools.ts";

const TOOLS: ToolTable = {
  Bash: (args) => [ownShell(text(args, "command"))],
  apply_patch: (args) => patchOperations(text(args, "command")),
  view_image: (args) => [{ kind: "read", path: text(args, "path") }],
};

function decodeCall(event: JsonObject, cwd: string) {
  const tool = text(event, "tool_name");
  const [, server, name] = /^mcp__(.+?)__(.+)/s.exec(tool) ?? [];
  const call = name ? mcpCall(server, name, event.tool_input, cwd) : readCall(TOOLS, tool, event.tool_input, cwd);
  const labels = tool === "read_mcp_resource" ? (["untrusted"] as const) : undefined;
  return { ...call, labels, delegated: event.agent_id === undefined ? undefined : true };
}

function decode(event: JsonObject, host: HookProcess): HookEvent {
  const cwd = textOrNothing(event.cwd) ?? host.cwd;
  const setting = {
    harness: codex.name,
    env: host.env,
    // The event's folder is the one that the model chose for this call. The hook runs in the session's.
    project: host.cwd,
    sessionId: textOrNothing(event.session_id),
    callId: textOrNothing(event.tool_use_id),
    cannotAsk: true,
  };
  switch (event.hook_event_name ?? "PreToolUse") {
    case "PreToolUse":
      return { kind: "call", call: decodeCall(event, cwd), setting };
    case "PostToolUse":
      return { kind: "result", call: decodeCall(event, cwd), result: event.tool_response, setting };
    case "UserPromptSubmit":
      if (event.agent_id !== undefined) return { kind: "other" };
      return { kind: "prompt", prompt: textOrNothing(event.prompt) ?? "", cwd, setting };
    default:
      return { kind: "other" };
  }
}

function encode({ decision, reason, replacement, warning }: Answer): object | undefined {
  if (decision !== "allow") {
    return {
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
    };
  }
  if (replacement === undefined && warning === undefined) return;
  return {
    // After a call, the model reads a block's reason in place of the result.
    ...(replacement !== undefined && { decision: "block", reason: asText(replacement) }),
    hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: warning },
  };
}

export const codex: Protocol = {
  name: "codex",
  decode,
  encode,
  shellEvent: (command, cwd) => ({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } }),
};

export const codexHooks: HookList = {
  title: "Codex",
  settingsFile: (env, home) => `${env.CODEX_HOME || `${home}/.codex`}/hooks.json`,
  grouped: true,
  handlers: ({ gate, notice }) => ({
    PreToolUse: { type: "command", command: gate, timeout: 10, onFailure: "block" },
    PostToolUse: { type: "command", command: notice, timeout: 10 },
    UserPromptSubmit: { type: "command", command: notice, timeout: 10 },
  }),
};
