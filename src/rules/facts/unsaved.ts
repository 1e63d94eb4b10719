// What cannot be got back once a path is gone.

import { isBuildOutput, isBuiltWhenIgnored, isCache } from "../../common/disposable.ts";
import { baseName, below, childOf, isWithin, lineage, parentOf } from "../../common/paths.ts";
import { isScratch } from "../../common/places.ts";
import type { Saved } from "../../model/effect.ts";
import type { Change, Repository, Workspace } from "../../model/workspace.ts";

export interface Unsaved {
  readonly path: string;
  /** `unversioned` is outside any repository, or in one that git cannot read. `history` is a `.git` folder. */
  readonly state: Change["state"] | "unversioned" | "history";
  /** Not worth a question, but worth putting back with the rest: a folder, a link, an empty file, a small log. */
  readonly slight?: boolean;
}

const changeIndexes = new WeakMap<readonly Change[], ReadonlyMap<string, Change>>();

function changeCovering(changes: readonly Change[], path: string): Change | undefined {
  const index = changeIndexes.get(changes) ?? new Map(changes.map((change) => [change.path, change]));
  changeIndexes.set(changes, index);
  return lineage(path)
    .map((each) => index.get(each))
    .find(Boolean);
}

export function isSaved({ path, state }: Unsaved, saved: Saved | undefined): boolean {
  if (saved === undefined) return false;
  const isEdit = state === "edited" || state === "staged";
  if ((isEdit && saved.edits) || (state === "untracked" && saved.untracked)) return true;
  const folders = isEdit || state === "untracked" ? [...saved.paths, ...saved.committed] : saved.paths;
  return folders.some((folder) => isWithin(path, folder));
}

/** The files at or under `path` that exist nowhere else. They are found lazily, so take only as many as are needed. */
export function* unsavedFiles(path: string, workspace: Workspace): Generator<Unsaved> {
  const kind = workspace.kind(path);
  if (kind === undefined || kind === "other" || isScratch(path, {}, workspace)) return;
  // The project itself may lie in a folder with a cache's name.
  if (isCache(isWithin(path, workspace.project) ? below(path, workspace.project) : path)) return;
  // A link is not worth starting git for.
  const repository = kind === "link" ? undefined : workspace.repository(path);
  if (repository) yield* inRepository(path, repository, workspace);
  else
    yield* walk(path, "unversioned", isWithin(path, workspace.project) ? workspace.project : parentOf(path), workspace);
}

/** The files at a place that looks like scratch, but that unsaved work was moved to. */
export function parkedFiles(path: string, workspace: Workspace): Generator<Unsaved> {
  return walk(path, "unversioned", parentOf(path), workspace);
}

function* inRepository(path: string, repository: Repository, workspace: Workspace): Generator<Unsaved> {
  const { root } = repository;
  const gitFolder = childOf(root, ".git");
  if (isWithin(gitFolder, path) && workspace.kind(gitFolder) === "folder" && repository.unpushed()?.length !== 0) {
    yield { path: gitFolder, state: "history" };
  }
  if (isWithin(path, gitFolder)) return;
  const changes = workspace.kind(path) === "file" ? repository.changesAround(path) : repository.changes();
  if (changes === undefined) {
    yield* walk(path, "unversioned", root, workspace);
    return;
  }
  const covering = changeCovering(changes, path);
  if (covering) yield* inChange({ ...covering, path }, repository, workspace, covering.path);
  else if (workspace.kind(path) === "folder") {
    for (const change of changes) if (isWithin(change.path, path)) yield* inChange(change, repository, workspace);
    for (const folder of repository.submodules()) {
      if (isWithin(folder, path) && workspace.repository(folder) !== repository) yield* unsavedFiles(folder, workspace);
    }
  }
}

/** `top` is the path that git listed, when `change` is narrowed to something inside it. */
export function* inChange(
  change: Change,
  repository: Repository,
  workspace: Workspace,
  top: string = change.path,
): Generator<Unsaved> {
  const { path, state } = change;
  if (state === "edited" || state === "staged") {
    yield { path, state, slight: /(?:\.lockb?|-lock\.(?:json|yaml)|\/go\.sum)$/.test(path) };
    return;
  }
  // A new file in a tracked folder is judged by its own name: src/build/plan.ts is not build output.
  yield* walk(path, state, state === "ignored" ? repository.root : parentOf(top), workspace);
}

const LARGEST_IN_DOUBT = 2 ** 20;

/** `base` is where names start to count. */
function* walk(start: string, state: Unsaved["state"], base: string, workspace: Workspace): Generator<Unsaved> {
  const isDisposable = (path: string): boolean => {
    const relative = below(path, base);
    return isCache(relative) || isBuildOutput(relative) || (state === "ignored" && isBuiltWhenIgnored(relative));
  };
  const waiting = [{ path: start, kind: workspace.kind(start) }];
  for (const { path, kind } of waiting) {
    if (isDisposable(path)) {
      // A name can mislead: an ignored config.js, or the log of a long experiment.
      if (kind === "file" && !isDisposable(parentOf(path)) && workspace.size(path) <= LARGEST_IN_DOUBT)
        yield { path, state, slight: true };
      continue;
    }
    if (kind === "link") yield { path, state, slight: true };
    // A name that is not UTF-8 is listed but cannot be looked up, which does not make the file empty.
    if (kind === "file" && !(state !== "unversioned" && isCompiled(path, workspace)))
      yield { path, state, slight: workspace.size(path) === 0 && workspace.kind(path) !== undefined };
    if (kind !== "folder") continue;
    workspace.checkDeadline();
    const entries = workspace.list(path);
    const repository =
      path !== base && entries.some(({ name }) => name === ".git") ? workspace.repository(path) : undefined;
    if (repository?.changes()) yield* inRepository(path, repository, workspace);
    else if (!entries.some(({ name }) => name === "CACHEDIR.TAG" || name === "pyvenv.cfg")) {
      yield { path, state, slight: true };
      for (const entry of entries) waiting.push({ path: childOf(path, entry.name), kind: entry.kind });
    }
  }
}

const LARGEST_SNIFFED = 2 ** 20;

/** A program that a compiler left in the project: it has no extension, and is large or starts as ELF and Mach-O do. */
function isCompiled(path: string, workspace: Workspace): boolean {
  if (baseName(path).includes(".")) return false;
  const content = workspace.readText(path, LARGEST_SNIFFED);
  return content === undefined ? workspace.isExecutable(path) : /^(?:.ELF|\ufffd{4})/.test(content);
}
