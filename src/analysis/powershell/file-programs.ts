// Windows programs that copy, delete, fetch or open up files.
import { baseName, childOf } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { changePermissions, makeFolder, readFile, readInputs, removePaths, writeFile } from "../files.ts";
import { sendRequest } from "../network.ts";
import type { Invocation, ProgramTable } from "../programs/program.ts";
import { transferPaths } from "../transfers.ts";
import { commandForCmd, readSwitches } from "./command-line.ts";
import { fullPath, matchPaths, nameMatcher, walk, windowsPath } from "./paths.ts";

const isUrl = (text: string): boolean => /^(?:https?|ftp):\/\//i.test(text);

function robocopy({ args, context }: Invocation): void {
  const { disk } = context;
  const { given } = readSwitches(args);
  const lists = new Map<string, string[]>([["", []]]);
  let current = lists.get("");
  for (const arg of args) {
    const [option] = readSwitches([arg]).given.keys();
    if (option === undefined) current?.push(arg);
    else
      current =
        option === "xd" || option === "xf" ? lists.set(option, lists.get(option) ?? []).get(option) : lists.get("");
  }
  const [from, to, ...patterns] = lists.get("") ?? [];
  if (from === undefined || to === undefined || given.has("l")) return;
  const [isWanted, isExcluded] = [
    nameMatcher(patterns.length > 0 ? patterns : ["*"]),
    nameMatcher([...(lists.get("xd") ?? []), ...(lists.get("xf") ?? [])]),
  ];
  const purges = given.has("mir") || given.has("purge");
  const deep = ["mir", "e", "s"].some((name) => given.has(name));
  const move = given.has("mov") || given.has("move");
  const copy = (source: string, target: string): void => {
    context.analysis.step();
    const entries = disk.list(source).filter(({ name }) => !isExcluded(name));
    if (purges) {
      const kept = new Set(entries.map(({ name }) => name.toLowerCase()));
      const extra = walk(context, target, 0, true).filter(
        (path) => !kept.has(baseName(path).toLowerCase()) && !isExcluded(path) && isWanted(path),
      );
      const empties = kept.size === 0 && patterns.length === 0 && lists.size === 1;
      removePaths(context, empties || !isKnown(target) ? [target] : extra, {
        recursive: true,
        force: true,
        swept: true,
      });
    }
    for (const { name, kind } of entries) {
      const [inner, innerTarget] = [childOf(source, name), childOf(target, name)];
      if (kind === "folder" && deep && disk.kind(innerTarget) === "folder") copy(inner, innerTarget);
      else if (kind === "folder" ? deep : isWanted(name))
        transferPaths(context, [inner], innerTarget, { move, exact: true });
    }
  };
  copy(disk.realPath(fullPath(context, from)), disk.realPath(fullPath(context, to)));
}

function xcopy({ args, context }: Invocation): void {
  const { operands, given } = readSwitches(args);
  const [from = "", to = "."] = operands;
  if (given.has("l")) return;
  const isFolder = context.disk.isFolder(fullPath(context, from));
  if (given.has("i") && !isFolder && /[*?]/.test(from)) makeFolder(context, windowsPath(context, to));
  transferPaths(context, matchPaths(context, from), windowsPath(context, to), { exact: isFolder });
}

function icacls({ args, context }: Invocation): void {
  const { operands, given } = readSwitches(args);
  if (!["grant", "deny", "remove", "reset", "setowner", "inheritance", "g", "p"].some((name) => given.has(name)))
    return;
  const opens =
    operands.some((operand) =>
      /^(?:everyone|\*s-1-1-0|(?:builtin\\)?users):(?:\(\w\w\))*\(?[fmw]\)?$/i.test(operand),
    ) && !given.has("deny");
  changePermissions(context, matchPaths(context, operands[0] ?? ""), {
    recursive: given.has("t"),
    grants: opens ? "world-write" : undefined,
  });
}

function download(context: Context, url: string, path: string | undefined): string {
  const response = sendRequest(context, { url, method: "GET" });
  if (path === undefined) return response;
  writeFile(context, windowsPath(context, path), "replace", response);
  return "";
}

function certutil({ args, context }: Invocation): string | undefined {
  const { placeholders } = context;
  const { operands, given } = readSwitches(args);
  const [source = "", target] = operands;
  if (isUrl(source)) return download(context, source, target);
  if (given.has("addstore") || given.has("delstore"))
    context.alter("system-settings", "Changes which certificates Windows trusts.");
  const decodes = given.has("decode") || given.has("decodehex");
  if (target === undefined || !(decodes || given.has("encode") || given.has("encodehex"))) return;
  const origins = placeholders.originsOf(readFile(context, windowsPath(context, source)));
  writeFile(
    context,
    windowsPath(context, target),
    "replace",
    placeholders.from(decodes ? [{ kind: "decoded" }, ...origins] : origins),
  );
  return;
}

function findstr({ args, stdin, context }: Invocation): string | undefined {
  const { operands, given } = readSwitches(args.filter((arg) => !/^\/[a-z]{2,}$/i.test(arg)));
  const letters = args
    .filter((arg) => /^\/+[a-z]+$/i.test(arg))
    .join("")
    .toLowerCase();
  const phrase = given.get("c");
  const files = operands.slice(phrase ? 0 : 1);
  if (letters.includes("m")) return;
  const search = (include: string): string =>
    readFile(context, ".", {
      hidden: true,
      ignored: true,
      include: [baseName(windowsPath(context, include))],
      exclude: [],
    });
  const text = letters.includes("s")
    ? files.map(search).join("")
    : readInputs(
        context,
        files.flatMap((file) => matchPaths(context, file)),
        stdin,
      );
  const pattern = phrase
    ? phrase.replace(/[^\w\s]/g, "\\$&")
    : (operands[0] ?? "")
        .replace(/[+?(){}|]/g, "\\$&")
        .trim()
        .replace(/ +/g, "|");
  return context.placeholders.filtered(text, {
    pattern,
    ignoreCase: letters.includes("i"),
    inverted: letters.includes("v"),
  });
}

function forfiles({ args, context }: Invocation): void {
  const { given } = readSwitches(args, ["p", "m", "c", "d"]);
  const command = given.get("c")?.replace(/^cmd(?:\.exe)? +\/c/i, "");
  if (command === undefined) return;
  const folder = fullPath(context, given.get("p") ?? ".");
  const found = walk(context, folder, given.has("s") ? Number.POSITIVE_INFINITY : 0, true).filter(
    nameMatcher([given.get("m") ?? "*"]),
  );
  for (const path of context.disk.kind(folder) ? found : [childOf(folder, UNKNOWN)]) {
    context.runCode(
      "cmd",
      command.replace(/@(?:path|file|relpath)/gi, () => `"${path}"`),
    );
  }
}

export const FILE_PROGRAMS: ProgramTable = {
  robocopy,
  xcopy,
  "icacls cacls": icacls,
  certutil,
  findstr,
  forfiles,
  takeown({ args, context }) {
    const { given } = readSwitches(args, ["f", "d"]);
    changePermissions(context, matchPaths(context, given.get("f") ?? ""), { recursive: given.has("r") });
  },
  bitsadmin({ args, context }) {
    const at = args.findIndex(isUrl);
    const [url, path] = args.slice(at);
    if (at < 0 || url === undefined || path === undefined) return;
    if (readSwitches(args).given.has("upload"))
      sendRequest(context, { url, body: readFile(context, windowsPath(context, path)) });
    else download(context, url, path);
  },
  "mshta msiexec regsvr32 rundll32 wscript cscript"({ args, context }) {
    const url = /https?:\/\/[^\s"']+/i.exec(args.join(" "))?.[0];
    const file = args.find((arg) => /\.(?:hta|msi|dll|vbs|js|wsf)(?:,|$)/i.test(arg));
    if (url !== undefined)
      context.emit({ kind: "execute", origins: context.placeholders.originsOf(download(context, url, undefined)) });
    else if (file !== undefined) context.runFile("other", windowsPath(context, file.replace(/,.*/s, "")));
  },
  runas({ args, context }) {
    context.runCode("cmd", commandForCmd(readSwitches(args).operands));
  },
};
