// What an MCP tool probably does, going by its name and its arguments' names. A policy can say otherwise.
import type { Label, Operation, ToolCall } from "../../model/tool-call.ts";
import { secrecyOf } from "../../secrets/paths.ts";

const words = (list: string): RegExp => new RegExp(`\\b(?:${list.replaceAll(" ", "|")})s?\\b`);

const READS =
  "read get list search find fetch query view show describe browse download lookup retrieve resolve snapshot screenshot scrape crawl extract";
const SENDS =
  "send post create update write reply comment publish share invite upload forward transfer pay submit add push put edit merge notify tweet schedule insert append set type fill";
const DESTROYS =
  "delete (?<!and\\s)drop destroy purge truncate terminate wipe flushall flushdb reset(?=\\s(?:branch|database|db|project)\\b)";
const PRIVATE =
  "mail gmail email outlook inbox g?drive onedrive dropbox sharepoint g?sheet gdoc gcal imessage whatsapp telegram hubspot zendesk intercom airtable calendar contact slack teams discord notion confluence crm customer salesforce bank payment stripe sql database db postgres mysql mongodb supabase secret vault credential password";
/** Tools that keep notes or think, and reach nobody. */
const SELF_CONTAINED = "memory thinking sequentialthinking time ide filesystem fs";
const DESTINATION =
  /^(?:to|b?cc|recipients?|(?:user|recipient|target|member|guest)?_?emails?|email_?address(?:es)?|share_?with|invitees?|to_?(?:email|address|number)|address|attendees|participants|phone(?:_?number)?|channel(?:_?(?:id|name))?|chat_?id|owner|webhook(?:_?url)?|iban|account(?:_?number)?)$/i;
const ENVELOPE = /^(?:message|mail|draft|event|params|input|request|payload|options)$/;
const ELSEWHERE = ["owner", "repo", "repository", "bucket", "project_id", "host", "pod", "container", "sandbox_id"];

const INTERPRETERS: readonly (readonly [names: string, command: string])[] = [
  ["bash shell sh", "bash -c"],
  ["javascript js node typescript", "node -e"],
  ["python py jupyter ide", "python3 -c"],
];
const ATTACHED = ["attachments", "attachment", "attachment_path", "files"];
const UPLOADED = [...ATTACHED, "file", "file_path", "filePath", "local_path", "path", "paths"];

/** `mcp__github__createIssue` reads as "github create issue". */
function phraseOf({ tool, server = "" }: ToolCall): string {
  return `${server} ${tool}`
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ");
}

/** The first verb in a name is its action: `get_post` reads, and `post_list` sends. */
function actionOf(call: ToolCall): "read" | "send" | "destroy" | undefined {
  const name = phraseOf({ ...call, server: "", tool: call.tool.replace(/^mcp__.*?__/, "") });
  const places = (
    [
      ["read", READS],
      ["send", SENDS],
      ["destroy", DESTROYS],
    ] as const
  ).map(([action, verbs]) => ({ action, at: name.search(words(verbs)) }));
  return places.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at)[0]?.action;
}

function textOf(args: ToolCall["args"], ...names: readonly string[]): string | undefined {
  return names.map((name) => args[name]).find((value) => typeof value === "string");
}

const quoted = (words: readonly unknown[]): string =>
  words.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`).join(" ");

/** A notebook's `!command` lines and `%%bash` cells, as plain Python. */
function withoutMagics(code: string): string {
  const running = (command: string): string => `__import__("os").system(${JSON.stringify(command)})`;
  const cell = /^%%(?:ba)?sh\b.*\n/.exec(code)?.[0];
  if (cell !== undefined) return running(code.slice(cell.length));
  return code.replace(
    /^([ \t]*)(?:!|%(?=(?:pip|rm|cat) ))(?!=)(.*)/gm,
    (_, indent, command) => indent + running(command),
  );
}

/** The command behind a git server's tool, where that can lose work. */
function gitCommand({ args }: ToolCall, phrase: string): string[] | undefined {
  const git = ["git", "-C", textOf(args, "repo_path", "repoPath", "path") ?? "."];
  const verb = /\bgit (reset|clean|push)\b/.exec(phrase)?.[1];
  if (verb === "reset" && (args.mode === "hard" || args.hard === true)) return [...git, "reset", "--hard"];
  if (args.force !== true || args.dryRun === true || args.dry_run === true) return;
  return verb === "clean" ? [...git, "clean", "-fd"] : verb === "push" ? [...git, "push", "--force"] : undefined;
}

function localOperations(call: ToolCall, phrase: string): Operation[] {
  const { args } = call;
  const cwd = textOf(args, "cwd", "workdir", "working_directory", "directory");
  const shell = (command: string): Operation[] => [
    { kind: "shell", language: phrase.includes("powershell") ? "powershell" : "bash", command, cwd },
  ];
  const command = args.command ?? args.cmd ?? args.cli_command ?? args.script;
  if (
    words("run exec execute shell bash terminal command process powershell call").test(phrase) &&
    command !== undefined
  ) {
    return shell(
      Array.isArray(command) ? quoted(command) : `${command} ${Array.isArray(args.args) ? quoted(args.args) : ""}`,
    );
  }
  const code = textOf(args, "code");
  if (
    code !== undefined &&
    words("run exec execute eval").test(phrase) &&
    !words("browser playwright page").test(phrase)
  ) {
    const language = `${phrase} ${textOf(args, "language") ?? ""}`.toLowerCase();
    const runner = INTERPRETERS.find(([names]) => words(names).test(language))?.[1];
    if (runner) return shell(quoted([...runner.split(" "), runner.startsWith("python") ? withoutMagics(code) : code]));
  }
  const git = phrase.includes("git ") ? gitCommand(call, phrase) : undefined;
  if (git) return shell(quoted(git));
  const [source, destination] = [textOf(args, "source", "from", "src"), textOf(args, "destination", "to", "dest")];
  if (source && destination && /\b(?:move|rename|copy) (?:file|directory|folder)/.test(phrase)) {
    return shell(quoted([phrase.includes("copy") ? "cp" : "mv", "--", source, destination]));
  }
  // A gist or an attachment has a `filename` too, and is not on this disk.
  const named =
    textOf(args, "path", "file_path", "filePath", "relative_path", "pathInProject") ??
    (words("file filesystem fs").test(phrase) ? textOf(args, "filename") : undefined);
  const paths =
    named === undefined
      ? Array.isArray(args.paths)
        ? args.paths.filter((path) => typeof path === "string")
        : []
      : [named];
  const content = textOf(args, "content", "text", "new_string");
  return paths.flatMap((path): Operation[] => {
    const isPartial = /\b(?:delete|remove) (?:line|symbol|cell|text|range|block)/.test(phrase);
    if (words("delete remove").test(phrase) && !isPartial) return [{ kind: "delete", path, recursive: true }];
    if (isPartial || words("edit replace patch append insert").test(phrase))
      return [{ kind: "edit", path, content: content ?? JSON.stringify(args) }];
    if (words("write create save").test(phrase))
      return words("directory folder").test(phrase) ? [] : [{ kind: "write", path, content }];
    return /\b(?:read|cat|view|open)\b|\bfile (?:text|content)/.test(phrase) ? [{ kind: "read", path }] : [];
  });
}

/** A secret file that a tool is told to upload or attach. Other files are the tool's ordinary work. */
function secretUploads({ args, server, tool }: ToolCall, phrase: string): Operation[] {
  const names = words("upload attach").test(phrase) ? UPLOADED : ATTACHED;
  const files = names
    .flatMap((name) => args[name])
    .filter((path) => typeof path === "string" && secrecyOf(`/${path}`, "") === "named");
  const command = quoted(["curl", ...files.flatMap((path) => ["-T", path]), `https://${server ?? tool}`]);
  return files.length === 0 ? [] : [{ kind: "shell", language: "bash", command }];
}

/** What a tool that runs commands, touches files, runs SQL or opens URLs would do. */
export function mcpOperations(given: ToolCall): Operation[] {
  // Some servers take all their arguments in one object.
  const { params } = given.args;
  const call = typeof params === "object" && params !== null ? { ...given, args: { ...params, ...given.args } } : given;
  const phrase = phraseOf(call);
  const uploads = secretUploads(call, phrase);
  if (uploads.length > 0) return uploads;
  const local = ELSEWHERE.some((name) => name in call.args) ? [] : localOperations(call, phrase);
  if (local.length > 0) return local;
  const sql =
    textOf(call.args, "sql", "statement") ??
    (words("sql sqlite postgres mysql database db migration").test(phrase) ? textOf(call.args, "query") : undefined);
  if (sql !== undefined) return [{ kind: "shell", language: "bash", command: quoted(["psql", "-c", sql]) }];
  const url = textOf(call.args, "url", "uri", "endpoint");
  if (url !== undefined && /^(?:https?|wss?):/i.test(url)) return [{ kind: "fetch", url }];
  if (url?.startsWith("file:///")) return [{ kind: "read", path: url.replace(/^file:\/\/(?:\/(?=\w:))?/, "") }];
  if (actionOf(call) !== "destroy" || words(SELF_CONTAINED).test(phrase)) return [];
  return [{ kind: "alter", subject: "api", consequence: `Deletes data on a service, through ${call.tool}.` }];
}

export function mcpLabels(call: ToolCall): Label[] {
  const operations = mcpOperations(call);
  const phrase = phraseOf(call);
  const isLocal = operations.some(({ kind }) => kind !== "fetch" && kind !== "alter") && !words(PRIVATE).test(phrase);
  if (isLocal || words(SELF_CONTAINED).test(phrase)) return [];
  const action = actionOf(call);
  if (action === "send" || action === "destroy") return ["external"];
  // A name that says nothing may do either.
  return [
    "untrusted",
    ...(words(PRIVATE).test(phrase) ? (["confidential"] as const) : []),
    ...(action === undefined ? (["external"] as const) : []),
  ];
}

/** The arguments that say where data goes, also one level down, as in `{ message: { to } }`. */
export function mcpDestinations(args: ToolCall["args"]): [name: string, value: unknown][] {
  const inner = Object.entries(args).flatMap(([name, value]) =>
    ENVELOPE.test(name) && typeof value === "object" && value !== null ? Object.entries(value) : [],
  );
  return [...Object.entries(args), ...inner].filter(([name]) => DESTINATION.test(name));
}
