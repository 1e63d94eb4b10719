// Retention for the state folder. The audit log has its own, because its chain must record what is removed.
import { PRIVATE_FILE, removeUnlessInUse, TEMPORARY_NAME, unlessMissing } from "./files.ts";

const fs = process.getBuiltinModule("node:fs");

export const DAY_MS = 86_400_000;
export const SNAPSHOT_DAYS = 14;
const STAMP = "swept";
const UNATTENDED_BUDGET_MS = 50;

export interface Retention {
  /** Below the state folder. Each file or folder directly in it is kept or removed whole. */
  readonly folder: string;
  /** Without this, every entry counts. */
  readonly names?: RegExp;
  /** Since the entry last changed. For a folder, since anything directly in it did. */
  readonly days: number;
  /** Past this many, the oldest go early. */
  readonly most?: number;
}

const RETENTION: readonly Retention[] = [
  { folder: ".", names: TEMPORARY_NAME, days: 1 },
  { folder: "cache", days: 30 },
  { folder: "egress", names: /\.(?:json|tmp)$/, days: 2 },
  { folder: "snapshots", names: /\.(?:jsonl|restored|tmp)$/, days: SNAPSHOT_DAYS, most: 2_000 },
  // Content is touched whenever a snapshot uses it, so it goes after the last that does.
  { folder: "snapshots/objects", days: SNAPSHOT_DAYS + 1 },
  { folder: "sessions", days: 30 },
  { folder: "subagents", days: 30 },
  { folder: "passes", days: 1, most: 500 },
];

export interface SweepOptions {
  readonly dryRun?: boolean;
  /** The time, as `Date.now` gives it, at which to stop early. */
  readonly deadline?: number;
  readonly table?: readonly Retention[];
}

function lastChange(path: string): number {
  const changed = (entry: string): number => fs.lstatSync(entry, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const isFolder = fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
  const inside = (isFolder && unlessMissing(() => fs.readdirSync(path))) || [];
  return inside.reduce((latest, name) => Math.max(latest, changed(`${path}/${name}`)), changed(path));
}

function expiredEntries(stateFolder: string, { folder, names, days, most = Infinity }: Retention): string[] {
  const parent = process.getBuiltinModule("node:path").join(stateFolder, folder);
  // A link could lead to files that are not ours to remove.
  if (folder !== "." && fs.lstatSync(parent, { throwIfNoEntry: false })?.isSymbolicLink()) return [];
  const oldestKept = Date.now() - days * DAY_MS;
  return (unlessMissing(() => fs.readdirSync(parent)) ?? [])
    .filter((name) => names?.test(name) ?? true)
    .map((name) => ({ path: `${parent}/${name}`, changed: lastChange(`${parent}/${name}`) }))
    .sort((a, b) => b.changed - a.changed)
    .filter(({ changed }, newer) => changed < oldestKept || newer >= most)
    .map(({ path }) => path);
}

/** Removes state that has outlived its use, and returns the paths. */
export function sweepState(
  stateFolder: string,
  { dryRun, deadline = Infinity, table = RETENTION }: SweepOptions = {},
): string[] {
  const removed: string[] = [];
  for (const path of table.flatMap((retention) => expiredEntries(stateFolder, retention))) {
    if (dryRun || removeUnlessInUse(path)) removed.push(path);
    if (Date.now() > deadline) break;
  }
  return removed;
}

/** Keeps state bounded with no scheduler. It costs one `stat`, except for a short sweep once a day, and never throws. */
export function sweepStateWhenDue(stateFolder: string): void {
  const stamp = `${stateFolder}/${STAMP}`;
  try {
    const now = Date.now();
    const swept = fs.statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(now - swept) < DAY_MS) return;
    fs.writeFileSync(stamp, "", { mode: PRIVATE_FILE });
    const deadline = now + UNATTENDED_BUDGET_MS;
    const cutShort = sweepState(stateFolder, { deadline }).length > 0 && Date.now() > deadline;
    // The rest falls due in a minute.
    if (cutShort) fs.utimesSync(stamp, new Date(now), new Date(now - DAY_MS + 60_000));
  } catch {
    // Tidying must not get in a call's way. `agent-shield maintain` reports the same failure.
  }
}
