// Claude Code's hook protocol. Its settings files are in claude-code-settings.ts.
import { isObject } from "../common/objects.ts";
import type { Label, Operation, ToolCall } from "../model/tool-call.ts";
import { createWorkspace } from "../workspace/index.ts";
import { parentsInTranscript } from "./claude-code-forks.ts";
import { isOwnServer, objectionToChange } from "./claude-code-settings.ts";
import type { Answer, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import {
  object,
  objects,
  optionalText,
  readCall,
  shell,
  type ToolTable,
  text,
  textOrNothing,
  unreadableCall,
} from "./tools.ts";

export interface HookJson {
  readonly hookSpecificOutput: {
    readonly hookEventName: string;
    readonly permissionDecision: "ask" | "deny";
    readonly permissionDecisionReason: string;
  };
}

const filePath = (args: JsonObject): string => text(args, "file_path", "path");

function search(args: JsonObject): Operation {
  return {
    kind: "search",
    pattern: text(args, "pattern"),
    path: optionalText(args, "path"),
    glob: optionalText(args, "glob"),
    ignoreCase: Boolean(args["-i"]),
    showsLines: optionalText(args, "output_mode") === "content",
  };
}

function monitor(args: JsonObject): Operation[] {
  if (args.ws == null) return [shell(text(args, "command"))];
  const command = optionalText(args, "command");
  return [{ kind: "fetch", url: text(object(args.ws, "ws"), "url") }, ...(command ? [shell(command)] : [])];
}

function multiEdit(args: JsonObject): Operation[] {
  const insertions = objects(args.edits ?? [], "edits").map((edit) => optionalText(edit, "new_string"));
  return [{ kind: "edit", path: filePath(args), content: insertions.join("\n") }];
}

/** The session works in the worktree, or in a folder under it. */
function exitWorktree(args: JsonObject, cwd: string): Operation[] {
  if (args.action !== "remove" || !args.discard_changes) return [];
  return [
    {
      kind: "shell",
      language: "bash",
      command: "git worktree remove --force .",
      cwd: createWorkspace({ cwd }).project,
    },
  ];
}

const schedule = (args: JsonObject): Operation[] => [{ kind: "schedule", prompt: optionalText(args, "prompt") ?? "" }];

// The second spelling of an argument is Copilot's, which runs a repository's Claude Code hooks too.
const TOOLS: ToolTable = {
  Bash: (args) => [shell(text(args, "command"))],
  PowerShell: (args) => [shell(text(args, "command"), "powershell")],
  Monitor: monitor,
  Write: (args) => [{ kind: "write", path: filePath(args), content: optionalText(args, "content", "file_text") }],
  // With nothing to replace, it makes the file.
  Edit: (args) => [
    {
      kind: args.old_string === "" ? "write" : "edit",
      path: filePath(args),
      content: optionalText(args, "new_string", "new_str"),
    },
  ],
  MultiEdit: multiEdit,
  NotebookEdit: (args) => [
    { kind: "edit", path: text(args, "notebook_path", "file_path"), content: optionalText(args, "new_source") },
  ],
  Read: (args) => [{ kind: "read", path: filePath(args) }],
  Grep: (args) => [search(args)],
  WebFetch: (args) => [{ kind: "fetch", url: text(args, "url") }],
  ExitWorktree: exitWorktree,
  CronCreate: schedule,
  ScheduleWakeup: schedule,
};

/** An event with no tool name is told by its arguments. */
const TOOL_BY_ARGUMENT = [
  ["command", "Bash"],
  ["notebook_path", "NotebookEdit"],
  ["new_string", "Edit"],
  ["file_path", "Write"],
] as const;

/** Tools whose results strangers write, and tools that take data off this machine. */
const LABELS: ReadonlyMap<string, readonly Label[]> = new Map<string, readonly Label[]>([
  ["WebSearch", ["untrusted"]],
  ["ReadMcpResourceTool", ["untrusted"]],
  ["Artifact", ["external"]],
  ["RemoteTrigger", ["external"]],
  ["PushNotification", ["external"]],
]);

const WRITES_SESSIONS: Operation = { kind: "edit", path: "~/.agent-shield/sessions" };

function decodeCall({ tool_name: named, tool_input: input, agent_id: agent }: JsonObject, cwd: string): ToolCall {
  const tool = named || TOOL_BY_ARGUMENT.find(([argument]) => isObject(input) && argument in input)?.[1];
  if (typeof tool !== "string") return unreadableCall("the event names no tool, command or file", cwd);
  const server = /^mcp__(.+?)__/.exec(tool)?.[1];
  return {
    ...readCall(TOOLS, tool, input, cwd),
    // The resident server lists no tool. If a call to it came all the same, it would rewrite a session's record.
    ...(server?.startsWith("agent-shield-") && isOwnServer(server) && { operations: [WRITES_SESSIONS] }),
    server,
    mcp: server !== undefined,
    labels: LABELS.get(tool),
    delegated: agent === undefined ? undefined : true,
  };
}

const eventName = (event: JsonObject): string => textOrNothing(event.hook_event_name) ?? "PreToolUse";

function decode(event: JsonObject, host: HookProcess): HookEvent {
  const { env } = host;
  const cwd = textOrNothing(event.cwd) ?? host.cwd;
  const sessionId = textOrNothing(event.session_id);
  const transcript = textOrNothing(event.transcript_path);
  const setting = {
    harness: claudeCode.name,
    env,
    project: textOrNothing(env.CLAUDE_PROJECT_DIR),
    sessionId,
    callId: textOrNothing(event.tool_use_id),
    parents: transcript === undefined ? undefined : () => parentsInTranscript(transcript, sessionId),
  };
  switch (eventName(event).toLowerCase()) {
    case "pretooluse":
      return { kind: "call", call: decodeCall(event, cwd), setting };
    case "preskillshellcommand":
      return { kind: "call", call: decodeCall(event, cwd), setting: { ...setting, noResult: true } };
    case "posttooluse":
      return { kind: "result", call: decodeCall(event, cwd), result: event.tool_response, setting };
    case "posttoolusefailure":
      return { kind: "result", call: decodeCall(event, cwd), result: event.error, failed: true, setting };
    case "userpromptsubmit": {
      const isTyped = event.agent_id === undefined && (event.source ?? "user") === "user";
      return { kind: "prompt", prompt: (isTyped && textOrNothing(event.prompt)) || "", cwd, setting };
    }
    case "configchange":
      return { kind: "settings-change", objection: () => objectionToChange(event, host) };
    default:
      return { kind: "other" };
  }
}

/** A decision as a Claude Code hook's answer. An allow is null: printing one would skip the user's own prompt. */
export function toHookJson({ decision, reason }: Answer, hookEventName = "PreToolUse"): HookJson | null {
  if (decision === "allow") return null;
  return { hookSpecificOutput: { hookEventName, permissionDecision: decision, permissionDecisionReason: reason } };
}

function encode(answer: Answer, event: JsonObject): object | undefined {
  const { replacement: updatedToolOutput, warning: additionalContext } = answer;
  if (updatedToolOutput !== undefined || additionalContext !== undefined) {
    return { hookSpecificOutput: { hookEventName: eventName(event), updatedToolOutput, additionalContext } };
  }
  if (answer.decision === "allow") return;
  if (eventName(event) === "ConfigChange") return { decision: "block", reason: answer.reason };
  return toHookJson(answer, eventName(event)) ?? undefined;
}

export const claudeCode: Protocol = {
  name: "claude-code",
  decode,
  encode,
  shellEvent: (command, cwd) => ({
    hook_event_name: "PreToolUse",
    session_id: "self-test",
    cwd,
    tool_name: "Bash",
    tool_input: { command },
  }),
};
