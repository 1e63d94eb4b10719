import { isCache } from "../common/disposable.ts";
import { globMatcher, hasGlob, unescapeGlob } from "../common/glob-pattern.ts";
import { isKnown } from "../common/unknown.ts";
import type { Entry } from "../model/workspace.ts";
import type { Context } from "./context.ts";
import { absolutePath } from "./locate.ts";

export interface GlobOptions {
  /** `*` matches names that start with a dot. */
  readonly hidden?: boolean;
  /** `**` crosses folders. */
  readonly deep?: boolean;
  readonly ignoreCase?: boolean;
}

const MOST_FOLDERS_CROSSED = 20_000;

function entriesOf(context: Context, prefix: string): readonly Entry[] {
  return context.disk.list(context.disk.realPath(absolutePath(context, prefix || ".")));
}

/** These folders and those under them, nearest first. Installed packages and caches are not worth the time. */
function foldersUnder(context: Context, prefixes: readonly string[], hidden = false): string[] {
  const folders = [...prefixes];
  for (const prefix of folders) {
    if (folders.length > MOST_FOLDERS_CROSSED) {
      context.gap("limit", `its ** crosses over ${MOST_FOLDERS_CROSSED} folders`);
      break;
    }
    context.analysis.step();
    for (const { name, kind } of entriesOf(context, prefix))
      if (kind === "folder" && (hidden || name[0] !== ".") && !isCache(name)) folders.push(`${prefix}${name}/`);
  }
  return folders;
}

/** The paths that a pattern matches, spelled as the pattern spells them. A backslash makes the next character plain. */
export function expandGlob(context: Context, pattern: string, options: GlobOptions = {}): string[] {
  if (!isKnown(pattern)) return [];
  const segments = pattern.split("/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const separator = index === segments.length - 1 ? "" : "/";
    if (!hasGlob(segment)) {
      found = found.map((prefix) => prefix + unescapeGlob(segment) + separator);
      continue;
    }
    if (segment === "**" && options.deep) found = foldersUnder(context, found, options.hidden);
    if (segment === "**" && options.deep && separator) continue;
    const matches = globMatcher(segment, options.ignoreCase);
    const showsHidden = options.hidden || /^\\?\./.test(segment);
    found = found.flatMap((prefix) => {
      context.analysis.step();
      const names = entriesOf(context, prefix)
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
