// Cursor's hooks, written from its documentation and never run against it. It accepts an ask and then runs the call.
import type { Operation, ToolCall } from "../model/tool-call.ts";
import type { Answer, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import type { HookList } from "./install/hook-list.ts";
import {
  mcpCall,
  optionalText,
  ownShell,
  parsedIfJson,
  readCall,
  type ToolTable,
  text,
  textOrNothing,
} from "./tools.ts";

const filePath = (args: JsonObject): string => text(args, "file_path", "path", "target_file");

/** `Write` is the name of edits too. */
function change(args: JsonObject): Operation[] {
  const whole = optionalText(args, "content", "contents");
  const content = whole ?? optionalText(args, "new_string");
  return [{ kind: whole === undefined ? "edit" : "write", path: filePath(args), content }];
}

const TOOLS: ToolTable = {
  Shell: (args) => [ownShell(text(args, "command"), optionalText(args, "working_directory", "cwd"))],
  Write: change,
  StrReplace: change,
  Delete: (args) => [{ kind: "delete", path: filePath(args) }],
  Read: (args) => [{ kind: "read", path: filePath(args) }],
  Grep: (args) => [
    {
      kind: "search",
      pattern: text(args, "pattern"),
      path: optionalText(args, "file_path", "path"),
      glob: optionalText(args, "glob"),
      ignoreCase: Boolean(args["-i"]),
      showsLines: (args.output_mode ?? "content") === "content",
    },
  ],
  WebFetch: (args) => [{ kind: "fetch", url: text(args, "url") }],
};

function decodeCall(event: JsonObject, cwd: string): ToolCall {
  const [tool, input] = [text(event, "tool_name"), parsedIfJson(event.tool_input)];
  if (tool.startsWith("MCP:")) return mcpCall(undefined, tool.slice("MCP:".length), input, cwd);
  return { ...readCall(TOOLS, tool, input, cwd), labels: tool === "WebSearch" ? ["untrusted"] : undefined };
}

function decode(event: JsonObject, host: HookProcess): HookEvent {
  // The user's hooks run in ~/.cursor, and the event's own folder can be empty.
  const project = textOrNothing([event.workspace_roots].flat()[0])?.replace(/^\/(?=[A-Za-z]:)/, "");
  const cwd = textOrNothing(event.cwd) ?? project ?? host.cwd;
  const setting = {
    harness: cursor.name,
    env: host.env,
    project,
    sessionId: textOrNothing(event.conversation_id),
    callId: textOrNothing(event.tool_use_id),
    cannotAsk: true,
  };
  switch (event.hook_event_name ?? "preToolUse") {
    case "preToolUse":
      return { kind: "call", call: decodeCall(event, cwd), setting };
    case "postToolUse":
      return { kind: "result", call: decodeCall(event, cwd), result: parsedIfJson(event.tool_output), setting };
    case "beforeSubmitPrompt":
      return { kind: "prompt", prompt: textOrNothing(event.prompt) ?? "", cwd, setting };
    default:
      return { kind: "other" };
  }
}

/** With `failClosed`, silence would block the call. */
function encode({ decision, reason, replacement, warning }: Answer, event: JsonObject): object | undefined {
  if (decision !== "allow") return { permission: "deny", user_message: reason, agent_message: reason };
  if (event.hook_event_name === "beforeSubmitPrompt") return { continue: true };
  if (event.hook_event_name !== "postToolUse") return { permission: "allow" };
  if (String(event.tool_name).startsWith("MCP:"))
    return { updated_mcp_tool_output: replacement, additional_context: warning };
  // No other result can be replaced, so a note that a command's output was masked would be untrue.
  return event.tool_name === "Shell" ? {} : { additional_context: warning };
}

export const cursor: Protocol = {
  name: "cursor",
  decode,
  encode,
  shellEvent: (command, cwd) => ({ hook_event_name: "preToolUse", cwd, tool_name: "Shell", tool_input: { command } }),
};

export const cursorHooks: HookList = {
  title: "Cursor",
  settingsFile: (_, home) => `${home}/.cursor/hooks.json`,
  version: 1,
  usesPowerShell: true,
  handlers: ({ plain }) => ({
    preToolUse: { command: plain, timeout: 10, failClosed: true },
    postToolUse: { command: plain, timeout: 10 },
    beforeSubmitPrompt: { command: plain, timeout: 10 },
  }),
};
