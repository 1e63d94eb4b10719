// Copying and moving files and folders, for any program or language.
import { baseName, childOf, parentOf } from "../common/paths.ts";
import { isKnown, replaceUnknown, UNKNOWN } from "../common/unknown.ts";
import type { Origin } from "../model/origin.ts";
import type { Context } from "./context.ts";
import { isMadeFrom, noteCopy, notePutBack } from "./copies.ts";
import { emptiesFolder, NO_FILE, readFile, removePaths, WHOLE_TREE, writeFile } from "./files.ts";
import { absolutePath, alternatives, type Location, locate } from "./locate.ts";

export interface Transfer {
  readonly move?: boolean;
  /** An existing file is left alone. */
  readonly keepExisting?: boolean;
  /** An existing file is kept under another name. */
  readonly keepBackup?: boolean;
  /** The destination is the new name even when it is a folder, as with `cp -T` or a rename call. */
  readonly exact?: boolean;
  /** What it makes a full copy of, which then outlasts the original. */
  readonly keeps?: "files" | "trees";
}

/** Copies or moves files and folders, as `cp -r` and `mv` do. */
export function transferPaths(
  context: Context,
  sources: readonly string[],
  destination: string,
  how: Transfer = {},
): void {
  const intoFolder =
    !how.exact &&
    (sources.length > 1 || /[\\/]$/.test(destination) || context.disk.isFolder(absolutePath(context, destination)));
  const moved: string[] = [];
  const isSaving = how.move && canReceive(context, destination, intoFolder, sources);
  for (const [source, target] of sources.flatMap((each) => pairUp(context, each, destination))) {
    for (const from of locate(context, source, false)) {
      const name = /(?:^|\/)\.$/.test(source) ? "" : baseName(from.namedAs ?? from.path);
      for (const to of locate(context, intoFolder ? childOf(target, name) : target, !how.move)) {
        const ifEmpty = from.ifEmpty ?? to.ifEmpty;
        if (how.move) context.emit({ kind: "move", to: to.path, ...from, ifEmpty });
        if (NO_FILE.test(to.namedAs ?? to.path)) {
          if (how.move) removePaths(context, [from.path], { recursive: true });
          else writeFile(context, to.namedAs ?? to.path, "replace", readFile(context, from.path));
        } else if (!(how.keepExisting && context.disk.kind(to.path)))
          // A list that a search gives holds every file that may match, and not only those that do.
          place(context, from.path, { ...to, ifEmpty }, isKnown(source) ? how : { ...how, keeps: undefined });
      }
      if (!how.move) continue;
      if (isKnown(source)) moved.push(from.path);
      if (emptiesFolder(context, from.path))
        context.emit({ kind: "move", ...from, path: parentOf(from.path), to: UNKNOWN, contentsOnly: true });
    }
  }
  if (isSaving && moved.length > 0) context.analysis.save({ paths: moved });
}

/** A move into a folder that is not there fails, and leaves its files where they were. One folder is renamed instead. */
function canReceive(context: Context, destination: string, intoFolder: boolean, sources: readonly string[]): boolean {
  const path = absolutePath(context, destination);
  const [only = "", ...others] = sources;
  const isRename = !intoFolder || (others.length === 0 && context.disk.isFolder(absolutePath(context, only)));
  return !isKnown(path) || context.disk.isFolder(isRename ? parentOf(path) : path);
}

/** When both ends are lists, as in `-exec mv {} {}.bak`, each source goes to its own destination and not to all. */
function pairUp(context: Context, source: string, destination: string): (readonly [string, string])[] {
  const targets = alternatives(context, destination);
  const sources = targets.length > 1 ? alternatives(context, source) : [];
  if (sources.length < 2) return [[source, destination]];
  return sources.map((each, at) => [
    each,
    sources.length === targets.length ? (targets[at] ?? UNKNOWN) : replaceUnknown(destination, UNKNOWN),
  ]);
}

function place(context: Context, from: string, to: Location, how: Transfer): void {
  const { disk, analysis } = context;
  analysis.step();
  if (from === to.path || context.site.spared?.includes(to.path)) return;
  const isFolder = disk.kind(from) === "folder";
  if (isFolder && disk.kind(to.path) === "folder") {
    analysis.nested(() => {
      for (const { name } of disk.list(from)) {
        place(context, childOf(from, name), { ...to, path: childOf(to.path, name), namedAs: undefined }, how);
      }
    });
    return;
  }
  const pending = disk.at(from);
  const origins: readonly Origin[] = context.placeholders.originsOf(
    readFile(context, from, isFolder ? WHOLE_TREE : undefined),
  );
  // A file that is replaced by something made from it has been edited.
  const isEdit =
    origins.some((origin) => origin.kind === "file" && origin.path === to.path && !origin.committed) ||
    (pending?.is === "file" && isMadeFrom(context, from, to.path));
  const mode = from === "/dev/null" ? "truncate" : isEdit || how.keepBackup ? "edit" : "clobber";
  context.emit({ kind: "write", mode, origins, movedFrom: disk.movedFrom(to.path), saved: analysis.saved, ...to });
  if (isEdit && analysis.copies > 0) notePutBack(context, from);
  if (pending === undefined && (isFolder ? how.keeps === "trees" && !disk.kind(to.path) : how.keeps))
    noteCopy(context, from, to);
  if (pending?.is === "file")
    disk.put(to.path, { ...pending, movedFrom: how.move ? (pending.movedFrom ?? from) : undefined });
  else if (pending?.is === "copy") disk.put(to.path, { ...pending, moved: pending.moved && how.move === true });
  else if (pending?.is === "link" || (pending?.unpacked !== undefined && context.workspace.kind(from) === undefined))
    disk.put(to.path, pending);
  else disk.put(to.path, { is: "copy", of: from, moved: how.move === true });
  if (!isFolder) return;
  for (const [inner, entry] of disk.under(from)) disk.put(to.path + inner.slice(from.length), entry);
}
