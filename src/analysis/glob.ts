import { globMatcher, hasGlob, unescapeGlob } from "../common/glob-pattern.ts";
import { isKnown } from "../common/unknown.ts";
import type { Context } from "./context.ts";
import { absolutePath } from "./locate.ts";

export interface GlobOptions {
  /** `*` matches names that start with a dot. */
  readonly hidden?: boolean;
  /** `**` crosses folders. */
  readonly deep?: boolean;
  readonly ignoreCase?: boolean;
}

/** The paths that a pattern matches, spelled as the pattern spells them. A backslash makes the next character plain. */
export function expandGlob(context: Context, pattern: string, options: GlobOptions = {}): string[] {
  if (!isKnown(pattern)) return [];
  const segments = pattern.split("/");
  const entriesOf = (prefix: string) => context.disk.list(context.disk.realPath(absolutePath(context, prefix || ".")));
  const foldersUnder = (prefix: string): string[] => {
    context.analysis.step();
    const inner = entriesOf(prefix).filter(
      ({ name, kind }) => kind === "folder" && (options.hidden || name[0] !== "."),
    );
    return [prefix, ...inner.flatMap(({ name }) => foldersUnder(`${prefix}${name}/`))];
  };
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const separator = index === segments.length - 1 ? "" : "/";
    if (!hasGlob(segment)) {
      found = found.map((prefix) => prefix + unescapeGlob(segment) + separator);
      continue;
    }
    if (segment === "**" && options.deep) found = found.flatMap(foldersUnder);
    if (segment === "**" && options.deep && separator) continue;
    const matches = globMatcher(segment, options.ignoreCase);
    const showsHidden = options.hidden || /^\\?\./.test(segment);
    found = found.flatMap((prefix) => {
      context.analysis.step();
      const names = entriesOf(prefix)
        .filter(
          ({ name, kind }) => (showsHidden || name[0] !== ".") && matches(name) && !(separator && kind === "file"),
        )
        .map(({ name }) => name)
        .sort();
      return names.map((name) => prefix + name + separator);
    });
  }
  return hasGlob(segments.at(-1) ?? "")
    ? found
    : found.filter((path) => context.disk.kind(absolutePath(context, path)));
}
