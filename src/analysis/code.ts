// Source text and script files, on their way to the analyser for their language.
import { LIMITS } from "../common/limits.ts";
import { baseName } from "../common/paths.ts";
import { isKnown, UNKNOWN } from "../common/unknown.ts";
import type { Origin } from "../model/origin.ts";
import type { ShellLanguage } from "../model/tool-call.ts";
import { secrecyOf } from "../secrets/paths.ts";
import type { Context } from "./context.ts";
import { readFile } from "./files.ts";
import { runInline } from "./inline/index.ts";
import { absolutePath } from "./locate.ts";
import { runCmd, runPowerShell } from "./powershell/index.ts";
import { notePlainLoss } from "./programs/catalogue/plain-words.ts";
import { runTcl } from "./programs/hosted/tcl.ts";
import { runBash } from "./shell/index.ts";

export type InlineLanguage = "python" | "javascript" | "ruby" | "perl";
/** `other` is a language with no analyser of its own, whose calls are read loosely. */
export type Language = ShellLanguage | InlineLanguage | "other";

export interface CodeRun {
  /** The script's own name, as `$0`. */
  readonly name?: string;
  readonly args?: readonly string[];
  readonly stdin?: string;
}

/** A longer program on disk is an application, and not a script written for one task. */
const LONGEST_ONE_OFF_PROGRAM = 20_000;
const SHEBANGS: readonly (readonly [Language, RegExp])[] = [
  ["bash", /^#!.*\b(?:ba|z|da|k|a)?sh\b/],
  ["python", /^#!.*\bpython/],
  ["javascript", /^#!.*\b(?:node|bun|deno)\b/],
  ["ruby", /^#!.*\bruby\b/],
  ["perl", /^#!.*\bperl\b/],
];
/** A file name with one of these in it runs a command when it is put into shell text. */
const STARTS_COMMAND = /[`;|]|\$\(|&&/;
const READ_LOOSELY = /\.(?:php|lua|r|jl|go|exs|applescript)$/i;
const WINDOWS_SCRIPTS: Readonly<Record<string, Language>> = { ps1: "powershell", bat: "cmd", cmd: "cmd" };

function interpret(context: Context, language: Language, code: string, run: CodeRun): string {
  const output = context.analysis.nested(() => {
    if (language === "bash") return runBash(context, code, run);
    if (language === "powershell") return runPowerShell(context, code, run);
    if (language === "cmd") return runCmd(context, code, run);
    return runInline(context, language, code, run);
  });
  return output ?? context.placeholders.opaque(run.stdin);
}

/**
 * Reports unknown text that stands where code does. A download that merely fills in a word, as in
 * `sh -c "echo $version"`, is left to the analyser, which reports it if it turns out to be a command.
 */
export function noteUnknownCode(context: Context, code: string): void {
  if (isKnown(code)) return;
  const wholeLines = code.split("\n").filter((line) => /^[\s\uD800-\uDFFF]+$/.test(line) && !isKnown(line));
  if (wholeLines.length === 0) return;
  context.emit({ kind: "execute", origins: context.placeholders.originsOf(wholeLines.join("")) });
}

/** The text of code, with what it takes from files on disk put in and reported. */
export function revealCode(context: Context, code: string): string {
  if (isKnown(code)) return code;
  const fromFiles = context.placeholders.originsOf(code).filter(({ kind }) => kind === "file");
  if (fromFiles.length > 0) context.emit({ kind: "execute", origins: fromFiles });
  // An unseen variable stays as it is, because it may be empty.
  return context.placeholders.replace(code, ({ unseen, isItem, reveal }) => {
    const text = unseen ? undefined : reveal?.()?.replaceAll("\r\n", "\n");
    return isItem && !STARTS_COMMAND.test(text ?? "") ? undefined : text;
  });
}

export function runCode(context: Context, language: Language, code: string, run: CodeRun): string {
  const text = revealCode(context, code);
  if (language !== "bash") noteUnknownCode(context, text);
  return interpret(context, language, text, run);
}

function secretFileAmong({ workspace }: Context, origins: readonly Origin[]): string | undefined {
  const paths = origins.flatMap((origin) => (origin.kind === "file" ? origin.path : []));
  return paths.find((path) => secrecyOf(path, workspace.home) === "named");
}

/** Reports that a script runs, and hands its text to `follow` unless it cannot be read or is already being followed. */
export function followScript<Result>(
  context: Context,
  path: string,
  follow: (context: Context, text: string) => Result,
): Result | undefined {
  const { placeholders, analysis, disk } = context;
  const file = absolutePath(context, path);
  const data = readFile(context, path);
  const pending = disk.at(file);
  const isStream = pending?.is === "file" && file.startsWith("/dev/fd/");
  const origins = placeholders.originsOf(data);
  context.emit({ kind: "execute", origins, file: isStream ? undefined : file });
  // A script that holds a download is judged for that, above. Its placeholder must not also count as a pipe to a shell.
  const text = placeholders.replace(placeholders.reveal(data), (unknown) =>
    unknown.origins.some(({ kind }) => kind === "network" || kind === "decoded") ? UNKNOWN : undefined,
  );
  // A script on another machine cannot be read, so its name is all there is to go by.
  if (context.site.elsewhere && !isKnown(text) && pending === undefined)
    notePlainLoss(context, "the script", [baseName(path).replace(/\.\w+$/, "")]);
  if (analysis.running.has(file) || text.includes("\0") || (!isKnown(text) && text.length === UNKNOWN.length)) return;
  analysis.running.add(file);
  // What a copy of a secret file sets is as secret as what the file itself does.
  const script = pending === undefined ? disk.realPath(file) : secretFileAmong(context, origins);
  try {
    return follow(script === undefined ? context : context.with({ script }), text.replaceAll("\r\n", "\n"));
  } finally {
    analysis.running.delete(file);
  }
}

export function languageOf(path: string, text: string): Language {
  if (text.startsWith("#!")) return SHEBANGS.find(([, pattern]) => pattern.test(text))?.[0] ?? "other";
  return WINDOWS_SCRIPTS[baseName(path).split(".").at(-1)?.toLowerCase() ?? ""] ?? "bash";
}

export const isShell = (language: Language): boolean =>
  language === "bash" || language === "powershell" || language === "cmd";

export function runFile(context: Context, given: Language | undefined, path: string, run: CodeRun): string {
  const file = absolutePath(context, path);
  if (given && isShell(given) && context.workspace.size(context.disk.realPath(file)) > LIMITS.scriptBytes) {
    context.with({ script: file }).gap("limit", `${baseName(file)} is over ${LIMITS.scriptBytes} bytes`);
  }
  const output = followScript(context, path, (inner, text) => {
    const language = given ?? languageOf(path, text);
    const roughly = !isShell(language) && inner !== context;
    if (given === undefined && /^#!.*\b(?:expect|tclsh)\b/.test(text)) return runTcl(inner, text);
    if (language === "other" && !READ_LOOSELY.test(path)) return;
    if (roughly && text.length > LONGEST_ONE_OFF_PROGRAM) return;
    const shell = given === undefined ? /^#!.*\b(\w*sh)\b/.exec(text)?.[1] : inner.site.shell;
    return interpret(inner.with(roughly ? { roughly } : { shell }), language, text, { name: path, ...run });
  });
  return output ?? context.placeholders.opaque(run.stdin);
}
