// `find`. The disk is searched only when something is done with the matches that a verdict could depend on.
import { baseName, childOf, parentOf } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { EntryKind } from "../../model/workspace.ts";
import type { Context } from "../context.ts";
import { removePaths, WHOLE_TREE, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { parseArguments } from "./arguments.ts";
import { type Action, type Expression, type Found, parseExpression } from "./find-expression.ts";
import type { Invocation } from "./program.ts";

const MOST_FILES_SEARCHED = 60_000;
/** Nothing inside these is worth the time to look at one by one. */
const NOT_ENTERED = /\/(?:node_modules|\.venv|\.git\/objects\/\w\w|target\/(?:debug|release))$|^\/(?:proc|sys)$/;

/** Tries the expression on every file, and says whether all of them could be seen. */
function search(context: Context, roots: readonly string[], expression: Expression): boolean {
  const { disk, workspace } = context;
  if (context.site.elsewhere) return false;
  const waiting: { shown: string; path: string; kind: EntryKind; depth: number }[] = [];
  for (const shown of roots) {
    const path = disk.realPath(absolutePath(context, shown));
    const kind = disk.kind(path);
    if (!isKnown(path)) return false;
    if (kind) waiting.push({ shown, path, kind, depth: 0 });
  }
  for (const { shown, path, kind, depth } of waiting) {
    const isEmpty = (): boolean => (kind === "folder" ? disk.list(path).length === 0 : workspace.size(path) === 0);
    const file: Found = { shown, name: baseName(shown), kind, isEmpty };
    if (depth >= expression.minDepth) expression.test(file);
    if (kind !== "folder" || file.pruned || depth >= expression.maxDepth || (depth > 0 && NOT_ENTERED.test(path)))
      continue;
    if (waiting.length > MOST_FILES_SEARCHED) return false;
    workspace.checkDeadline();
    for (const entry of disk.list(path))
      waiting.push({
        shown: childOf(shown, entry.name),
        path: childOf(path, entry.name),
        kind: entry.kind,
        depth: depth + 1,
      });
  }
  return true;
}

/** One line of `-printf`. Only the parts of the path are known. */
function formatted(format: string, path: string): string {
  const parts: Readonly<Record<string, string>> = { "%p": path, "%h": parentOf(path), "%f": baseName(path), "%%": "%" };
  return format.replace(/\\[n0]$/, "").replace(/%[ABCT]?./g, (directive) => parts[directive] ?? UNKNOWN);
}

export function find({ args, context }: Invocation): string {
  const words = args.slice(
    Math.max(
      0,
      args.findIndex((arg) => !/^-[HLPEXdsx]$/.test(arg)),
    ),
  );
  const cut = words.findIndex((word) => /^(?:-.|[(!]$)/.test(word));
  const named = cut < 0 ? words : words.slice(0, cut);
  const roots = named.length > 0 ? named : ["."];
  const expression = parseExpression(cut < 0 ? [] : words.slice(cut));
  const { names } = expression;
  const takesAll = !expression.selective && expression.maxDepth > 1;
  const { placeholders } = context;
  let complete: boolean | undefined;

  const pathsFor = (action: Action): string[] => {
    complete ??= search(context, roots, expression);
    if (complete) return action.matches.map(({ shown }) => shown);
    return roots
      .flatMap((root) =>
        (names.length > 0 ? names : [""]).map((name) => `${root}/${UNKNOWN}/${name.replace(/[*?]/g, UNKNOWN)}`),
      )
      .concat(takesAll ? roots : []);
  };
  const lists = roots.map(
    (root) => ({ kind: "file", path: absolutePath(context, root), tree: { ...WHOLE_TREE, include: names } }) as const,
  );
  const listOf = (action: Action, format = "%p"): string => {
    const lines = (): string[] => pathsFor(action).map((path) => formatted(format, path));
    return placeholders.create({ origins: [], lists, reveal: () => lines().join("\n") });
  };

  const { effects } = context.analysis;
  const before = effects.length;
  const outputs = expression.actions.map((action) => {
    if (action.does === "print") return listOf(action, action.command[0]);
    if (action.does === "delete") {
      // It removes a folder only once that is empty, so the files that it hits are all that can be lost.
      removePaths(context, takesAll ? roots : pathsFor(action), { recursive: takesAll || !complete });
      return "";
    }
    const list = listOf(action);
    const output = context.run(action.command.map((word) => placeholders.fill(word, "{}", list)));
    // Removing each file in turn comes to the same as removing the folder.
    const removesEach = action.command.includes("{}") && effects.slice(before).some(({ kind }) => kind === "delete");
    if (takesAll && removesEach) removePaths(context, roots, { recursive: true });
    return output;
  });
  for (const effect of effects.splice(before))
    effects.push(effect.kind === "delete" ? { ...effect, swept: true } : effect);
  for (const path of expression.outputFiles) writeFile(context, path, "replace");
  return outputs.join("");
}

/** `fd`, as the `find` that does the same. */
export function fd(invocation: Invocation): string {
  const { args } = invocation;
  const cut = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const parsed = parseArguments(cut < 0 ? args : args.slice(0, cut), {
    options: "-e|--extension= -t|--type= -d|--max-depth= -E|--exclude= -g|--glob -H|--hidden",
  });
  const [pattern = "", ...roots] = parsed.operands;
  const command = cut < 0 ? [] : args.slice(cut + 1).filter((arg) => arg !== ";");
  const name = parsed.has("-g")
    ? pattern
    : `*${pattern.replace(/\\\.|\.[*+]|./g, (part) => (part === "\\." ? "." : /^[\w-]$/.test(part) ? part : "*"))}*`;
  const extensions = parsed
    .values("-e")
    .flatMap((extension, at) => [...(at > 0 ? ["-o"] : []), "-iname", `*.${extension}`]);
  return find({
    ...invocation,
    args: [
      ...(roots.length > 0 ? roots : ["."]),
      ...["-mindepth", "1", ...parsed.values("-d").flatMap((depth) => ["-maxdepth", depth])],
      ...(parsed.has("-H", "-u") ? [] : ["-not", "-path", "*/.[!./]*"]),
      ...(extensions.length > 0 ? ["(", ...extensions, ")"] : []),
      ...(/^\*+$/.test(name) ? [] : ["-iname", name]),
      ...parsed.values("-t").flatMap((type) => ["-type", type.slice(0, 1)]),
      ...(command.length > 0
        ? ["-exec", ...command, ...(command.some((word) => word.includes("{}")) ? [] : ["{}"]), ";"]
        : []),
    ],
  });
}
