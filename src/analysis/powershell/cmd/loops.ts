import { baseName, childOf } from "../../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import { readFile } from "../../files.ts";
import { fullPath, matchPaths, spellings, walk, windowsPath } from "../paths.ts";
import type { Batch } from "./batch.ts";
import { splitWords, unquoted } from "./syntax.ts";

function linesOf(batch: Batch, options: string, set: string): string[][] {
  const { context } = batch;
  const [commandQuote, textQuote] = /usebackq/i.test(options) ? "`'" : `'"`;
  const inner = set.slice(1, -1);
  let text = inner;
  if (set[0] === commandQuote) text = batch.runText(inner.replace(/\^(.)/g, "$1"));
  else if (set[0] !== textQuote)
    text = splitWords(set)
      .map((file) => readFile(context, windowsPath(context, unquoted(file))))
      .join("\n");
  const isWholeLine = /delims="|tokens=\*/i.test(options);
  return text
    .split(/\r?\n/)
    .flatMap((line) => spellings(context, line))
    .filter((line) => line.trim() !== "")
    .map((line) => {
      const part = context.placeholders.derived(line);
      if (isWholeLine || (isKnown(line) && !/tokens|delims/i.test(options)))
        return [isWholeLine ? line : (line.trim().split(/\s/, 1)[0] ?? "")];
      return [part, part, part];
    });
}

/** For each turn of a `for` loop, the values of its variable and of the letters after it. */
export function loopValues(batch: Batch, options: string, set: string): string[][] {
  const { context } = batch;
  if (/^\/f/i.test(options)) return linesOf(batch, options, set);
  if (/^\/l/i.test(options)) return [[UNKNOWN]];
  const words = splitWords(options);
  const has = (option: string): boolean => words.some((word) => word.toLowerCase() === option);
  const root = fullPath(context, unquoted(words.find((word) => !/^\/\w$/.test(word)) ?? "."));
  const folders = has("/r")
    ? [
        root,
        ...walk(context, root, Number.POSITIVE_INFINITY, false).filter((path) => context.disk.kind(path) === "folder"),
      ]
    : [undefined];
  const found = folders.flatMap((folder) =>
    splitWords(set).flatMap((word) => {
      const pattern = folder === undefined ? word : childOf(folder, unquoted(word));
      if (!/[*?]/.test(word))
        return folder === undefined || context.disk.kind(fullPath(context, pattern)) ? [pattern] : [];
      return matchPaths(context, unquoted(pattern), false).filter((path) =>
        /[*?]/.test(baseName(path))
          ? folder === undefined
          : context.disk.isFolder(fullPath(context, path)) === has("/d"),
      );
    }),
  );
  return found.map((value) => [value]);
}
