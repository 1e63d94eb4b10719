// OpenCode has no command hooks. The module in plugins/opencode passes its events to this hook, and acts on the answer.
import type { Operation, ToolCall } from "../model/tool-call.ts";
import type { Answer, FileWiring, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import { homeFolder } from "./install/record.ts";
import { patchOperations } from "./patch.ts";
import { mcpCall, optionalText, ownShell, readCall, type ToolTable, text, textOrNothing } from "./tools.ts";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const patch = (args: JsonObject): Operation[] => patchOperations(text(args, "patchText"));

const TOOLS: ToolTable = {
  bash: (args) => [ownShell(text(args, "command"), optionalText(args, "workdir"))],
  write: (args) => [{ kind: "write", path: text(args, "filePath"), content: optionalText(args, "content") }],
  // With nothing to replace, it makes the file.
  edit: (args) => [
    {
      kind: args.oldString === "" ? "write" : "edit",
      path: text(args, "filePath"),
      content: optionalText(args, "newString"),
    },
  ],
  apply_patch: patch,
  patch,
  read: (args) => [{ kind: "read", path: text(args, "filePath") }],
  grep: (args) => [
    {
      kind: "search",
      pattern: text(args, "pattern"),
      path: optionalText(args, "path"),
      glob: optionalText(args, "include"),
      showsLines: true,
    },
  ],
  webfetch: (args) => [{ kind: "fetch", url: text(args, "url") }],
};
const WRITTEN_BY_STRANGERS = ["websearch", "codesearch", "read_mcp_resource"];
const OWN_WITH_UNDERSCORE = /^(?:apply_patch$|plan_e(?:nter|xit)$|(?:list|read)_mcp_resource)/;

function decodeCall(event: JsonObject, cwd: string): ToolCall {
  const tool = text(event, "tool");
  const [, server, name] = (!OWN_WITH_UNDERSCORE.test(tool) && /^([^_]+)_(.+)/s.exec(tool)) || [];
  const call = name ? mcpCall(server, name, event.args, cwd) : readCall(TOOLS, tool, event.args, cwd);
  const labels = WRITTEN_BY_STRANGERS.includes(tool) ? (["untrusted"] as const) : undefined;
  return { ...call, labels, delegated: event.delegated === true || undefined };
}

function decode(event: JsonObject, host: HookProcess): HookEvent {
  const cwd = textOrNothing(event.directory) ?? host.cwd;
  const [sessionId, callId] = [textOrNothing(event.sessionID), textOrNothing(event.callID)];
  const setting = { harness: opencode.name, env: host.env, sessionId, callId, cannotAsk: true };
  if (event.event === "prompt") return { kind: "prompt", prompt: textOrNothing(event.prompt) ?? "", cwd, setting };
  const call = decodeCall(event, cwd);
  return event.event === "result"
    ? { kind: "result", call, result: event.result, setting }
    : { kind: "call", call, setting };
}

/** The module takes silence for a broken hook. */
function encode({ decision, reason, replacement, warning }: Answer): object {
  return decision === "allow" ? { decision, replacement, warning } : { decision: "deny", reason };
}

export const opencode: Protocol = {
  name: "opencode",
  decode,
  encode,
  shellEvent: (command, directory) => ({ event: "call", directory, tool: "bash", args: { command } }),
};

export const opencodeFile: Pick<FileWiring, "title" | "settingsFile" | "wholeFile" | "manualStep"> = {
  title: "OpenCode",
  settingsFile: ({ env }) =>
    path.resolve(env.XDG_CONFIG_HOME || path.join(homeFolder(env), ".config"), "opencode/plugins/agent-shield.js"),
  wholeFile: ({ node, script }, dist) =>
    fs
      .readFileSync(path.join(dist, "../plugins/opencode/agent-shield.js"), "utf8")
      .replace('["NODE", "HOOK"]', () => JSON.stringify([node, script])),
  manualStep: () => "Restart any OpenCode that is open. It loads plugins only when it starts.",
};
