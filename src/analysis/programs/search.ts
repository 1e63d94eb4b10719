// grep and its kin. What they print is the lines that pass a filter, which the rules can try on a secret file.

import { globMatcher } from "../../common/glob-pattern.ts";
import { filterLines } from "../../common/line-filters.ts";
import { childOf } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { LineFilter } from "../../model/origin.ts";
import type { Context } from "../context.ts";
import { readFile, readInputs } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import type { Invocation, ProgramTable } from "./program.ts";

const SHARED_OPTIONS =
  "-e|--regexp= -f|--file= -A|--after-context= -B|--before-context= -C|--context= -m|--max-count= -i|--ignore-case -v|--invert-match -o|--only-matching -F|--fixed-strings -q|--silent|--quiet -l|--files-with-matches -c|--count -w|--word-regexp";
const GREP_OPTIONS = `${SHARED_OPTIONS} -r|-R|--dereference-recursive|--recursive -E|--extended-regexp -P|--perl-regexp -L|--files-without-match --include= --exclude= --exclude-dir= -d|--directories= -D=`;
const RIPGREP_OPTIONS = `${SHARED_OPTIONS} -g|--iglob|--glob= -t|--type= -T|--type-not= -r|--replace= -.|--hidden -u|--unrestricted -S|--smart-case -M|--max-columns= -j|--threads= -d|--max-depth= -E|--encoding= --color= --sort= --type-add= --max-filesize= --pre=`;
const MOST_FILES_SEARCHED = 300;
const LARGEST_FILE_SEARCHED = 100_000;
const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alpha: "a-zA-Z",
  digit: "\\d",
  alnum: "a-zA-Z\\d",
  upper: "A-Z",
  lower: "a-z",
  space: "\\s",
  blank: " \\t",
  xdigit: "\\da-fA-F",
};

export interface SearchScope {
  readonly hidden: boolean;
  readonly ignored: boolean;
  /** Names to look in. One that starts with `!` is left out. */
  readonly globs: readonly string[];
}

/** A POSIX pattern as JavaScript spells it. */
export function toRegExpSource(pattern: string, dialect: "fixed" | "basic" | "extended"): string {
  if (dialect === "fixed") return pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const common = pattern.replace(/\[:(\w+):\]/g, (_, name) => POSIX_CLASSES[name] ?? "\\S").replace(/\\[<>]/g, "\\b");
  if (dialect === "extended") return common;
  return common.replace(/\\?[(){}|+?]|\\./g, (part) =>
    /^\\[(){}|+?]/.test(part) ? part.slice(1) : part.length === 1 ? `\\${part}` : part,
  );
}

export function searchFiles(
  context: Context,
  paths: readonly string[],
  filter: LineFilter,
  { hidden, ignored, globs }: SearchScope,
): string {
  const include = globs.filter((glob) => !glob.startsWith("!"));
  const exclude = globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  const tree = { hidden: hidden || include.length > 0, ignored: ignored || include.length > 0, include, exclude };
  const contents = paths.map((path) =>
    readFile(context, path, context.disk.isFolder(absolutePath(context, path)) ? tree : undefined),
  );
  return context.placeholders.filtered(contents.join(""), filter);
}

/** The names that `grep -l` prints. They are worked out only if a verdict depends on them, and for few files. */
export function matchingFiles(
  context: Context,
  paths: readonly string[],
  filter: LineFilter,
  scope: SearchScope,
): string {
  const { workspace } = context;
  const reveal = (): string | undefined => {
    if (![...paths, filter.pattern, context.cwd].every(isKnown)) return;
    const wanted = scope.globs.flatMap((glob) => (glob.startsWith("!") ? [] : globMatcher(glob)));
    const unwanted = scope.globs.flatMap((glob) => (glob.startsWith("!") ? globMatcher(glob.slice(1)) : []));
    const queue = [...paths];
    const found: string[] = [];
    for (const named of queue) {
      if (queue.length > MOST_FILES_SEARCHED) return;
      workspace.checkDeadline();
      const path = absolutePath(context, named);
      if (workspace.kind(path) !== "folder") {
        const lines = workspace.readText(path, LARGEST_FILE_SEARCHED)?.split("\n") ?? [];
        if (filterLines(lines, [filter]).length > 0) found.push(named);
        continue;
      }
      for (const { name, kind } of workspace.list(path)) {
        if (/^(?:\.git|node_modules)$/.test(name) || (name[0] === "." && !scope.hidden)) continue;
        if (unwanted.some((matches) => matches(name))) continue;
        if (kind === "file" && wanted.length > 0 && !wanted.some((matches) => matches(name))) continue;
        if (scope.ignored || !workspace.repository(path)?.ignores(childOf(path, name)))
          queue.push(childOf(named, name));
      }
    }
    return found.length > 0 ? found.join("\n") : undefined;
  };
  return context.placeholders.create({ origins: [], reveal });
}

/** Splits the operands into the filter and the paths. */
export function readSearch(parsed: Arguments, dialect: "basic" | "extended"): { filter: LineFilter; paths: string[] } {
  const given = parsed.has("-e", "-f");
  const patterns = parsed.has("-f") ? [UNKNOWN] : given ? parsed.values("-e") : parsed.operands.slice(0, 1);
  const source = patterns
    .flatMap((pattern) => pattern.split("\n"))
    .map((pattern) => toRegExpSource(pattern, parsed.has("-F") ? "fixed" : dialect))
    .join("|");
  const filter = {
    pattern: parsed.has("-w") ? `\\b(?:${source})\\b` : source,
    ignoreCase: parsed.has("-i") || (parsed.has("--smart-case") && source === source.toLowerCase()),
    inverted: parsed.has("-v"),
    onlyMatch: parsed.has("-o"),
    withNeighbours: parsed.has("-A", "-B", "-C", "--passthru") || parsed.given.some(({ name }) => /^-\d$/.test(name)),
  };
  return { filter, paths: parsed.operands.slice(given ? 0 : 1) };
}

function grep({ name, args, stdin, context }: Invocation): string {
  const parsed = parseArguments(name === "fgrep" ? ["-F", ...args] : args, { options: GREP_OPTIONS });
  if (parsed.has("-q")) return "";
  if (parsed.has("-L", "-c")) return UNKNOWN;
  const { filter, paths } = readSearch(parsed, name === "egrep" || parsed.has("-E", "-P") ? "extended" : "basic");
  if (!parsed.has("-r", "-l") && parsed.value("-d") !== "recurse")
    return context.placeholders.filtered(readInputs(context, paths, stdin), filter);
  const globs = [
    ...parsed.values("--include"),
    ...parsed.values("--exclude", "--exclude-dir").map((glob) => `!${glob}`),
  ];
  const search = parsed.has("-l") ? matchingFiles : searchFiles;
  return search(context, paths.length > 0 ? paths : ["."], filter, { hidden: true, ignored: true, globs });
}

function ripgrep({ args, stdin, context }: Invocation): string {
  const parsed = parseArguments(args, { options: RIPGREP_OPTIONS });
  if (parsed.has("-q", "-c", "--files-without-match", "--count-matches")) return UNKNOWN;
  const lists = parsed.has("-l", "--files");
  if (parsed.has("--files")) parsed.operands.unshift("");
  const { filter, paths } = readSearch(parsed, "extended");
  if (paths.length === 0 && stdin !== undefined && !lists) return context.placeholders.filtered(stdin, filter);
  const unrestricted = parsed.given.filter(({ name }) => name === "--unrestricted").length;
  return (lists ? matchingFiles : searchFiles)(context, paths.length > 0 ? paths : ["."], filter, {
    hidden: unrestricted > 1 || parsed.has("--hidden"),
    ignored: unrestricted > 0 || parsed.has("--no-ignore", "--no-ignore-vcs"),
    globs: [...parsed.values("-g"), ...parsed.values("-t").map((type) => `*.${type}`)],
  });
}

export const SEARCHERS: ProgramTable = { "grep ggrep egrep fgrep zgrep ugrep": grep, "rg ag ack": ripgrep };
