// What a cmdlet's path parameters point at: files, or places on one of PowerShell's other drives.
import { baseName, childOf } from "../../../common/paths.ts";
import { isKnown } from "../../../common/unknown.ts";
import { expandHome } from "../../locate.ts";
import type { Call } from "../parameters.ts";
import { likeMatcher, matchPaths, spellings, windowsPath } from "../paths.ts";
import type { Session } from "../session.ts";
import { isA, textOf } from "../values.ts";

export const PATH: string = "path# literalpath|pspath|lp=";
export const FILTERS: string = "filter= include= exclude=";

const OTHER_DRIVE =
  /^(?:(?:hk[a-z]{1,2}|env|cert|wsman|function|alias|variable|iis):|(?:microsoft\.powershell\.core\\)?registry::)/i;

export interface Targets {
  readonly files: readonly string[];
  readonly variables: readonly string[];
  readonly registry: readonly string[];
}

/** The path, when it is on a drive that holds no files. */
export function onOtherDrive(session: Session, text: string): string | undefined {
  if (OTHER_DRIVE.test(text)) return text;
  return session.drive === undefined || /^(?:[a-z]:|[~/])/i.test(text) ? undefined : `${session.drive}\\${text}`;
}

export function filePath({ context }: Call, text: string): string {
  const path = text.replace(/^(?:microsoft\.powershell\.core\\)?filesystem::/i, "");
  return windowsPath(context, expandHome(context, path.replace(/^temp:/i, "/tmp/")));
}

/** Wildcards are left in the files' paths. */
export function targetsOf(call: Call, fallback?: string): Targets {
  const given = call.subjects(call.value("literalpath") === undefined ? "path" : "literalpath");
  // A path that is `$null` is as good as none.
  const isBare =
    call.input === undefined && (call.value("path") ?? null) === null && call.value("literalpath") === undefined;
  const targets = { files: [] as string[], variables: [] as string[], registry: [] as string[] };
  for (const value of isBare && fallback !== undefined ? [fallback] : given) {
    const text = textOf(
      isA(value, "table") ? (value.entries.get("path") ?? call.context.placeholders.derived()) : value,
    );
    const other = onOtherDrive(call.session, text);
    if (other === undefined) targets.files.push(filePath(call, text));
    else if (/^env:/i.test(other)) targets.variables.push(other.replace(/^env:[\\/.]*/i, ""));
    else if (!/^(?:function|alias|variable):/i.test(other)) targets.registry.push(other);
  }
  targets.files = targets.files.filter((path) => path !== "");
  return targets;
}

/** Undefined when the call has no -Filter, -Include or -Exclude that narrows it. */
export function nameFilter(call: Call): ((path: string) => boolean) | undefined {
  const [filter = [], include = [], exclude = []] = ["filter", "include", "exclude"].map((name) =>
    call
      .texts(name)
      .filter((pattern) => name === "exclude" || !/^\*(?:\.\*)?$/.test(pattern))
      .map((pattern) => (isKnown(pattern) ? likeMatcher(pattern) : () => name !== "exclude")),
  );
  if (filter.length + include.length + exclude.length === 0) return;
  return (path) => {
    const matches = (tests: readonly ((name: string) => boolean)[]): boolean =>
      tests.some((test) => test(baseName(path)));
    return (filter.length === 0 || matches(filter)) && (include.length === 0 || matches(include)) && !matches(exclude);
  };
}

/** The files that a path names, once its wildcards are expanded. */
export function expandPath(call: Call, path: string): string[] {
  const { context } = call;
  const isLiteral =
    call.value("literalpath") !== undefined ||
    (call.value("path") === undefined && call.input?.every((each) => isA(each, "item")));
  return spellings(context, path).flatMap((each) =>
    isLiteral ? [filePath(call, each)] : matchPaths(context, filePath(call, each), call.has("force")),
  );
}

export function filesOf(call: Call): string[] {
  const passes = nameFilter(call);
  const paths = targetsOf(call).files.flatMap((path) => expandPath(call, path));
  return passes ? paths.filter((path) => /[*?]/.test(path) || passes(path)) : paths;
}

/** With -Name, the cmdlet acts on that child of each path. */
export function namedChild(call: Call, path: string): string {
  const name = call.text("name");
  return name === undefined ? path : childOf(path, filePath(call, name));
}
