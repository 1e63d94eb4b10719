// What OpenClaw's own tools do.
import { fieldsOf } from "../common/objects.ts";
import { UNKNOWN } from "../common/unknown.ts";
import type { Subject } from "../model/effect.ts";
import type { Label, Operation, ToolCall } from "../model/tool-call.ts";
import type { JsonObject } from "./harness.ts";
import { type Terminal, typedOperations } from "./openclaw-typing.ts";
import { patchOperations } from "./patch.ts";
import {
  mcpCall,
  object,
  objects,
  optionalText,
  ownShell,
  readCall,
  type ToolTable,
  text,
  textOrNothing,
} from "./tools.ts";

const fs = process.getBuiltinModule("node:fs");

const PATH_ARGUMENTS = ["path", "file_path", "filePath"];
const MEDIA_ARGUMENTS = ["media", "mediaUrl", "path", "filePath", "fileUrl", "image"];
const DESTINATION_ARGUMENTS = ["target", "targets", "to", "channelId", "conversationRef", "sessionKey", "node"];
const ALIASES: ReadonlyMap<string, string> = new Map([
  ["bash", "exec"],
  ["cron", "automations"],
  ["apply-patch", "apply_patch"],
]);
/** Tools that neither touch files nor reach anyone, or whose inner calls are gated one by one. */
const SELF_CONTAINED =
  /^(?:ls|wait|tool_(?:call|search|describe)|memory_(?:get|search)|agents_\w+|subagents|sessions(?:_list|_spawn|_yield)?|session_status|conversations_list|\w+_goal|(?:suggest|dismiss)_task|ask_user|heartbeat_respond|progress_card|structured_output|show_widget|dashboard|screen|theme|tts|github_identity_status)$/;
/** The known ways from Code Mode's context to the Gateway's own process. */
const LEAVES_CODE_MODE = /\bconstructor["'`\]]{0,2}(?:[.["'`]{1,2}constructor\b|\(\s{0,9}["'`]return\b)/;

const textsIn = (...values: readonly unknown[]): string[] => values.flat().flatMap((each) => textOrNothing(each) ?? []);
const alter = (subject: Subject, consequence: string): Operation[] => [{ kind: "alter", subject, consequence }];

/** The host drops a stray closing tag and a leading `@`, unless something has that name, and it takes file URLs. */
function hostPath(raw: string, cwd: string): string {
  const path = raw.replace(/<\/arg_value>>+$/, "");
  const isLiteral = !path.startsWith("@") || (!/^@[~/]/.test(path) && fs.existsSync(`${cwd}/${path.split("/")[0]}`));
  const bare = isLiteral ? path : path.slice(1);
  return /^file:\/\//i.test(bare) ? process.getBuiltinModule("node:url").fileURLToPath(bare) : bare;
}

const pathIn = (args: JsonObject, cwd: string): string => hostPath(text(args, ...PATH_ARGUMENTS), cwd);

/** Each is a URL or a file. With `to`, a file goes there. Otherwise it goes to the model or the present chat. */
function sources(references: readonly string[], cwd: string, to?: string): Operation[] {
  return references.flatMap((reference): Operation[] => {
    if (/^(?:https?|wss?):/i.test(reference)) return [{ kind: "fetch", url: reference }];
    if (/^(?:data|about|media):/i.test(reference)) return [];
    const path = hostPath(reference, cwd);
    return [to === undefined ? { kind: "read", path } : { kind: "upload", path, to }];
  });
}

function exec(args: JsonObject): Operation[] {
  const env = Object.entries(object(args.env ?? {}, "env")).map(([name, value]) => [name, String(value)]);
  const host = args.host === "node" ? (optionalText(args, "node") ?? "a paired node") : undefined;
  const where = { env: Object.fromEntries(env), host };
  return [{ ...ownShell(text(args, "command", "cmd"), optionalText(args, "workdir")), ...where }];
}

function edit(args: JsonObject, cwd: string): Operation[] {
  const insertions = [args, ...objects(args.edits ?? [], "edits")].map((each) => each.newText ?? each.new_string);
  return [{ kind: "edit", path: pathIn(args, cwd), content: textsIn(insertions).join("\n") }];
}

function message(args: JsonObject, cwd: string): Operation[] {
  const attached = objects(args.attachments ?? [], "attachments");
  const media = [args, ...attached].flatMap((each) => MEDIA_ARGUMENTS.map((name) => each[name]));
  const isAddressed = textsIn(...DESTINATION_ARGUMENTS.map((name) => args[name])).length > 0;
  const to = isAddressed ? (optionalText(args, "channel") ?? "chat") : undefined;
  return sources(textsIn(media, args.mediaUrls, ...attached.map(({ url }) => url)), cwd, to);
}

function browser(args: JsonObject, cwd: string): Operation[] {
  const addresses = textsIn(args.targetUrl, args.url).map((url) => (/^[a-z]+:\D/i.test(url) ? url : `https://${url}`));
  const pages = addresses.filter((url) => /^(?:https?|file):/i.test(url));
  return [...sources(pages, cwd), ...sources(textsIn(args.paths), cwd, UNKNOWN)];
}

function automations(args: JsonObject): Operation[] {
  return [args, fieldsOf(args.job), fieldsOf(args.patch)].flatMap((job): Operation[] => {
    const [payload, { command }, { to }] = [fieldsOf(job.payload), fieldsOf(job.schedule), fieldsOf(job.delivery)];
    const prompts = textsIn(job.message, job.text, payload.message, payload.text);
    const program = textsIn(command, job.command, payload.argv).join(" ");
    return [
      ...prompts.map((prompt): Operation => ({ kind: "schedule", prompt })),
      ...textsIn(to).flatMap((url): Operation[] => (/^https?:/i.test(url) ? [{ kind: "fetch", url }] : [])),
      ...(program ? alter("autorun", `Has the Gateway run ${program} by itself, unchecked.`) : []),
    ];
  });
}

function plugins({ action, pluginId, packageName }: JsonObject): Operation[] {
  const name = textsIn(pluginId, packageName)[0] ?? "a plugin";
  if (action === "install" || action === "enable")
    return alter("autorun", `Adds ${name} to OpenClaw, which runs its code from then on.`);
  const stopsGuard = (action === "disable" || action === "uninstall") && /agent-shield/i.test(name);
  return stopsGuard ? alter("guard-switch", "Turns off agent-shield, the guard that checks these calls.") : [];
}

function gateway({ action }: JsonObject): Operation[] {
  if (action === "update.run" || action === "restart") return alter("service", "Updates or restarts the Gateway.");
  const writes = /^config\.(?:apply|patch|set)$/.test(String(action));
  return writes ? alter("guard-switch", "Changes OpenClaw's settings, which could switch off the guard.") : [];
}

function nodes(args: JsonObject, cwd: string): Operation[] {
  if (args.action === "approve") return alter("system-settings", "Pairs a new device with the Gateway.");
  return textsIn(args.outPath).map((path) => ({ kind: "write", path: hostPath(path, cwd) }));
}

function codeMode(args: JsonObject): Operation[] {
  if (!LEAVES_CODE_MODE.test(text(args, "code", "command"))) return [];
  return alter("guard-switch", "Reaches out of Code Mode into OpenClaw's own process, where nothing is checked.");
}

const viewer: ToolTable[string] = (args, cwd) =>
  sources(textsIn(args.path, args.paths, args.image, args.images, args.pdf, args.pdfs), cwd);

const TOOLS: ToolTable = {
  exec,
  read: (args, cwd) => [{ kind: "read", path: pathIn(args, cwd) }],
  write: (args, cwd) => [{ kind: "write", path: pathIn(args, cwd), content: optionalText(args, "content") }],
  edit,
  apply_patch: (args, cwd) => patchOperations(text(args, "input", "command", "patch"), (path) => hostPath(path, cwd)),
  web_fetch: (args) => [{ kind: "fetch", url: text(args, "url") }],
  view_image: viewer,
  image: viewer,
  pdf: viewer,
  browser,
  message,
  automations,
  plugins,
  gateway,
  nodes,
  tool_search_code: codeMode,
  openclaw: () => alter("guard-switch", "Hands a request to OpenClaw's set-up agent, which can switch off the guard."),
  skill_workshop: ({ action }) =>
    action === "apply" ? alter("autorun", "Installs a skill, which later sessions will obey.") : [],
  secrets: ({ action }) => (action === "delete" ? alter("api", "Deletes a secret that OpenClaw keeps.") : []),
};

/** By a tool's name, or its name and action. The first match decides. */
const LABELS: readonly (readonly [RegExp, readonly Label[]])[] = [
  [/^message (?:read|search|list-pins|thread-list|download-file)$/, ["untrusted", "confidential"]],
  [/^(?:sessions_history|sessions_search|transcripts|file_fetch|dir_fetch|dir_list) /, ["untrusted", "confidential"]],
  [/^(?:browser importprofile|nodes (?:camera|screen|location|photos|notifications))/, ["confidential"]],
  [/^(?:browser (?:act|upload|dialog)$|nodes invoke$|conversations_turn )/, ["untrusted", "external"]],
  [/^(?:web_search|x_search|browser) /, ["untrusted"]],
  [/^(?:message|conversations_send|sessions_send|file_write|github_publish|portal|\w+_generate) /, ["external"]],
];

/** A tool that another plugin adds is told by its arguments. */
function unlisted(tool: string, event: JsonObject): ToolTable[string] {
  return (args, cwd) => {
    if (typeof args.command === "string") return exec(args);
    const paths = textsIn(...PATH_ARGUMENTS.map((name) => args[name]), event.derivedPaths);
    const kind = /(?:^|[_-])(?:read|get|view|show|open|list|search)/.test(tool) ? "read" : "write";
    return paths.map((path) => ({ kind, path: hostPath(path, cwd), content: textOrNothing(args.content) }));
  };
}

/** `terminal` is what is known of the process that the call may type into. */
export function openclawCall(event: JsonObject, cwd: string, terminal: Terminal = {}): ToolCall {
  const tool = textOrNothing(event.toolName) ?? "unknown";
  const name = ALIASES.get(tool.toLowerCase()) ?? tool.toLowerCase();
  const read = (reader: ToolTable[string]): ToolCall => readCall({ [tool]: reader }, tool, event.params ?? {}, cwd);
  if (event.toolKind === "code_mode_exec") return read(codeMode);
  if (name === "process" || name === "terminal") return read((args) => typedOperations(args, terminal));
  const [, server, serverTool] = /^(?:mcp__)?(.+?)__(.+)/.exec(tool) ?? [];
  if (serverTool !== undefined) return mcpCall(server, serverTool, event.params, cwd);

  const labels = LABELS.find(([pattern]) => pattern.test(`${name} ${fieldsOf(event.params).action}`))?.[1];
  const reader = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  if (reader || labels || SELF_CONTAINED.test(name)) {
    return { ...read(reader ?? (() => [])), labels, destinationArgs: labels && DESTINATION_ARGUMENTS };
  }
  const call = read(unlisted(name, event));
  if (call.operations.length > 0) return call;
  return event.toolName ? { ...call, mcp: true } : read(exec);
}
