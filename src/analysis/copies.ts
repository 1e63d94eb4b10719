// A file that was copied aside may be thrown away, as long as the command leaves one of the two.
import { isBuildOutput, isCache } from "../common/disposable.ts";
import { matchesPathspec } from "../common/glob-pattern.ts";
import { below, isWithin, parentOf } from "../common/paths.ts";
import { isScratch } from "../common/places.ts";
import { isKnown } from "../common/unknown.ts";
import type { Effect, Saved } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Analysis } from "./analysis.ts";
import type { Context } from "./context.ts";
import { absolutePath, type Location } from "./locate.ts";

/** Output from which files can be made again: an archive or a patch. */
export interface Backup {
  readonly data: string;
  /** How many effects there were when it was made. Any more mean that it has been through another program. */
  readonly at: number;
  readonly of: readonly string[];
  /** The paths that it holds, where those are fewer than all of `of`. */
  readonly saves?: () => readonly string[];
}

/** A write that replaces a file with another. An effect surely follows it if its own `saved` builds on this one. */
export interface PutBack {
  readonly source: string;
  readonly saved: Saved | undefined;
}

const EFFECTS_SEARCHED = 50;
const MAKES_NO_VERSION = /^(?:git|cp|mv|echo|printf|curl|wget|wc|ls|stat|file|du|diff|cmp|\w+sum)$/;
/** Each copy may be checked against every later effect. Past this many, the rest save nothing. */
export const MOST_COPIES = 200;

/** `isNew` says that git does not track the path, so only a clean takes it. */
export function harms(effect: Effect, path: string, isNew: boolean): boolean {
  if (effect.host !== undefined) return false;
  const overlaps = (other: string): boolean => isWithin(path, other) || isWithin(other, path);
  if ("movedFrom" in effect && effect.movedFrom !== undefined && overlaps(effect.movedFrom)) return true;
  if (effect.kind === "write") return effect.mode !== "touch" && overlaps(effect.path);
  if (effect.kind === "delete" || effect.kind === "move") return !isKnown(effect.path) || overlaps(effect.path);
  if (effect.kind !== "discard") return false;
  const { lost } = effect;
  if (lost.what === "worktree") return overlaps(lost.path);
  if (lost.what !== "untracked" && (lost.what !== "edits" || isNew)) return false;
  return lost.paths.some((each) => !isKnown(each) || overlaps(each)) || matchesPathspec(lost.paths)(path);
}

/** Whether a write puts a file's own content back. */
export function restores(effect: Effect, path: string): boolean {
  return (
    effect.kind === "write" &&
    effect.path === path &&
    effect.mode === "edit" &&
    effect.origins.some((origin) => origin.kind === "file" && origin.path === path && !origin.committed)
  );
}

function survives(analysis: Analysis, later: readonly Effect[], from: string, to: string, isNew: boolean): boolean {
  let original: boolean | PutBack = true;
  let [hasCopy, isMovedBack] = [true, false];
  for (const effect of later) {
    const putBack = analysis.putBacks?.get(effect);
    if (effect.kind === "move" && effect.path === to && effect.to === from) {
      isMovedBack = true;
      continue;
    }
    if (putBack?.source === to && restores(effect, from)) {
      original ||= hasCopy && putBack;
      hasCopy &&= !isMovedBack;
    } else if (harms(effect, from, false)) original = false;
    if (harms(effect, to, isNew)) {
      hasCopy = false;
      if (typeof original === "object") original = "saved" in effect && analysis.buildsOn(effect.saved, original.saved);
    }
    if (!original && !hasCopy) return false;
  }
  return true;
}

/** Whether a copy can be expected to arrive at a place, and to stay there until it is wanted. */
export function isSafePlace(from: string, to: string, workspace: Workspace): boolean {
  const { project, home } = workspace;
  // Temp is emptied without notice, which will do for work in hand and not for a folder of the user's.
  if (isScratch(to, {}, workspace)) return isWithin(from, project) || workspace.kind(from) !== "folder";
  const base = [project, home].find((folder) => isWithin(to, folder));
  if (base === undefined) return parentOf(to) === parentOf(from);
  const folder = to === base ? "" : below(parentOf(to), base);
  return parentOf(to) === parentOf(from) || !(isCache(folder) || isBuildOutput(folder));
}

/** Follows code that may not run, or may run for only some files. What it saves excuses nothing that comes after it. */
export function withSavesInDoubt<Result>(analysis: Analysis, run: () => Result): Result {
  const mark = analysis.markSaved();
  const result = run();
  analysis.doubtSince(mark);
  return result;
}

/** A folder's copy can fail half way, so it counts only for what waits on its success. */
export function passOverStatus(analysis: Analysis, stopsOnFailure: boolean): void {
  if (!stopsOnFailure) analysis.saved = analysis.unchecked?.saved;
  analysis.unchecked = undefined;
}

/** Call just after a write that may put a copy back. */
export function notePutBack({ analysis }: Context, source: string): void {
  const write = analysis.effects.at(-1);
  if (write === undefined || analysis.copies++ >= MOST_COPIES) return;
  analysis.save({});
  analysis.putBacks ??= new Map();
  analysis.putBacks.set(write, { source, saved: analysis.saved });
}

/** Call just after the write that makes the copy. */
export function noteCopy(
  { analysis, disk, workspace, site }: Context,
  from: string,
  to: Location,
  saves?: Backup["saves"],
): void {
  const folder = parentOf(to.path);
  const isSure = !site.elsewhere && !to.ifEmpty && isKnown(from + folder) && !to.path.startsWith("/dev/");
  if (!isSure || !disk.isFolder(folder) || analysis.copies++ >= MOST_COPIES) return;
  if (saves === undefined && workspace.kind(from) === "folder") analysis.unchecked ??= { saved: analysis.saved };
  const { effects } = analysis;
  const made = effects.at(-1);
  let saved: readonly string[] | undefined;
  // The rules ask once the whole command has been followed.
  const lasts = (): boolean => {
    const at = made === undefined ? -1 : effects.indexOf(made);
    if (at < 0 || !isSafePlace(from, to.path, workspace)) return false;
    return survives(analysis, effects.slice(at + 1), from, to.path, workspace.kind(to.path) === undefined);
  };
  analysis.save({
    copied() {
      saved ??= lasts() ? (saves?.() ?? [from]) : [];
      return saved;
    },
  });
}

/** Call just after a backup is written to a file. */
export function noteBackup(context: Context, { of, saves }: Backup, to: Location): void {
  if (!context.disk.isFolder(to.path)) for (const from of of) noteCopy(context, from, to, saves);
}

/** Whether `output` was just written by a program that was given `input` by name, as a formatter is. */
export function isMadeFrom(context: Context, output: string, input: string): boolean {
  const recent = context.analysis.effects.slice(-EFFECTS_SEARCHED);
  const written = recent.findLastIndex((effect) => effect.kind === "write" && effect.path === output);
  const maker = recent.slice(0, Math.max(0, written)).findLast(({ kind }) => kind === "run");
  if (maker?.kind !== "run" || MAKES_NO_VERSION.test(maker.program) || maker.args.includes("--check")) return false;
  return maker.args.some((arg) => isKnown(arg) && absolutePath(context, arg) === input);
}
