// What .NET's classes do when PowerShell calls them.
import { baseName, childOf, isAbsolute, parentOf } from "../../common/paths.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { makeFolder, readFile, removePaths, tempPath, WHOLE_TREE, writeFile } from "../files.ts";
import { sendRequest } from "../network.ts";
import { transferPaths } from "../transfers.ts";
import { splitCommandLine } from "./command-line.ts";
import { callBlock, callByName } from "./commands.ts";
import { parseData } from "./evaluate.ts";
import { fullPath, runNative, windowsPath } from "./paths.ts";
import type { Session } from "./session.ts";
import { changeRegistry, stopProcesses, storeVariable } from "./system.ts";
import { gather, type Instance, instance, isA, item, mapText, textOf, truthOf, type Value } from "./values.ts";

const SPECIAL_FOLDERS: Readonly<Record<string, string>> = {
  userprofile: "",
  desktop: "/Desktop",
  mydocuments: "/Documents",
  personal: "/Documents",
  mypictures: "/Pictures",
  applicationdata: "/AppData/Roaming",
  localapplicationdata: "/AppData/Local",
  startup: "/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
};

export function extensionOf(path: string): string {
  return /\.[^.]*$/.exec(baseName(path))?.[0] ?? "";
}

export function construct(session: Session, written: string, args: readonly Value[]): Value {
  const { context } = session;
  const type = written.toLowerCase().replace(/^system\./, "");
  const first = textOf(args[0]);
  if (/^collections\.(?:arraylist|generic\.(?:list|hashset))/.test(type)) return gather(args, (arg) => arg);
  if (/^io\.(?:file|directory)info$/.test(type)) return item(fullPath(context, first));
  if (/(?:tcp|udp)client$/.test(type) && first !== "")
    return instance(type, sendRequest(context, { url: first }), first);
  if (typeof args[0] === "string" && /^io\.stream(?:reader|writer)$/.test(type)) {
    if (type.endsWith("reader")) return instance(type, readFile(context, windowsPath(context, first)));
    writeFile(context, windowsPath(context, first), truthOf(args[1]) ? "append" : "replace");
  }
  const connected = args.find((arg) => isA(arg, "instance"));
  return instance(type, context.placeholders.derived(...args.map((arg) => textOf(arg))), connected?.url);
}

function callFile(session: Session, name: string, args: readonly Value[]): Value | undefined {
  const { context } = session;
  const [path = "", other = ""] = args.map((arg) => windowsPath(context, textOf(arg)));
  if (/^delete(?:file|directory|folder)?$/.test(name)) {
    const recursive = /directory|folder/.test(name) || (args.length > 1 && truthOf(args[1]) !== false);
    removePaths(context, [path], { recursive });
  } else if (/^(?:writeall|appendall)/.test(name))
    writeFile(context, path, name[0] === "w" ? "replace" : "append", textOf(args[1], "\n"));
  else if (/^(?:create(?:text)?|openwrite)$/.test(name)) writeFile(context, path, "replace");
  else if (/^(?:read|open(?:read|text))/.test(name)) return readFile(context, path);
  else if (/^(?:move|copy|replace)/.test(name)) {
    const keepExisting = name !== "replace" && truthOf(args[2]) === false;
    transferPaths(context, [path], other, { move: name[0] !== "c", exact: true, keepExisting });
  } else if (name === "createdirectory") makeFolder(context, path);
  else if (/^(?:get|enumerate)(?:files|directories|filesystem)/.test(name)) {
    const kind = name.endsWith("files") ? "file" : name.endsWith("directories") ? "directory" : "force";
    const options = [kind, "force", ...(args.length > 2 ? ["recurse"] : [])].map((option) => ({ name: option }));
    return callByName(session, "get-childitem", [{ value: path }, { value: args[1] ?? "*" }, ...options], undefined);
  } else if (name === "createfromdirectory") writeFile(context, other, "replace", readFile(context, path, WHOLE_TREE));
  else if (name === "extracttodirectory")
    writeFile(context, other, "unpack", context.placeholders.derived(readFile(context, path)));
  else return name === "getcurrentdirectory" ? context.cwd : UNKNOWN;
  return null;
}

function callPath(session: Session, name: string, texts: readonly string[]): Value | undefined {
  const { context } = session;
  const [first = ""] = texts;
  const paths = texts.map((text) => text.replaceAll("\\", "/"));
  if (name === "combine" || name === "join") {
    return paths.reduce(
      (path, part) => (path === "" || (name === "combine" && isAbsolute(part)) ? part : childOf(path, part)),
      "",
    );
  }
  if (name === "gettemppath") return `${session.environment.get("TEMP")}/`;
  if (name === "gettempfilename") return tempPath(context);
  if (name === "getfullpath") return fullPath(context, first);
  if (name === "getdirectoryname") return mapText(context, paths[0] ?? "", parentOf);
  if (name === "getextension") return mapText(context, paths[0] ?? "", extensionOf);
  return name === "getfilename" ? mapText(context, paths[0] ?? "", baseName) : undefined;
}

function callEnvironment(
  session: Session,
  name: string,
  [first = "", second = "", target = ""]: readonly string[],
  args: readonly Value[],
): Value | undefined {
  const { context, environment } = session;
  const named = (value: Value | undefined): string =>
    (isA(value, "instance") ? value.type.replace(/.*\./, "") : textOf(value)).toLowerCase();
  if (name === "getenvironmentvariable") return environment.get(first);
  if (name === "getenvironmentvariables")
    return instance("environment", context.placeholders.from([{ kind: "environment" }]));
  if (name === "expandenvironmentvariables")
    return first.replace(/%([^%]+)%/g, (_, variable: string) => context.analysis.produced(environment.get(variable)));
  if (name === "getfolderpath")
    return Object.hasOwn(SPECIAL_FOLDERS, named(args[0]))
      ? context.workspace.home + SPECIAL_FOLDERS[named(args[0])]
      : UNKNOWN;
  if (name !== "setenvironmentvariable") return;
  if (target === "" || named(args[2]) === "process") environment.set(first, second);
  else storeVariable(context, first);
  return null;
}

/** WebClient, HttpClient, WebRequest and sockets, which are told apart by their methods. */
function callNetwork(context: Context, holder: Instance, name: string, texts: readonly string[]): Value | undefined {
  const [url = "", second = ""] = texts;
  const last = texts.at(-1) ?? "";
  if (/^download|^openread|^get(?:string|bytearray|stream)?async$/.test(name)) {
    const response = sendRequest(context, { url, method: "GET" });
    if (!name.startsWith("downloadfile")) return response;
    writeFile(context, windowsPath(context, second), "replace", response);
    return null;
  }
  if (/^upload|^(?:post|put|patch|delete)async$/.test(name)) {
    const method = name.startsWith("upload") ? (texts.length > 2 ? second : "POST") : name.replace("async", "");
    const body = name.startsWith("uploadfile")
      ? readFile(context, windowsPath(context, last))
      : texts.length > 1
        ? last
        : "";
    return sendRequest(context, { url, method: method.toUpperCase(), body });
  }
  if (name === "create" && holder.type.endsWith("webrequest"))
    return instance(holder.type, sendRequest(context, { url, method: "GET" }), url);
  if (holder.url === undefined || !/^(?:write|send)/.test(name)) return;
  sendRequest(context, { url: holder.url, body: texts.join("") });
  return null;
}

export function callDotNet(session: Session, holder: Instance, name: string, args: readonly Value[]): Value {
  const { context } = session;
  const { placeholders } = context;
  const { type } = holder;
  const texts = args.map((arg) => context.analysis.produced(textOf(arg)));
  const [first = "", second = ""] = texts;
  if (name === "new") return construct(session, type, args);
  if (name === "frombase64string" || name === "fromhexstring")
    return placeholders.from([{ kind: "decoded" }, ...placeholders.originsOf(first)]);
  if (name === "create" && type.endsWith("scriptblock")) return parseData(session, first);
  if (name === "invokescript" || name === "addscript")
    return callBlock(session, parseData(session, first), [], undefined);
  if (name === "load" && type.endsWith("assembly"))
    context.emit({ kind: "execute", origins: placeholders.originsOf(first) });
  if (name === "start" && type.endsWith("diagnostics.process"))
    return runNative(context, [first, ...splitCommandLine(second)]);
  if ((name === "kill" || name === "terminate") && type === "process") stopProcesses(context, [holder.data]);
  if (/^(?:setvalue|delete(?:value|subkey)|createsubkey)/.test(name) && type.includes("win32.registry"))
    changeRegistry(context, first);
  if (name === "run" && type === "wscript.shell") return context.runCode("cmd", first);
  if (type === "string" && name.startsWith("isnullor"))
    return truthOf(first) === undefined ? UNKNOWN : first.trim() === "";
  if (name === "computehash" || name === "hashdata") return UNKNOWN;
  let result: Value | undefined;
  if (/(?:^|\.)(?:file|directory|filesystem(?:object)?|zipfile)$/.test(type)) result = callFile(session, name, args);
  else if (/^(?:io\.)?path$/.test(type)) result = callPath(session, name, texts);
  else if (type === "environment") result = callEnvironment(session, name, texts, args);
  else result = callNetwork(context, holder, name, texts);
  return result === undefined ? instance(type, placeholders.derived(holder.data, ...texts), holder.url) : result;
}
