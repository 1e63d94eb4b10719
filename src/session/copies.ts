// Copies that the agent has put aside. One excuses the loss of its original, and from then on is the work itself.
import { harms, isSafePlace, MOST_COPIES, restores } from "../analysis/copies.ts";
import { isWithin } from "../common/paths.ts";
import type { Effect } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import { isDestructive, lostPaths } from "../rules/facts/destroyed.ts";
import type { SessionState } from "./state.ts";

const LARGEST_COMPARED = 2 ** 20;

/** The copies that earlier calls made, as the path of each and of its original. */
export function copiesIn({ files }: SessionState): [to: string, from: string][] {
  return Object.entries(files).flatMap(([to, { copyOf }]) => (copyOf === undefined ? [] : [[to, copyOf]]));
}

function isSame(a: string, b: string, workspace: Workspace): boolean {
  if (workspace.kind(a) !== "file" || workspace.size(a) !== workspace.size(b)) return false;
  // Two hard links to one file are emptied together.
  if (workspace.version(a) === workspace.version(b)) return false;
  const text = workspace.readText(a, LARGEST_COMPARED);
  return text !== undefined && text === workspace.readText(b, LARGEST_COMPARED);
}

/** Counts a file as saved when an earlier call's copy still equals it, and this call leaves that copy alone. */
export function withCopiesSaved(
  effects: readonly Effect[],
  state: SessionState,
  workspace: Workspace,
): readonly Effect[] {
  const destructive = effects.filter(isDestructive);
  const kept = copiesIn(state).flatMap(([to, from]) => {
    workspace.checkDeadline();
    const isNeeded = destructive.some((effect) => harms(effect, from, false));
    const isNew = state.created.includes(to);
    if (!isNeeded || effects.some((effect) => harms(effect, to, isNew))) return [];
    return isSafePlace(from, to, workspace) && isSame(to, from, workspace) ? from : [];
  });
  if (kept.length === 0) return effects;
  return effects.map((effect) => {
    if (!isDestructive(effect)) return effect;
    const { edits = false, untracked = false, paths = [], committed = [] } = effect.saved ?? {};
    return { ...effect, saved: { edits, untracked, committed, paths: [...paths, ...kept] } };
  });
}

/** Whether a call destroys work at a path on the strength of a copy, and does not put it back. */
function leavesOnlyCopy(original: string, effects: readonly Effect[], workspace: Workspace): boolean {
  const isInside = (path: string): boolean => isWithin(path, original);
  const destroys = (effect: Effect): boolean =>
    isDestructive(effect) &&
    harms(effect, original, false) &&
    effect.saved?.paths.some(isInside) === true &&
    lostPaths({ ...effect, saved: undefined }, workspace).some(isInside);
  const last = effects.findLast((effect) => restores(effect, original) || destroys(effect));
  return last !== undefined && !restores(last, original);
}

/** The copies, from this call or an earlier one, that the call leaves as all there is of some work. */
export function onlyCopies(
  effects: readonly Effect[],
  state: SessionState,
  workspace: Workspace,
): [to: string, from: string][] {
  const made = effects.flatMap((effect): [string, string][] =>
    effect.kind === "write" && effect.host === undefined && !effect.ifEmpty && effect.mode !== "edit"
      ? effect.origins.flatMap((origin) => (origin.kind === "file" ? [[effect.path, origin.path]] : []))
      : [],
  );
  return [...made.slice(0, MOST_COPIES), ...copiesIn(state)].filter(([, from]) =>
    leavesOnlyCopy(from, effects, workspace),
  );
}
