// Properties, indexes and methods of PowerShell values. .NET's own classes are in dotnet.ts.

import { baseName, parentOf } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { isHint } from "../programs/hidden-values.ts";
import { filterValues } from "./cmdlets/pipeline.ts";
import { callBlock } from "./commands.ts";
import { callDotNet, extensionOf } from "./dotnet.ts";
import { evaluate, runForEach } from "./evaluate.ts";
import { operate } from "./operators.ts";
import type { Session } from "./session.ts";
import type { Node, Step } from "./syntax/tree.ts";
import {
  extended,
  gather,
  instance,
  isA,
  isList,
  isSettled,
  item,
  lazyTexts,
  listOf,
  mapText,
  type Single,
  textOf,
  unwrapped,
  type Value,
} from "./values.ts";

const NAME_PARTS: Readonly<Record<string, (path: string) => string>> = {
  name: baseName,
  pschildname: baseName,
  basename: (path) => baseName(path).slice(0, -extensionOf(path).length || undefined),
  extension: (path) => extensionOf(path),
  directoryname: parentOf,
};
/** Members that tell of a value without showing it. */
const ABOUT_A_VALUE =
  /^(?:count|length|keys|linenumber|filename|statuscode|startswith|endswith|contains|containskey|indexof|equals|gettype)$/;

export function access(session: Session, target: Node, steps: readonly Step[]): Value {
  let value = evaluate(session, target);
  for (const step of steps) {
    session.context.analysis.step();
    if ("index" in step) {
      value = indexOf(session, value, evaluate(session, step.index));
      continue;
    }
    const name = textOf(evaluate(session, step.member)).toLowerCase();
    const args = step.args?.map((arg) => evaluate(session, arg));
    const holder = value;
    value = args ? callMethod(session, holder, name, args) : propertyOf(session, holder, name);
    // These change a variable in place: a list grows, and a stream fills a buffer.
    const [buffer] = step.args ?? [];
    if (name === "read" && buffer?.is === "variable")
      session.set(buffer.name, session.context.placeholders.derived(textOf(holder)));
    if (args && /^add(?:range)?$/.test(name) && target.is === "variable" && steps.length === 1 && isList(holder)) {
      session.set(target.name, extended(session.context, holder, args[0]));
    }
  }
  return value;
}

export function assignMember(session: Session, target: Node, steps: readonly Step[], value: Value): void {
  const last = steps.at(-1);
  const holder = access(session, target, steps.slice(0, -1));
  if (last && isA(holder, "table")) {
    holder.entries.set(textOf(evaluate(session, "index" in last ? last.index : last.member)).toLowerCase(), value);
  } else if (isList(holder) && target.is === "variable")
    session.set(target.name, extended(session.context, holder, value));
}

function isOpaque({ context }: Session, text: string): boolean {
  return context.placeholders.originsOf(text).some(({ opaque }) => opaque);
}

function indexOf(session: Session, value: Value, index: Value): Value {
  if (isA(value, "table"))
    return isSettled(index)
      ? propertyOf(session, value, textOf(index).toLowerCase())
      : gather([...value.entries.values()], (each) => each);
  if (typeof value === "string") {
    if (!isKnown(value)) return value;
    return typeof index === "number" ? (value.at(index) ?? null) : UNKNOWN;
  }
  if (isList(value) && index === 0 && typeof value[0] === "string" && isOpaque(session, value[0])) return value[0];
  return isList(value) && typeof index === "number" && isSettled(value) ? (value.at(index) ?? null) : value;
}

export function propertyOf(session: Session, value: Value, name: string): Value {
  const { context } = session;
  if (isA(value, "table") && value.entries.has(name)) return value.entries.get(name) ?? null;
  if (ABOUT_A_VALUE.test(name)) return UNKNOWN;
  if (isList(value)) return unwrapped(gather(value, (each) => propertyOf(session, each, name)));
  if (isA(value, "table")) return name === "values" ? gather([...value.entries.values()], (each) => each) : UNKNOWN;
  if (isA(value, "item")) {
    const { path } = value;
    if (/^(?:fullname|path|pspath|providerpath)$/.test(name)) return path;
    if (name === "parent" || name === "directory") return item(mapText(context, path, parentOf));
    if (name === "psiscontainer" && isKnown(path)) return context.disk.isFolder(path);
    return Object.hasOwn(NAME_PARTS, name) ? mapText(context, path, NAME_PARTS[name] ?? baseName) : UNKNOWN;
  }
  if (isA(value, "instance")) {
    if (value.type === "process")
      return /name$/.test(name) ? value.data : /^(?:process)?id$/.test(name) ? value : UNKNOWN;
    if (value.type.startsWith("environment") && /^(?:name|key)$/.test(name)) return UNKNOWN;
    if (name === "directoryseparatorchar") return "/";
    return instance(`${value.type}.${name}`, context.placeholders.derived(value.data), value.url);
  }
  // Of a match from Select-String, this is the file's name and not its content.
  const files = name === "path" ? context.placeholders.originsOf(textOf(value)).filter(({ filters }) => filters) : [];
  if (files.length > 0)
    return lazyTexts(context, () =>
      files.map((origin) => (origin.kind === "file" && !origin.tree ? origin.path : UNKNOWN)),
    );
  if (/^(?:current|all)users?(?:current|all)hosts?$/.test(name)) return value;
  return value === null ? null : context.placeholders.derived(textOf(value));
}

export function callMethod(session: Session, value: Value, name: string, args: readonly Value[]): Value {
  const [first] = args;
  if (name === "foreach" && isA(first, "block")) return runForEach(session, "_", listOf(value), first);
  if (name === "where" && isA(first, "block")) return filterValues(session, listOf(value), first);
  if (ABOUT_A_VALUE.test(name) && (isList(value) || typeof value !== "string" || !isSettled([value, textOf(first)])))
    return UNKNOWN;
  if (isList(value))
    return /^add/.test(name) ? null : unwrapped(gather(value, (each) => callMethod(session, each, name, args)));
  return callOnSingle(session, value, name, args);
}

function callOnSingle(session: Session, value: Single, name: string, args: readonly Value[]): Value {
  const { context } = session;
  if (name === "tostring" && !isA(value, "instance")) return textOf(value);
  if (isA(value, "block"))
    return name.startsWith("invoke")
      ? callBlock(
          session,
          value,
          args.map((each) => ({ value: each })),
          undefined,
        )
      : value;
  if (isA(value, "table")) {
    if (name === "add") value.entries.set(textOf(args[0]).toLowerCase(), args[1] ?? null);
    return name === "add" ? null : name === "clone" ? value : context.placeholders.derived(textOf(value));
  }
  if (isA(value, "item")) return callDotNet(session, instance("io.file"), name, [value.path, ...args]);
  if (isA(value, "instance")) return callDotNet(session, value, name, args);
  // Such as `$ExecutionContext.InvokeCommand`, of which nothing is known but the method's name.
  if (name === "invokescript") return callDotNet(session, instance(""), name, args);
  return callOnText(
    session,
    textOf(value),
    name,
    args.map((arg) => textOf(arg)),
  );
}

function callOnText(session: Session, text: string, name: string, args: readonly string[]): Value {
  const { placeholders, analysis } = session.context;
  const [first = "", second = ""] = args;
  if (name.startsWith("trim") && (args.length === 0 || /^[\\/]+$/.test(args.join(""))))
    return args.length === 0 ? text.trim() : text;
  if (name === "split" && first === "=" && !isKnown(text)) return operate(session.context, "-split", text, first);
  if (name === "substring" && !isKnown(text) && isHint(Number(first), Number(second))) return placeholders.opaque(text);
  if (!isKnown(text + first)) return placeholders.derived(text, ...args);
  analysis.produced(text);
  const [path, part] = [text.replaceAll("\\", "/"), first.replaceAll("\\", "/")];
  if (name.startsWith("tolower")) return text.toLowerCase();
  if (name.startsWith("toupper")) return text.toUpperCase();
  if (name === "replace" && first !== "") return text.replaceAll(first, () => analysis.produced(second));
  if (name === "split" && first.length === 1) return text.split(first);
  if (name === "substring")
    return text.slice(Number(first), second === "" ? undefined : Number(first) + Number(second));
  if (args.length > 1) return placeholders.derived(...args);
  if (name === "startswith") return path.startsWith(part);
  if (name === "endswith") return path.endsWith(part);
  return name === "contains" ? path.includes(part) : UNKNOWN;
}
