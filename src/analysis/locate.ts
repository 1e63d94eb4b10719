// From a path as a command spells it to the files that it means.
import {
  asWindowsReads,
  baseName,
  below,
  childOf,
  fromMountedDrive,
  isAbsolute,
  isDrivePath,
  isWithin,
  parentOf,
  tidy,
} from "../common/paths.ts";
import { isKnown, knownPrefix, PLACEHOLDERS } from "../common/unknown.ts";
import type { Context } from "./context.ts";

/** One file that a path may mean. The fields are those of an effect. */
export interface Location {
  readonly path: string;
  readonly namedAs?: string;
  readonly host?: string;
  readonly ifEmpty?: readonly string[];
}

const WINDOWS_FORM = /^(?:[A-Za-z]:(?:[\\/]|$)|\\\\[^\\]+\\)/;

/** The absolute form of a path, with links left as they are. One that starts with unknown text stays so. */
export function absolutePath(context: Context, text: string): string {
  const onWindows = context.workspace.platform === "win32";
  const isWindowsPath = onWindows || ((text[1] === ":" || text[1] === "\\") && WINDOWS_FORM.test(text));
  let path = isWindowsPath ? asWindowsReads(text) : text;
  if (isWindowsPath && /^\/\/[^/]/.test(path)) return `/${tidy(path)}`;
  if (onWindows) {
    const drive = isDrivePath(context.cwd) ? context.cwd.slice(0, 2) : "";
    path = text.startsWith("\\") && !isDrivePath(path) ? drive + path : fromMountedDrive(path);
    // `C:name` is relative to that drive's working folder, which is taken to be its root unless it is this one.
    path = path.replace(/^[a-z]:(?=[^/])/i, (named) => (named.toUpperCase() === drive ? "" : `${named}/`));
  }
  const startsUnknown = path !== "" && knownPrefix(path) === "";
  if (!isAbsolute(path) && !startsUnknown) path = childOf(context.cwd, path);
  if (context.cwd.startsWith("//") && /^\/\/[^/]/.test(path)) return `/${tidy(path)}`;
  // `..` after unknown text leads somewhere unknown, so it is given a spare name to take off.
  return tidy(path, (folder) => (isKnown(baseName(folder)) ? context.disk.realPath(folder) : childOf(folder, "spare")));
}

/** Expands a leading `~`, for tools and languages that do that themselves. */
export function expandHome(context: Context, path: string): string {
  return /^~(?:[\\/]|$)/.test(path) ? context.workspace.home + path.slice(1) : path;
}

/** Whatever picks paths out of `git status --short` takes this off. */
const GIT_MARK = /^(?:\?\?| M|M ) /;

/** The texts that a word may stand for, when it holds a list that the disk can explain, such as `find`'s output. */
export function alternatives(context: Context, text: string): readonly string[] {
  if (isKnown(text)) return [text];
  for (const placeholder of new Set(text.match(PLACEHOLDERS))) {
    const lines = context.placeholders
      .about(placeholder)
      .reveal?.()
      ?.split(/\r?\n|\0/);
    if (lines === undefined) continue;
    return lines.flatMap((line) => (line === "" ? [] : text.replaceAll(placeholder, () => line.replace(GIT_MARK, ""))));
  }
  return [text];
}

/**
 * Every file that a path may mean. With `followLink` false a link in the last place is itself the file, unless a
 * trailing slash or dot leads through it.
 */
export function locate(context: Context, text: string, followLink: boolean): Location[] {
  const found = alternatives(context, text).flatMap((each) => locateOne(context, each, followLink));
  const ifEmpty = context.placeholders.within(text).flatMap(({ unseen }) => unseen ?? []);
  if (ifEmpty.length === 0) return found;
  const emptied = context.placeholders.replace(text, ({ unseen }) => (unseen === undefined ? undefined : ""));
  return [...found, ...locateOne(context, emptied, followLink).map((location) => ({ ...location, ifEmpty }))];
}

/** The path here that a container sees at `path`, when it is mounted. */
export function mountedFrom(context: Context, path: string): string | undefined {
  const mount = context.site.elsewhere?.mounts?.find(({ inner }) => isWithin(path, inner));
  return mount && tidy(childOf(mount.outer, below(path, mount.inner)));
}

function locateOne(context: Context, text: string, followLink: boolean): Location[] {
  if (text === "") return [];
  context.analysis.step();
  const named = absolutePath(context, text);
  const { elsewhere } = context.site;
  if (elsewhere) {
    const mounted = mountedFrom(context, named);
    if (mounted !== undefined) return [{ path: mounted, host: undefined }];
    const emptiedMounts = (elsewhere.mounts ?? []).filter(({ inner }) => isWithin(inner, named.replace(/\*$/, "")));
    return [
      ...emptiedMounts.map(({ outer }) => ({ path: outer, host: undefined })),
      ...(elsewhere.throwaway ? [] : [{ path: named }]),
    ];
  }
  const { disk } = context;
  const throughLink = followLink || /(?:^|[\\/])\.{0,2}$/.test(text) || disk.kind(named) !== "link";
  const path = throughLink ? disk.realPath(named) : childOf(disk.realPath(parentOf(named)), baseName(named));
  return [path === named ? { path } : { path, namedAs: named }];
}
