// The git commands whose output matters: it names paths, or shows a file's content.

import { matchesPathspec } from "../../../common/glob-pattern.ts";
import { LIMITS } from "../../../common/limits.ts";
import { below, childOf, isWithin } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Effect } from "../../../model/effect.ts";
import type { Change } from "../../../model/workspace.ts";
import { secrecyOf } from "../../../secrets/paths.ts";
import type { Context } from "../../context.ts";
import { readFile, writeFile } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { sendRequest } from "../../network.ts";
import { isUrl } from "../clones.ts";
import type { Program } from "../program.ts";
import { matchingFiles, readSearch, searchFiles } from "../search.ts";
import { pathsOf, repositoryOf, rootOf, type Subcommands, subcommand } from "./command.ts";

/** A list of paths that git is asked for only if a verdict depends on it. */
function listing(
  context: Context,
  base: string,
  specs: readonly string[],
  find: () => readonly string[] | undefined,
): string {
  const reveal = (): string | undefined => {
    const wanted = matchesPathspec(specs.length > 0 ? pathsOf(context, specs) : [base]);
    return find()
      ?.filter((path) => isWithin(path, base) && wanted(path))
      .map((path) => below(path, base))
      .join("\n");
  };
  return context.placeholders.create({ origins: [], reveal });
}

function changed(context: Context, ...states: readonly Change["state"][]): string[] | undefined {
  const repository = repositoryOf(context);
  return repository?.changes()?.flatMap(({ path, state, folder }) => {
    if (!states.includes(state)) return [];
    return folder && state === "untracked" ? (repository.untrackedFiles(path) ?? path) : path;
  });
}

const listFiles = subcommand("-o|--others -m|--modified -i|--ignored -d|--deleted -x|--exclude=", (parsed, context) =>
  listing(context, context.disk.realPath(context.cwd), parsed.operands, () => {
    if (parsed.has("-d")) return [];
    if (parsed.has("-m")) return changed(context, "edited");
    if (!parsed.has("-o")) return repositoryOf(context)?.trackedFiles();
    return parsed.has("-i")
      ? changed(context, "ignored")
      : changed(context, "untracked", parsed.has("--exclude-standard") ? "untracked" : "ignored");
  }),
);

/** The short format, with a mark before each path. */
const status = subcommand("-s|--short --porcelain=? -u=?", (parsed, context) => {
  if (!parsed.has("-s", "--porcelain")) return;
  const marked = (mark: string, state: Change["state"]): string[] =>
    changed(context, state)?.map((path) => `${mark} ${below(path, rootOf(context))}`) ?? [];
  const reveal = (): string | undefined =>
    [...marked(" M", "edited"), ...marked("M ", "staged"), ...marked("??", "untracked")].join("\n") || undefined;
  return context.placeholders.create({ origins: [], reveal });
});

/** Output that holds the repository's code. Its secret files are not taken to be in it. */
const fromRepository = (context: Context): string =>
  context.placeholders.from([{ kind: "file", path: rootOf(context), opaque: true }]);

/** A file that is named is shown, as far as git has it. */
const show = subcommand("--format= --pretty=? -n= -S= -G= -L= -U=", (parsed, context) => {
  if (parsed.has("--name-only", "--name-status") && parsed.operands.length === 0)
    return listing(context, rootOf(context), [], () => changed(context, "edited", "staged"));
  if (parsed.has("--stat", "--name-only", "--name-status", "--numstat", "--quiet", "-s", "-e", "-t")) return UNKNOWN;
  const isIgnored = (path: string): boolean =>
    secrecyOf(path, context.workspace.home) !== undefined && repositoryOf(context)?.ignores(path) === true;
  const paths = parsed.operands
    .filter(
      (operand) => operand.includes(":") || parsed.has("--no-index") || !isIgnored(absolutePath(context, operand)),
    )
    .map((operand) => operand.replace(/^[^:]*:/, ""));
  if (paths.length === 0 && !parsed.has("--format", "--pretty", "--shortstat")) return fromRepository(context);
  const origins = context.placeholders.originsOf(paths.map((path) => readFile(context, path)).join(""));
  const committed = parsed.operands.some((operand) => operand.includes(":"));
  return context.placeholders.from(committed ? origins.map((origin) => ({ ...origin, committed })) : origins);
});

/** The files whose edits a diff holds in full. `at` is its place among the effects. */
function patched(
  context: Context,
  args: readonly string[],
  paths: readonly string[] | undefined,
  at: number,
): string[] {
  const revisions = args.filter((arg) => arg === "HEAD").length;
  const stages = (effect: Effect): boolean =>
    effect.kind === "run" && effect.program === "git" && effect.args.some((arg) => /^(?:add|stage|mv)$/.test(arg));
  // With no revision, it leaves out whatever is staged.
  if (revisions > 1 || (revisions === 0 && context.analysis.effects.slice(0, at).some(stages))) return [];
  const isCovered = matchesPathspec(paths ?? []);
  const isText = (path: string): boolean =>
    context.workspace.readText(path, LIMITS.scriptBytes)?.includes("\0") === false;
  return (repositoryOf(context)?.changes() ?? [])
    .filter(({ state, partlyStaged }) =>
      state === "edited" ? revisions === 1 || !partlyStaged : state === "staged" && revisions === 1,
    )
    .map(({ path }) => path)
    .filter((path) => isCovered(path) && (args.includes("--binary") || isText(path)));
}

const diff: Program = (invocation) => {
  const { args, context } = invocation;
  const shown = show(invocation) ?? "";
  const words = args.filter((arg) => !arg.startsWith("-") && arg !== "HEAD");
  const reveal = (): string[] | undefined =>
    words.every((word) => context.disk.kind(absolutePath(context, word)))
      ? pathsOf(context, words.length > 0 ? words : [":/"])
      : undefined;
  if (args.some((arg) => arg.startsWith("--name-"))) return shown;
  const data = shown + context.placeholders.create({ origins: [], editsTo: reveal, isReversed: args.includes("-R") });
  if (args.every((arg) => !arg.startsWith("-") || /^--(?:binary|no-color|no-ext-diff)?$/.test(arg))) {
    const at = context.analysis.effects.length;
    context.analysis.backup = { data, at, of: [rootOf(context)], saves: () => patched(context, args, reveal(), at) };
  }
  return data;
};

const archive = subcommand("-o|--output= --format= --prefix= --remote= --add-file=", (parsed, context) => {
  const specs = parsed.operands.slice(1);
  const committed = { folder: context.cwd, paths: pathsOf(context, specs.length > 0 ? specs : ["."]) };
  const data =
    fromRepository(context) +
    (parsed.has("--prefix", "--remote") ? "" : context.placeholders.create({ origins: [], committed }));
  const output = parsed.value("--output");
  const url = parsed.value("--remote");
  const made = url !== undefined && isUrl(url) ? sendRequest(context, { url }) : data;
  return output === undefined ? made : writeFile(context, output, "replace", made);
});

export const READING: Subcommands = {
  archive,
  status,
  bundle: ({ args, context }) => (args.includes("-") ? fromRepository(context) : undefined),
  "format-patch": ({ args, context }) => (args.includes("--stdout") ? fromRepository(context) : undefined),
  show,
  diff,
  "cat-file": show,
  blame: show,
  log: (invocation) =>
    invocation.args.some((arg) => arg === "-p" || arg === "--patch") ? show(invocation) : undefined,
  "ls-files": listFiles,
  "rev-parse": ({ args, context }) => {
    const [only = ""] = args.length === 1 ? args : [];
    if (only === "--show-toplevel") return `${rootOf(context)}\n`;
    const folder = childOf(rootOf(context), ".git");
    return /^--(?:absolute-)?git-(?:common-)?dir$/.test(only) && context.disk.isFolder(folder)
      ? `${folder}\n`
      : undefined;
  },
  grep: subcommand(
    "-e= -f= -A= -B= -C= -i|--ignore-case -v|--invert-match -l|--name-only -c|--count -q|--quiet",
    (parsed, context) => {
      if (parsed.has("-c", "-q")) return;
      const { filter, paths } = readSearch(parsed, parsed.has("-E", "-P") ? "extended" : "basic");
      const ignored = parsed.has("--no-index", "--no-exclude-standard");
      const search = parsed.has("-l") ? matchingFiles : searchFiles;
      return search(context, paths.length > 0 ? paths : ["."], filter, { hidden: true, ignored, globs: [] });
    },
  ),
  credential: ({ args, context }) =>
    args[0] === "fill" ? context.placeholders.from([{ kind: "credential", name: "a stored git password" }]) : undefined,
};
