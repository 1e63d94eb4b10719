// What restoring a snapshot would do to the disk as it is now. Nothing is changed here.
import { errorMessage } from "../common/errors.ts";
import { below, childOf, isWithin, lineage, parentOf } from "../common/paths.ts";
import type { Workspace } from "../model/workspace.ts";
import { roleOf } from "../rules/facts/protected-paths.ts";
import { chunksOf } from "./draft.ts";
import { GitObjects } from "./git.ts";
import { CHUNK_BYTES, ObjectReader } from "./objects.ts";
import { type Content, type Item, lengthOf, type Snapshot, type StashItem } from "./snapshot.ts";

const fs = process.getBuiltinModule("node:fs");

const GIT_MS = 120_000;

export interface Step {
  /** With the path that it goes to. */
  readonly item: Item;
  readonly action: "create" | "replace" | "unchanged" | "skip";
  /** Why it is skipped, or is not going back where it was. */
  readonly note?: string;
}

export interface RestoreOptions {
  readonly store: string;
  readonly workspace: Workspace;
  /** A folder to put everything under, in place of where it was. */
  readonly to?: string;
  /** No person has seen the preview, so the guard's and the harnesses' own settings are left alone. */
  readonly unattended?: boolean;
}

export const gitAt = (root: string, workspace: Workspace): GitObjects => new GitObjects(root, workspace, () => GIT_MS);

/** A snapshot's paths had no link in them. One that is there now could lead anywhere. */
export function obstacleAbove(path: string, cleared: Set<string> = new Set()): string | undefined {
  for (const folder of lineage(parentOf(path)).reverse()) {
    if (cleared.has(folder)) continue;
    const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (stats === undefined) return;
    if (!stats.isDirectory()) return `${folder} is now a ${stats.isSymbolicLink() ? "link" : "file"}`;
    cleared.add(folder);
  }
  return;
}

export function planRestore(snapshot: Snapshot, options: RestoreOptions): Step[] {
  const planner = new Planner(snapshot, options);
  return snapshot.items.flatMap((item) => planner.plan(item) ?? []);
}

class Planner {
  private readonly project: string;
  private readonly options: RestoreOptions;
  private readonly objects: ObjectReader;
  private readonly cleared = new Set<string>();
  private readonly chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

  constructor({ project, objects }: Snapshot, options: RestoreOptions) {
    this.project = project;
    this.options = options;
    this.objects = new ObjectReader(options.store, objects);
  }

  plan(item: Item): Step | undefined {
    if (item.kind === "stash") return this.planStash(item);
    if (item.kind === "staged")
      return this.planEntry({ ...item, path: `${item.path}.staged` }, "what was staged; the index is left alone");
    const isAboveProject = item.kind === "folder" && isWithin(this.project, item.path);
    return isAboveProject && this.options.to !== undefined ? undefined : this.planEntry(item);
  }

  private planStash(item: StashItem): Step {
    const git = gitAt(item.path, this.options.workspace);
    if (this.options.to === undefined && obstacleAbove(childOf(item.path, ".git")) === undefined && git.canHold(item))
      return { item, action: git.stashes().some(({ commit }) => commit === item.commit) ? "unchanged" : "create" };
    const path = childOf(item.path, `stash-${item.commit.slice(0, 8)}.patch`);
    return this.planEntry(
      { kind: "file", path, mode: 0o600, content: item.patch },
      "a stash, as a patch for git apply",
    );
  }

  private planEntry(kept: Exclude<Item, StashItem>, note?: string): Step {
    const item = { ...kept, path: this.placeOf(kept.path) };
    const skip = (why: string): Step => ({ item, action: "skip", note: why });
    try {
      const obstacle = obstacleAbove(item.path, this.cleared);
      if (obstacle !== undefined) return skip(obstacle);
      const action = this.compare(item);
      const objection = action === "unchanged" ? undefined : this.objectionTo(item.path);
      return objection === undefined ? { item, action, note } : skip(objection);
    } catch (error) {
      return skip(errorMessage(error));
    }
  }

  private compare(item: Exclude<Item, StashItem>): Step["action"] {
    const stats = fs.lstatSync(item.path, { throwIfNoEntry: false });
    if (stats === undefined) return "create";
    if (item.kind === "folder") {
      if (stats.isDirectory()) return "unchanged";
      throw new Error(`it is now a ${stats.isSymbolicLink() ? "link" : "file"}`);
    }
    if (!stats.isFile() && !stats.isSymbolicLink())
      throw new Error(`it is now a ${stats.isDirectory() ? "folder" : "special file"}`);
    const isSame =
      item.kind === "link"
        ? stats.isSymbolicLink() && fs.readlinkSync(item.path) === item.target
        : stats.isFile() && (stats.mode & 0o7777) === item.mode && this.holds(item.path, stats.size, item.content);
    return isSame ? "unchanged" : "replace";
  }

  private holds(path: string, size: number, content: Content): boolean {
    if (size !== lengthOf(content)) return false;
    const kept = this.objects.read(content);
    for (const bytes of chunksOf(path, size, this.chunk)) if (!kept.next().value?.equals(bytes)) return false;
    return true;
  }

  private objectionTo(path: string): string | undefined {
    const { workspace, unattended } = this.options;
    const gitFolder = /^.*?\/\.git(?=\/)/.exec(path)?.[0];
    if (gitFolder !== undefined && fs.existsSync(`${gitFolder}/HEAD`)) return "another repository is there now";
    if (unattended && roleOf({ kind: "write", mode: "replace", path, origins: [] }, workspace) === "guard")
      return "it controls the guard, so it is restored only in a terminal, without --yes";
    return;
  }

  private placeOf(path: string): string {
    const { to } = this.options;
    if (to === undefined) return path;
    return childOf(to, isWithin(path, this.project) ? below(path, this.project) : path.replace(/^\/|:(?=\/)/, ""));
  }
}
