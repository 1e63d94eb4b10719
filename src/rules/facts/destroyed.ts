// Which unsaved work an effect would destroy. The rules ask about it, and undo keeps a copy of it.

import { isBuildOutput, isCache } from "../../common/disposable.ts";
import { globMatcher, matchesPathspec, unknownAsGlob } from "../../common/glob-pattern.ts";
import { baseName, below, childOf, isAbsolute, isRoot, isWithin, parentOf } from "../../common/paths.ts";
import { isScratch } from "../../common/places.ts";
import { isKnown, knownPrefix, replaceUnknown } from "../../common/unknown.ts";
import type { Discarded, Effect, EffectOf } from "../../model/effect.ts";
import type { Repository, Workspace } from "../../model/workspace.ts";
import { inChange, isSaved, parkedFiles, type Unsaved, unsavedFiles } from "./unsaved.ts";

export type Lost<What extends Discarded["what"]> = Extract<Discarded, { what: What }>;
export type Destructive = EffectOf<"delete" | "write" | "discard">;

const MOST_FILES_NAMED = 1_000;

export function isDestructive(effect: Effect): effect is Destructive {
  if (effect.kind !== "write") return effect.kind === "delete" || effect.kind === "discard";
  return effect.mode === "replace" || effect.mode === "clobber" || effect.mode === "truncate";
}

/** The unsaved files that an effect would destroy on this disk. They are found lazily, and one may come twice. */
export function* destroyedBy(effect: Destructive, workspace: Workspace): Generator<Unsaved> {
  if (effect.host !== undefined) return;
  const saved = effect.kind === "discard" ? effect.saved : savedApartFromMove(effect);
  for (const file of reachedBy(effect, workspace)) if (!isSaved(file, saved)) yield file;
}

/** The paths that are worth a question, up to a number that is plenty to name. */
export function lostPaths(effect: Destructive, workspace: Workspace, most: number = MOST_FILES_NAMED): string[] {
  const paths: string[] = [];
  for (const { path, slight } of destroyedBy(effect, workspace)) if (!slight && paths.push(path) >= most) break;
  return paths;
}

/** The repository that a discard acts on, unless it is scratch or cannot be seen. */
export function repositoryHit(effect: EffectOf<"discard">, workspace: Workspace): Repository | undefined {
  const { folder, host } = effect;
  if (host !== undefined || !isKnown(folder) || isScratch(folder, effect, workspace)) return;
  return workspace.repository(folder);
}

/** Those of a repository's stashes, newest first, that a discard drops. */
export function droppedStashes<Stash>({ which }: Lost<"stashes">, stashes: readonly Stash[]): readonly Stash[] {
  const index = /^(?:stash@\{)?(\d+)\}?$/.exec(which)?.[1];
  return index === undefined ? stashes : stashes.slice(Number(index), Number(index) + 1);
}

function reachedBy(effect: Destructive, workspace: Workspace): Iterable<Unsaved> {
  if (effect.kind === "delete") return lostByDelete(effect, workspace);
  if (effect.kind === "write") {
    const path = effect.movedFrom ?? effect.path;
    return workspace.kind(path) === "file" ? (effect.parked?.length ? parkedFiles : unsavedFiles)(path, workspace) : [];
  }
  const { lost } = effect;
  const repository = repositoryHit(effect, workspace);
  if (repository === undefined) return [];
  if (lost.what === "edits") return discardedEdits(lost, repository, workspace);
  if (lost.what === "untracked") return cleanedFiles(lost, repository, workspace);
  return lost.what === "worktree" ? unsavedFiles(lost.path, workspace) : [];
}

/** What a partly known path may stand for. Undefined when too little of it is known to tell. */
export function candidates(path: string, workspace: Workspace): string[] | undefined {
  if (isKnown(path)) return [path];
  const prefix = knownPrefix(path);
  const folder = parentOf(prefix);
  const [name = ""] = path.slice(prefix.lastIndexOf("/") + 1).split("/");
  if (!isAbsolute(prefix)) return;
  if (prefix.endsWith("/") && replaceUnknown(name, "") === "")
    return isRoot(folder) || isWithin(workspace.project, folder) ? undefined : [folder];
  const matches = globMatcher(unknownAsGlob(name));
  return workspace.list(folder).flatMap((entry) => (matches(entry.name) ? childOf(folder, entry.name) : []));
}

/** Whether the known end of a path says that it is a cache or build output. */
export function endsDisposable(path: string): boolean {
  const end = `x${replaceUnknown(path, "\0").split("\0").at(-1)}`;
  return isCache(end) || isBuildOutput(isKnown(path) ? baseName(path) : end);
}

function* lostByDelete(effect: EffectOf<"delete">, workspace: Workspace): Generator<Unsaved> {
  const { path, movedFrom, recursive, contentsOnly } = effect;
  if (contentsOnly) return;
  for (const each of effect.parked ?? []) yield* parkedFiles(each, workspace);
  if (movedFrom !== undefined) yield* unsavedFiles(movedFrom, workspace);
  if (!isKnown(path) && (endsDisposable(path) || !recursive)) return;
  for (const each of candidates(path, workspace) ?? []) {
    if (recursive || workspace.kind(each) !== "folder") yield* unsavedFiles(each, workspace);
  }
}

/** What was moved is no longer safe at its old path, once it is destroyed at the new one. */
function savedApartFromMove({ saved, movedFrom }: EffectOf<"delete" | "write">): EffectOf<"delete">["saved"] {
  return saved && movedFrom !== undefined
    ? { ...saved, paths: saved.paths.filter((path) => !isWithin(movedFrom, path)) }
    : saved;
}

/** A path that cannot be worked out may be any path. */
const widened = (paths: readonly string[], { root }: Repository): string[] =>
  paths.map((path) => (isKnown(path.slice(0, 2)) ? path : root));

function discardedEdits(
  { paths, keepsStaged }: Lost<"edits">,
  repository: Repository,
  workspace: Workspace,
): Unsaved[] {
  const isHit = matchesPathspec(widened(paths, repository));
  return (repository.changes() ?? [])
    .filter(({ path, state }) => (state === "edited" || (state === "staged" && !keepsStaged)) && isHit(path))
    .flatMap((change) => [...inChange(change, repository, workspace)]);
}

function mayReachInto(spec: string, folder: string): boolean {
  const wildcard = spec.search(/[*?]/);
  return isWithin(spec, folder) || (wildcard >= 0 && folder.startsWith(spec.slice(0, wildcard)));
}

function* cleanedFiles(lost: Lost<"untracked">, repository: Repository, workspace: Workspace): Generator<Unsaved> {
  const specs = widened(lost.paths, repository);
  const isHit = matchesPathspec(specs);
  const excluded = lost.exclude.map((pattern) => globMatcher(pattern.replace(/^\/|\/$/g, "")));
  const isExcluded = (relative: string): boolean =>
    excluded.some((matches) => matches(relative) || relative.split("/").some(matches));
  const states = { no: ["untracked"], too: ["untracked", "ignored"], only: ["ignored"] }[lost.ignored];
  for (const change of repository.changes() ?? []) {
    if (
      !states.includes(change.state) ||
      (change.folder && !lost.folders && !specs.some((spec) => isWithin(spec, change.path)))
    )
      continue;
    if (
      !isHit(change.path) &&
      !(change.folder && specs.some((spec) => isWithin(spec, change.path) || /[*?]/.test(spec)))
    )
      continue;
    // With -X, git removes a whole ignored folder when a pathspec could name anything inside it.
    const takesWhole =
      lost.ignored === "only" &&
      change.folder &&
      specs.some((spec) => mayReachInto(spec, change.path)) &&
      repository.ignores(change.path);
    for (const file of inChange(change, repository, workspace)) {
      // Git leaves a nested repository alone.
      if (
        (takesWhole || isHit(file.path)) &&
        !isExcluded(below(file.path, repository.root)) &&
        workspace.repository(file.path) === repository
      )
        yield file;
    }
  }
}
