// Puts a snapshot back, after taking one of whatever that would replace.
import { errorMessage } from "../common/errors.ts";
import { parentOf } from "../common/paths.ts";
import { PRIVATE_FILE, randomName } from "../storage/files.ts";
import { Draft, NO_BOUNDS } from "./draft.ts";
import { ObjectReader } from "./objects.ts";
import { gitAt, obstacleAbove, planRestore, type RestoreOptions, type Step } from "./plan.ts";
import type { FileItem, Item, Snapshot } from "./snapshot.ts";
import { markRestored } from "./store.ts";

const fs = process.getBuiltinModule("node:fs");

export interface Restoration {
  /** A step that failed has become a skip. */
  readonly steps: readonly Step[];
  /** The snapshot of what was replaced. */
  readonly replaced?: string;
}

export const isChange = ({ action }: Step): boolean => action === "create" || action === "replace";

function keepNewerWork(steps: readonly Step[], { id, project }: Snapshot, store: string): string | undefined {
  const replaced = steps.filter(({ action }) => action === "replace");
  if (replaced.length === 0) return;
  try {
    // With no bounds nothing is pruned, so the snapshot that is being restored stays.
    const draft = new Draft(store, NO_BOUNDS);
    for (const { item } of replaced) draft.addPath(item.path);
    return draft.save({ project, before: `agent-shield undo ${id}` })?.id;
  } catch (error) {
    const advice = "Add --to FOLDER to restore somewhere else.";
    throw new Error(`Nothing was restored, because newer work could not be kept: ${errorMessage(error)}. ${advice}`);
  }
}

function writeFile(path: string, { content, mode }: FileItem, objects: ObjectReader): void {
  const file = fs.openSync(path, "wx", PRIVATE_FILE);
  try {
    for (const bytes of objects.read(content)) fs.writeFileSync(file, bytes);
    fs.fchmodSync(file, mode);
  } finally {
    fs.closeSync(file);
  }
}

function put(item: Item, objects: ObjectReader, { workspace }: RestoreOptions): void {
  if (item.kind === "stash") {
    gitAt(item.path, workspace).restoreStash(item, Buffer.concat([...objects.read(item.content)]));
    return;
  }
  const obstacle = obstacleAbove(item.path);
  if (obstacle !== undefined) throw new Error(obstacle);
  fs.mkdirSync(parentOf(item.path), { recursive: true });
  if (item.kind === "folder") {
    // It must stay writable until it has been filled.
    fs.mkdirSync(item.path, { recursive: true, mode: item.mode | 0o700 });
    return;
  }
  // A rename replaces a link instead of following it, and never leaves half a file.
  const temporary = `${parentOf(item.path)}/.agent-shield-${randomName()}.tmp`;
  try {
    if (item.kind === "link") fs.symlinkSync(item.target, temporary);
    else writeFile(temporary, item, objects);
    fs.renameSync(temporary, item.path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** The plan is made afresh, as the disk may have changed while a person read the preview. */
export function restore(snapshot: Snapshot, options: RestoreOptions): Restoration {
  const planned = planRestore(snapshot, options);
  const replaced = keepNewerWork(planned, snapshot, options.store);
  const objects = new ObjectReader(options.store, snapshot.objects);
  const attempt = (step: Step, act: (item: Item) => void): Step => {
    try {
      if (isChange(step)) act(step.item);
      return step;
    } catch (error) {
      return { item: step.item, action: "skip", note: errorMessage(error) };
    }
  };
  // A .git folder counts as a repository once it has a HEAD, so an interrupted restore can be run again.
  const isHead = ({ item }: Step): number => Number(item.path.endsWith("/.git/HEAD"));
  const steps = planned
    .toSorted((a, b) => isHead(a) - isHead(b))
    .map((step) => attempt(step, (item) => put(item, objects, options)))
    .reverse()
    .map((step) => attempt(step, (item) => item.kind === "folder" && fs.chmodSync(item.path, item.mode)))
    .reverse();
  try {
    if (options.to === undefined) markRestored(options.store, snapshot);
  } catch {
    // The mark only guides the next choice of snapshot, and the work is back.
  }
  return { steps, replaced };
}
