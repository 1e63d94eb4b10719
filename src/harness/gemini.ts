// Gemini CLI's hooks. An ask would leave a headless run waiting for ever.
import { isObject } from "../common/objects.ts";
import type { Operation, ToolCall } from "../model/tool-call.ts";
import type { Answer, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import type { HookList } from "./install/hook-list.ts";
import {
  asText,
  mcpCall,
  optionalText,
  ownShell,
  readCall,
  type ToolTable,
  text,
  textOrNothing,
  texts,
} from "./tools.ts";

const search = (args: JsonObject): Operation[] => [
  {
    kind: "search",
    pattern: text(args, "pattern"),
    path: optionalText(args, "dir_path"),
    glob: optionalText(args, "include_pattern", "include"),
    ignoreCase: args.case_sensitive !== true,
    showsLines: args.names_only !== true,
  },
];

/** Each entry is a file, a folder or a glob, and what it matches is shown whole. */
const readMany = (args: JsonObject): Operation[] =>
  texts(args, "include", "paths").flatMap((path): Operation[] =>
    /[*?[{]/.test(path)
      ? [{ kind: "search", pattern: "", glob: path, showsLines: true }]
      : [
          { kind: "read", path },
          { kind: "search", pattern: "", path, showsLines: true },
        ],
  );

const TOOLS: ToolTable = {
  run_shell_command: (args) => [ownShell(text(args, "command"), optionalText(args, "dir_path"))],
  write_file: (args) => [{ kind: "write", path: text(args, "file_path"), content: optionalText(args, "content") }],
  // With nothing to replace, it makes the file.
  replace: (args) => [
    {
      kind: args.old_string === "" ? "write" : "edit",
      path: text(args, "file_path"),
      content: optionalText(args, "new_string"),
    },
  ],
  read_file: (args) => [{ kind: "read", path: text(args, "file_path") }],
  read_many_files: readMany,
  grep_search: search,
  search_file_content: search,
  // The addresses stand among the words of a request.
  web_fetch: (args) =>
    (text(args, "url", "prompt").match(/https?:\/\/\S+/gi) ?? []).map((url) => ({ kind: "fetch", url })),
};
const WRITTEN_BY_STRANGERS = ["google_web_search", "web_fetch", "read_mcp_resource"];

function decodeCall(event: JsonObject, cwd: string): ToolCall {
  const { mcp_context: mcp, tool_input: input } = event;
  if (isObject(mcp)) return mcpCall(text(mcp, "server_name"), text(mcp, "tool_name"), input, cwd);
  const tool = text(event, "tool_name");
  // A server that the settings do not list comes with no context.
  const [, server, name] = /^mcp_([^_]+)_(.+)/s.exec(tool) ?? [];
  if (name !== undefined) return mcpCall(server, name, input, cwd);
  const call = readCall(TOOLS, tool, input, cwd);
  const fetches = call.operations.some(({ kind }) => kind === "fetch");
  return { ...call, labels: WRITTEN_BY_STRANGERS.includes(tool) && !fetches ? ["untrusted"] : undefined };
}

function decode(event: JsonObject, host: HookProcess): HookEvent {
  const cwd = textOrNothing(event.cwd) ?? host.cwd;
  const setting = { harness: gemini.name, env: host.env, sessionId: textOrNothing(event.session_id), cannotAsk: true };
  switch (event.hook_event_name ?? "BeforeTool") {
    case "BeforeTool":
      return { kind: "call", call: decodeCall(event, cwd), setting };
    case "AfterTool": {
      const result = isObject(event.tool_response) ? event.tool_response.llmContent : event.tool_response;
      return { kind: "result", call: decodeCall(event, cwd), result, setting };
    }
    case "BeforeAgent":
      return { kind: "prompt", prompt: textOrNothing(event.prompt) ?? "", cwd, setting };
    default:
      return { kind: "other" };
  }
}

function encode({ decision, reason, replacement, warning }: Answer): object | undefined {
  if (decision !== "allow") return { decision: "deny", reason };
  // A denial is the only way to replace a result, and the model takes it for an error.
  if (replacement !== undefined) {
    const lines = ["The call ran, and need not be repeated. Its result:", asText(replacement), warning];
    return { decision: "deny", reason: lines.filter(Boolean).join("\n") };
  }
  if (warning !== undefined) return { hookSpecificOutput: { hookEventName: "AfterTool", additionalContext: warning } };
  return;
}

export const gemini: Protocol = {
  name: "gemini",
  decode,
  encode,
  shellEvent: (command, cwd) => ({
    hook_event_name: "BeforeTool",
    cwd,
    tool_name: "run_shell_command",
    tool_input: { command },
  }),
};

export const geminiHooks: HookList = {
  title: "Gemini CLI",
  settingsFile: (env, home) => `${env.GEMINI_CLI_HOME || home}/.gemini/settings.json`,
  dialect: "jsonc",
  grouped: true,
  usesPowerShell: true,
  handlers: ({ gate, notice }) => ({
    BeforeTool: { name: "agent-shield", type: "command", command: gate, timeout: 10_000 },
    AfterTool: { name: "agent-shield", type: "command", command: notice, timeout: 10_000 },
    BeforeAgent: { name: "agent-shield", type: "command", command: notice, timeout: 10_000 },
  }),
  manualStep: () =>
    "Trust each project's folder when Gemini CLI asks. In a folder that is not trusted, it runs no hooks.",
};
