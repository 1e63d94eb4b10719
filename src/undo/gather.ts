// From a call's effects to a snapshot of what they would destroy.

import { isBuildOutput, isCache } from "../common/disposable.ts";
import { below, childOf, isWithin } from "../common/paths.ts";
import { isScratch } from "../common/places.ts";
import { stateFolder } from "../common/state-folder.ts";
import { isKnown } from "../common/unknown.ts";
import type { Effect, EffectOf } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import { type Destructive, destroyedBy, droppedStashes, repositoryHit } from "../rules/facts/destroyed.ts";
import { type Unsaved, unsavedFiles } from "../rules/facts/unsaved.ts";
import type { Draft } from "./draft.ts";
import { GitObjects, type Stash } from "./git.ts";

const MOST_FILES = 20_000;
const NOT_FILES = /^\/(?:proc|sys|dev(?!\/shm))\//;
/** Of a snapshot's time, this much is kept for copying what has been found. */
const COPYING_MS = 1_000;
/** Larger files are copied last and by size, so that one of them cannot crowd out many small ones. */
const LARGE_BYTES = 2 ** 20;
const EMPTY_FOLDER_SEARCH_MS = 200;

export class Gathering {
  private readonly draft: Draft;
  private readonly workspace: Workspace;
  private readonly timeLeft: () => number;
  private readonly state: string;
  private readonly paths = new Set<string>();
  /** By repository: files whose staged content goes too, and may differ from what is on disk. */
  private readonly staged = new Map<string, Set<string>>();
  private isFull = false;
  private searchEnds: number | undefined;

  constructor(draft: Draft, workspace: Workspace, timeLeft: () => number) {
    this.draft = draft;
    this.workspace = workspace;
    this.timeLeft = timeLeft;
    this.state = stateFolder(workspace.home);
  }

  /** `losses` are those of `effects` that destroy something. */
  take(losses: readonly Destructive[], effects: readonly Effect[]): void {
    const { draft, workspace } = this;
    for (const effect of losses) draft.attempt(() => this.findLost(effect));
    for (const effect of effects) if (effect.kind === "move") draft.attempt(() => this.findMoved(effect));
    // With no room left, a search to the end of a huge folder would only use up the time for copying.
    for (const effect of effects) if (!this.isFull) draft.attempt(() => this.findSlight(effect));
    const weight = (path: string): number => Math.max(LARGE_BYTES, workspace.size(path));
    const paths = [...this.paths].sort((a, b) => weight(a) - weight(b));
    const copy = (path: string): void => draft.attempt(() => draft.addPath(path));
    paths.filter((path) => weight(path) === LARGE_BYTES).forEach(copy);
    for (const [root, files] of this.staged) draft.attempt(() => this.git(root).copyStaged(files, draft));
    draft.attempt(() => this.copyStashes(losses, effects));
    paths.forEach(copy);
  }

  private findLost(effect: Destructive): void {
    const { workspace } = this;
    try {
      for (const file of destroyedBy(effect, workspace)) {
        this.note(file);
        if (effect.kind === "discard") this.noteStaged(file, effect);
      }
    } catch (error) {
      if (effect.kind !== "write") throw error;
      // Git did not say in time whether it holds this file, and one copy too many does no harm.
      this.paths.add(effect.movedFrom ?? effect.path);
    }
  }

  /** Putting back a file that another was moved onto would otherwise leave the moved one nowhere. */
  private findMoved({ path, to, host }: EffectOf<"move">): void {
    if (host !== undefined) return;
    const isFolder = this.workspace.kind(path) === "folder";
    if (this.paths.has(to) || (isFolder && [...this.paths].some((each) => isWithin(each, to))))
      for (const file of unsavedFiles(path, this.workspace)) this.note(file);
  }

  /** What is not worth a snapshot of its own comes along with the rest, such as a link that `rm notes/*` names. */
  private findSlight(effect: Effect): void {
    if (effect.host !== undefined || effect.ifEmpty !== undefined) return;
    if (effect.kind === "discard" && effect.lost.what === "untracked" && effect.lost.folders)
      for (const path of effect.lost.paths) this.findEmptyFolders(path);
    if (effect.kind !== "delete" || effect.contentsOnly || !isKnown(effect.path)) return;
    for (const { path, slight } of destroyedBy(effect, this.workspace)) if (slight) this.add(path);
    if (effect.recursive) this.findEmptyFolders(effect.movedFrom ?? effect.path);
  }

  /** Git says nothing of these. They hold no work, so a large tree is not searched to its end. */
  private findEmptyFolders(top: string): void {
    const { workspace } = this;
    const root = workspace.kind(top) === "folder" ? workspace.repository(top)?.root : undefined;
    if (root === undefined || isScratch(top, {}, workspace)) return;
    this.searchEnds ??= Date.now() + EMPTY_FOLDER_SEARCH_MS;
    const waiting = [top];
    for (const folder of waiting) {
      const relative = below(folder, root);
      if (folder.endsWith("/.git") || isCache(relative) || isBuildOutput(relative)) continue;
      const entries = workspace.list(folder);
      if (entries.length === 0) this.add(folder);
      if (Date.now() > this.searchEnds) return;
      for (const { name, kind } of entries) if (kind === "folder") waiting.push(childOf(folder, name));
    }
  }

  private note({ path, state }: Unsaved): void {
    this.add(path);
    if (state !== "history" || this.workspace.kind(path) !== "folder") return;
    for (const { name } of this.workspace.list(path)) this.note({ path: childOf(path, name), state });
  }

  private noteStaged({ path, state }: Unsaved, effect: EffectOf<"discard">): void {
    const { lost } = effect;
    const isOnDisk = state === "staged" && this.workspace.kind(path) !== undefined;
    if ((state !== "edited" && state !== "staged") || isOnDisk || (lost.what === "edits" && lost.keepsStaged)) return;
    const root = this.workspace.repository(path)?.root;
    if (root !== undefined) this.staged.set(root, (this.staged.get(root) ?? new Set<string>()).add(path));
  }

  private copyStashes(losses: readonly Destructive[], effects: readonly Effect[]): void {
    // Each change to the list renumbers it, so after a second one any stash may be meant.
    const isRenumbered = effects.filter(changesStashList).length > 1;
    const lists = new Map<string, readonly Stash[]>();
    const copied = new Set<Stash>();
    for (const effect of losses) {
      if (effect.kind !== "discard" || effect.lost.what !== "stashes") continue;
      const root = repositoryHit(effect, this.workspace)?.root;
      if (root === undefined) continue;
      const git = this.git(root);
      const all = lists.get(root) ?? git.stashes();
      lists.set(root, all);
      if (all.length === 0) throw new Error("git could not list the stashes");
      // Oldest first, which is the order to put them back in.
      for (const stash of (isRenumbered ? all : droppedStashes(effect.lost, all)).toReversed()) {
        if (!copied.has(stash)) this.draft.attempt(() => git.copyStash(stash, this.draft));
        copied.add(stash);
      }
    }
  }

  private add(path: string): void {
    if (this.paths.has(path)) return;
    if (this.paths.size >= MOST_FILES) this.giveUp(`for a snapshot (over ${MOST_FILES.toLocaleString("en")} files)`);
    if (this.paths.size > 0 && this.timeLeft() < COPYING_MS) this.giveUp("to list in time");
    if (!isWithin(path, this.state) && !NOT_FILES.test(path)) this.paths.add(path);
  }

  private giveUp(why: string): never {
    this.isFull = true;
    throw new Error(`it is too large ${why}`);
  }

  private git(root: string): GitObjects {
    return new GitObjects(root, this.workspace, this.timeLeft);
  }
}

function changesStashList(effect: Effect): boolean {
  if (effect.kind !== "run" || effect.program !== "git") return false;
  const at = effect.args.indexOf("stash");
  return at >= 0 && !/^(?:list|show|apply)$/.test(effect.args[at + 1] ?? "");
}
