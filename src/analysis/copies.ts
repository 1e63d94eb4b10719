// A file that was copied aside may be thrown away, as long as the command leaves one of the two.
import { matchesPathspec } from "../common/glob-pattern.ts";
import { isWithin, parentOf } from "../common/paths.ts";
import { isKnown } from "../common/unknown.ts";
import type { Effect } from "../model/effect.ts";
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

const EFFECTS_SEARCHED = 50;
/** Each copy may be checked against every later effect. Past this many, the rest save nothing. */
const MOST_COPIES = 200;

/** `isNew` says that git does not track the path, so only a clean takes it. */
export function harms(effect: Effect, path: string, isNew: boolean): boolean {
  if (effect.host !== undefined) return false;
  const overlaps = (other: string): boolean => isWithin(path, other) || isWithin(other, path);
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

function survives(later: readonly Effect[], from: string, to: string, isNew: boolean): boolean {
  let [hasOriginal, hasCopy] = [true, true];
  for (const effect of later) {
    const movesBack = effect.kind === "move" && effect.path === to && effect.to === from;
    if (movesBack || restores(effect, from)) hasOriginal ||= hasCopy;
    else if (harms(effect, from, false)) hasOriginal = false;
    if (harms(effect, to, isNew)) hasCopy = false;
    if (!hasOriginal && !hasCopy) return false;
  }
  return true;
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
  const { effects } = analysis;
  const made = effects.at(-1);
  let saved: readonly string[] | undefined;
  // The rules ask once the whole command has been followed.
  const lasts = (): boolean => {
    const at = made === undefined ? -1 : effects.indexOf(made);
    return at >= 0 && survives(effects.slice(at + 1), from, to.path, workspace.kind(to.path) === undefined);
  };
  analysis.save({
    copied() {
      saved ??= lasts() ? (saves?.() ?? [from]) : [];
      return saved;
    },
  });
}

/** Whether `output` was just written by a program that was given `input` by name, as a formatter is. */
export function isMadeFrom(context: Context, output: string, input: string): boolean {
  const recent = context.analysis.effects.slice(-EFFECTS_SEARCHED);
  const written = recent.findLastIndex((effect) => effect.kind === "write" && effect.path === output);
  const maker = recent.slice(0, Math.max(0, written)).findLast(({ kind }) => kind === "run");
  if (maker?.kind !== "run" || /^(?:git|cp|mv|echo|printf|curl|wget)$/.test(maker.program)) return false;
  return maker.args.some((arg) => isKnown(arg) && absolutePath(context, arg) === input);
}
