// GitHub Copilot CLI's hooks. It sends its own events to its own hooks, and the same under Claude Code's names to those.
import { isObject } from "../common/objects.ts";
import type { Operation, ToolCall } from "../model/tool-call.ts";
import { rootSession } from "./copilot-agents.ts";
import type { Answer, FileWiring, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import { homeFolder } from "./install/record.ts";
import { patchOperations } from "./patch.ts";
import {
  asText,
  mcpCall,
  optionalText,
  parsedIfJson,
  readCall,
  shell,
  type ToolTable,
  text,
  textOrNothing,
  texts,
} from "./tools.ts";

const path = process.getBuiltinModule("node:path");

/** Under Claude Code's names, one name may stand for several tools, so the arguments decide. */
function change(args: JsonObject): Operation[] {
  const patch = optionalText(args, "patch", "input");
  if (patch !== undefined) return patchOperations(patch);
  if (args.command === "view") return read(args);
  const content = optionalText(args, "file_text", "new_str");
  return [{ kind: args.file_text === undefined ? "edit" : "write", path: text(args, "path"), content }];
}

function search(args: JsonObject): Operation[] {
  const paths = texts(args, "paths", "path");
  return (paths.length > 0 ? paths : [undefined]).map((each) => ({
    kind: "search",
    pattern: text(args, "pattern"),
    path: each,
    glob: optionalText(args, "glob"),
    ignoreCase: Boolean(args["-i"]),
    showsLines: args.output_mode === "content",
  }));
}

const read = (args: JsonObject): Operation[] => [{ kind: "read", path: text(args, "path") }];
const fetch = (args: JsonObject): Operation[] => [{ kind: "fetch", url: text(args, "url") }];

const TOOLS: ToolTable = {
  bash: (args) => [shell(text(args, "command"))],
  Bash: (args) => [shell(text(args, "command"), process.platform === "win32" ? "powershell" : "bash")],
  powershell: (args) => [shell(text(args, "command"), "powershell")],
  create: change,
  edit: change,
  str_replace_editor: change,
  apply_patch: change,
  Write: change,
  Edit: change,
  view: read,
  Read: read,
  grep: search,
  rg: search,
  Grep: search,
  web_fetch: fetch,
  WebFetch: fetch,
};

function decodeCall(event: JsonObject, cwd: string): ToolCall {
  const tool = text(event, "toolName", "tool_name");
  const given = parsedIfJson(event.toolArgs ?? event.tool_input);
  const input = typeof given === "string" ? { patch: given } : given;
  // An MCP tool is `server-tool`, and either part may have hyphens of its own.
  const [, server, name] = /^([^_]+)-([^-]*_.*)/s.exec(tool) ?? /^(.+?)-(.+)/s.exec(tool) ?? [];
  if (name !== undefined) return mcpCall(server, name, input, cwd);
  return { ...readCall(TOOLS, tool, input, cwd), labels: /^web_?search$/i.test(tool) ? ["untrusted"] : undefined };
}

/** Its own events do not say which they are. */
function decode(event: JsonObject, host: HookProcess): HookEvent {
  const { env } = host;
  const cwd = textOrNothing(event.cwd) ?? host.cwd;
  const own = textOrNothing(event.sessionId ?? event.session_id);
  const parent = textOrNothing(event.parentAgentId ?? event.parent_agent_id);
  const sessionId = own && parent ? rootSession(own, parent, env) : own;
  const setting = { harness: copilot.name, env, project: textOrNothing(env.COPILOT_PROJECT_DIR), sessionId };
  // A model writes a subagent's prompt.
  if (typeof event.prompt === "string") return { kind: "prompt", prompt: parent ? "" : event.prompt, cwd, setting };
  const call = { ...decodeCall(event, cwd), delegated: parent === undefined ? undefined : true };
  const outcome = event.toolResult ?? event.tool_result;
  // A result is taken as the user's yes to a question, which these are not.
  if (isObject(outcome) && /^(?:rejected|denied)$/.test(String(outcome.resultType ?? outcome.result_type)))
    return { kind: "other" };
  if (isObject(outcome))
    return { kind: "result", call, result: outcome.textResultForLlm ?? outcome.text_result_for_llm, setting };
  if (event.error !== undefined) return { kind: "result", call, result: event.error, failed: true, setting };
  return { kind: "call", call, setting };
}

/** An explicit allow would skip Copilot's own permission check. */
function encode({ decision, reason, replacement, warning }: Answer): object | undefined {
  if (decision !== "allow") return { permissionDecision: decision, permissionDecisionReason: reason };
  if (replacement === undefined) return warning === undefined ? undefined : { additionalContext: warning };
  return {
    modifiedResult: { resultType: "success", textResultForLlm: asText(replacement) },
    additionalContext: warning,
  };
}

export const copilot: Protocol = {
  name: "copilot",
  decode,
  encode,
  shellEvent: (command, cwd) => ({ cwd, toolName: "bash", toolArgs: { command } }),
};

const EVENTS = ["preToolUse", "postToolUse", "postToolUseFailure", "userPromptSubmitted"];

export const copilotFile: Pick<FileWiring, "title" | "settingsFile" | "wholeFile"> = {
  title: "Copilot CLI",
  settingsFile: ({ env }) =>
    path.resolve(env.COPILOT_HOME || path.join(homeFolder(env), ".copilot"), "hooks/agent-shield.json"),
  wholeFile({ node, script }) {
    const handlers = [{ type: "command", exec: node, args: [script], timeoutSec: 10 }];
    const hooks = Object.fromEntries(EVENTS.map((event) => [event, handlers]));
    return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
  },
};
