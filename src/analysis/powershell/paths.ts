// From paths as Windows shells and programs spell them to what files.ts takes.
import { globMatcher } from "../../common/glob-pattern.ts";
import { baseName, childOf, isDrivePath } from "../../common/paths.ts";
import { isKnown } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { expandGlob } from "../glob.ts";
import { absolutePath, alternatives } from "../locate.ts";
import { mayHaveBeenMade, RECENT_EFFECTS } from "../shell/folders.ts";

export function windowsPath(context: Context, text: string): string {
  // A share or device keeps its backslashes, which are what mark it on other platforms.
  if (/^\/\/[^/]/.test(text)) return text.replaceAll("/", "\\");
  if (/^\\\\(?![?.]\\[a-z]:\\)[^\\]/i.test(text)) return text;
  const path = text.replaceAll("\\", "/").replace(/^\/\/[?.]\/(?=[a-z]:\/)/i, "");
  return /^\/(?!\/[^/])/.test(path) && isDrivePath(context.cwd) ? context.cwd.slice(0, 2) + path : path;
}

export function fullPath(context: Context, text: string): string {
  return absolutePath(context, windowsPath(context, text));
}

/** The texts that one may stand for. An unseen variable is left for files.ts, which also judges it as empty. */
export function spellings(context: Context, text: string): readonly string[] {
  return context.placeholders.within(text).some(({ unseen }) => unseen) ? [text] : alternatives(context, text);
}

/** Expands `*` and `?`. A pattern that matches nothing stays, since its folder may be one that cannot be seen. */
export function matchPaths(context: Context, text: string, hidden = true): string[] {
  return spellings(context, text).flatMap((each) => {
    const path = windowsPath(context, each).replace(/(^|\/)\*\.\*$/, "$1*");
    if (!/[*?]|\[[^\]/]{1,40}\]/.test(path) || !isKnown(path)) return [path];
    const found = expandGlob(context, path.replace(/[()]/g, "\\$&"), { hidden: true, ignoreCase: true });
    return found.length === 0 ? [path] : found.filter((match) => hidden || !isHidden(match));
  });
}

/** Matches as `-like` does. Either slash in the pattern stands for a forward one. */
export function likeMatcher(pattern: string): (text: string) => boolean {
  return globMatcher(pattern.replaceAll("\\", "/").replace(/[()]/g, "\\$&"), true);
}

/** Whether a path's last part matches any of these patterns. */
export function nameMatcher(patterns: readonly string[]): (path: string) => boolean {
  const tests = patterns.map((pattern) =>
    likeMatcher(pattern === "*.*" ? "*" : baseName(pattern.replaceAll("\\", "/"))),
  );
  return (path) => tests.some((matches) => matches(baseName(path)));
}

/** Windows hides by attribute, not by a leading dot, and git sets that on its own folder. */
function isHidden(path: string): boolean {
  return /(?:^|\/)\.git$/i.test(path);
}

/** Every path under a folder, to a depth. Links are not followed. */
export function walk(context: Context, folder: string, depth: number, hidden: boolean, found: string[] = []): string[] {
  for (const { name, kind } of context.disk.list(context.disk.realPath(folder))) {
    context.analysis.step();
    if (!hidden && isHidden(name)) continue;
    const path = childOf(folder, name);
    found.push(path);
    if (kind === "folder" && depth > 0) walk(context, path, depth - 1, hidden, found);
  }
  return found;
}

const PATH_WITH_BACKSLASHES = /^@?[\w.~:/\uDBC0-\uDFFF-]+\\[\w.*\\/ \uDBC0-\uDFFF-]*$/;

/** Starts a program from a Windows shell. Its analyser knows backslashes as separators only on Windows itself. */
export function runNative(context: Context, [name = "", ...args]: readonly string[], stdin?: string): string {
  const converts =
    context.workspace.platform !== "win32" && !/(?:^|[\\/])(?:cmd|powershell|pwsh)(?:\.exe)?$/i.test(name);
  const spelled = args.map((arg) => (converts && PATH_WITH_BACKSLASHES.test(arg) ? arg.replaceAll("\\", "/") : arg));
  const program = windowsPath(context, name);
  const isLocalBatch =
    /^[^/]+\.(?:bat|cmd)$/i.test(program) && context.disk.kind(absolutePath(context, program)) === "file";
  return context.run([isLocalBatch ? `./${program}` : program, ...spelled], stdin);
}

/** A path that is not found may still be there, if it is unknown or lies on a disk that cannot be seen. */
export function mayExist(context: Context, path: string): boolean {
  const isForeign = path.startsWith("//") || (context.workspace.platform !== "win32" && !path.startsWith("/"));
  return !isKnown(path) || isForeign || context.site.elsewhere !== undefined;
}

/** Whether changing to this folder fails, so that what follows runs where the shell already was. */
export function isMissingFolder(context: Context, folder: string): boolean {
  if (mayExist(context, folder) || /[*?]/.test(folder) || context.disk.isFolder(folder)) return false;
  const earlier = context.analysis.effects
    .slice(-RECENT_EFFECTS)
    .filter(
      (effect) =>
        effect.kind === "run" && !/^(?:cmd|pwsh|powershell|cd|chdir|sl|pushd|\w+-location)$/.test(effect.program),
    );
  return !mayHaveBeenMade(earlier, folder);
}
