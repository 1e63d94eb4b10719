// The commands that are part of cmd.exe itself.
import { baseName, childOf, parentOf } from "../../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import { makeFolder, makeLink, readFile, removePaths, writeFile } from "../../files.ts";
import { transferPaths } from "../../transfers.ts";
import { readSwitches, type Switches, splitCommandLine } from "../command-line.ts";
import { fullPath, isMissingFolder, matchPaths, nameMatcher, runNative, walk, windowsPath } from "../paths.ts";
import { lazyTexts } from "../values.ts";
import type { Batch } from "./batch.ts";
import { splitWords, unquoted } from "./syntax.ts";

interface Use extends Switches {
  readonly batch: Batch;
  /** Everything after the name, as written. */
  readonly rest: string;
  readonly stdin: string | undefined;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most of these print nothing
type Builtin = (use: Use) => string | void;

/** What `del` and `dir` act on: a folder's entries, or a pattern's matches, and with /s those at any depth. */
function entriesAt({ batch: { context }, given }: Use, operand: string): string[] {
  const path = fullPath(context, operand);
  const isFolder = context.disk.isFolder(path) || /[\\/]$/.test(operand);
  const [folder, name] = isFolder ? [path, "*"] : [parentOf(path), baseName(path)];
  if (!given.has("s") || !context.disk.isFolder(folder) || !isKnown(name))
    return matchPaths(context, isFolder ? childOf(path, "*") : operand);
  return walk(context, folder, Number.POSITIVE_INFINITY, given.has("a")).filter(nameMatcher([name]));
}

function del(use: Use): void {
  const { context } = use.batch;
  const [deep, force] = [use.given.has("s"), use.given.has("f")];
  for (const operand of use.operands) {
    const path = fullPath(context, operand);
    const takesAll = context.disk.isFolder(path) || /^\*(?:\.\*)?$/.test(baseName(path));
    if (
      deep &&
      (takesAll ||
        (context.disk.kind(path) === undefined && !/[*?]/.test(operand) && !context.disk.isFolder(parentOf(path))))
    ) {
      removePaths(
        context,
        matchPaths(context, context.disk.isFolder(path) ? childOf(path, "*") : operand, use.given.has("a")),
        { recursive: true, force },
      );
    } else {
      const files = entriesAt(use, operand).filter((each) => !context.disk.isFolder(fullPath(context, each)));
      removePaths(context, files, { recursive: false, force, swept: deep });
    }
  }
}

function changeFolder({ batch, rest }: Use): void {
  const path = unquoted(rest.replace(/^\s*\/d\s/i, "")).trim();
  if (path === "") return;
  const folder = fullPath(batch.context, path);
  if (batch.checksOutcomes || !isMissingFolder(batch.context, folder)) batch.environment.enter(folder);
}

function set({ batch: { context, environment }, rest, given, stdin }: Use): string | undefined {
  const text = rest.replace(/^\s*(?:\/[ap]\s*)?/i, "");
  const assignment = text.startsWith('"') ? text.slice(1, Math.max(text.lastIndexOf('"'), 0) || undefined) : text;
  const cut = assignment.indexOf("=");
  if (cut < 0) {
    const prefix = assignment.trim().replace(/\W/g, ".");
    return context.placeholders.from([
      {
        kind: "environment",
        filters: prefix ? [{ pattern: `^${prefix}`, ignoreCase: true, inverted: false }] : undefined,
      },
    ]);
  }
  environment.set(
    assignment.slice(0, cut),
    given.has("p") ? (stdin ?? UNKNOWN) : given.has("a") ? UNKNOWN : assignment.slice(cut + 1),
  );
  return;
}

function transfer({ batch: { context }, operands }: Use, move: boolean): void {
  const destination = windowsPath(context, operands.length > 1 ? (operands.at(-1) ?? "") : ".");
  const sources = operands
    .slice(0, operands.length > 1 ? -1 : 1)
    .flatMap((operand) => operand.split("+"))
    .filter((source) => source !== "");
  if (/^nul$/i.test(sources.join())) writeFile(context, destination, "truncate", "");
  else
    transferPaths(
      context,
      sources.flatMap((source) => matchPaths(context, source)),
      destination,
      { move },
    );
}

function start({ batch, rest }: Use): void {
  // A quoted first word is the window's title.
  const options = /^(?:\s*\/(?:d\s+(?:"[^"]*"|\S+)|\w+))*\s*/i;
  const command = rest
    .replace(options, "")
    .replace(/^"[^"]*"/, "")
    .replace(options, "");
  if (!/^"?[a-z][\w+-]+:/i.test(command)) batch.context.analysis.nested(() => runSimple(batch, command, undefined));
}

const BUILTINS: Readonly<Record<string, Builtin>> = {
  del,
  erase: del,
  rd: removeFolder,
  rmdir: removeFolder,
  cd: changeFolder,
  chdir: changeFolder,
  md: makeFolders,
  mkdir: makeFolders,
  ren: rename,
  rename,
  set,
  start,
  copy: (use) => transfer(use, false),
  move: (use) => transfer(use, true),
  echo: ({ rest }) => (/^ o(?:n|ff)\s*$/i.test(rest) ? "" : `${rest.slice(1)}\n`),
  type: ({ batch: { context }, operands }) =>
    operands
      .filter((operand) => !/^nul$/i.test(operand))
      .flatMap((operand) => matchPaths(context, operand))
      .map((path) => readFile(context, path))
      .join(""),
  dir(use) {
    if (!use.given.has("b")) return UNKNOWN;
    const { context } = use.batch;
    const paths = (use.operands.length > 0 ? use.operands : ["."]).map((operand) => fullPath(context, operand));
    const attributes = use.given.has("ad") ? "d" : use.given.get("a");
    const isWanted = (path: string): boolean => attributes !== "d" || context.disk.isFolder(path);
    return lazyTexts(context, () =>
      paths
        .flatMap((path) => entriesAt(use, path))
        .filter(isWanted)
        .map((path) => (use.given.has("s") ? path : baseName(path))),
    );
  },
  pushd(use) {
    use.batch.environment.pushFolder();
    changeFolder(use);
  },
  popd: ({ batch }) => batch.environment.popFolder(),
  mklink({ batch: { context }, operands: [name = "", target = ""] }) {
    makeLink(context, fullPath(context, target), windowsPath(context, name), false);
  },
  call({ batch, rest, stdin }) {
    const [first = "", ...args] = splitWords(rest);
    if (first.startsWith(":")) return batch.callLabel(first.slice(1).toLowerCase(), args);
    return batch.context.analysis.nested(() => runSimple(batch, rest, stdin));
  },
  goto: ({ batch, operands: [label = ""] }) => batch.goTo(label.replace(/^:/, "").toLowerCase()),
  exit: ({ batch }) => batch.goTo("eof"),
};

function removeFolder({ batch: { context }, operands, given }: Use): void {
  // Without /s only an empty folder goes.
  if (given.has("s"))
    removePaths(
      context,
      operands.map((operand) => windowsPath(context, operand)),
      { recursive: true, force: given.has("q") },
    );
}

function makeFolders({ batch: { context }, operands }: Use): void {
  for (const operand of operands) makeFolder(context, windowsPath(context, operand));
}

function rename({ batch: { context }, operands: [from = "", name = ""] }: Use): void {
  for (const path of matchPaths(context, from)) {
    const renamed = childOf(parentOf(fullPath(context, path)), /[*?]/.test(name) ? UNKNOWN : name);
    transferPaths(context, [path], renamed, { move: true, exact: true, keepExisting: true });
  }
}

/** Runs one command with no operators or redirects in it, and returns its output. */
export function runSimple(batch: Batch, text: string, stdin: string | undefined): string {
  const { context } = batch;
  const line = text.trimStart();
  // A built-in command's name may run straight into its argument: `cd..`, `rd/s`, `echo.`.
  const name = /^(?:echo(?=[.:(])|cd(?=[.\\])|[a-z]+(?=[\s/,;="]|$))/i.exec(line)?.[0].toLowerCase() ?? "";
  if (line === "" || /^(?:setlocal|endlocal|title|cls|pause|color|shift|ver|prompt)$/.test(name)) return "";
  if (/^[a-z]:\s*$/i.test(line)) {
    if (line[0]?.toUpperCase() !== context.cwd[0]) batch.environment.enter(fullPath(context, `${line[0]}:/`));
    return "";
  }
  const builtin = Object.hasOwn(BUILTINS, name) ? BUILTINS[name] : undefined;
  if (builtin === undefined) return runNative(context, splitCommandLine(line), stdin);
  const rest = line.slice(name.length);
  const words = splitWords(rest).map(unquoted);
  for (const _word of words) context.analysis.step();
  context.emit({ kind: "run", program: name, args: words });
  return builtin({ batch, rest, stdin, ...readSwitches(words) }) ?? "";
}
