// The folder of snapshots. One exists from the moment that its file is renamed into place, after all of its content.
import { childOf } from "../common/paths.ts";
import { stateFolder } from "../common/state-folder.ts";
import { PRIVATE_FILE, unlessMissing, writeAtomically } from "../storage/files.ts";
import { linesOfFile } from "../storage/lines.ts";
import { withLock } from "../storage/lock.ts";
import { objectsFolder, onDisk } from "./objects.ts";
import { FORMAT, type Header, type Item, type Snapshot } from "./snapshot.ts";

const fs = process.getBuiltinModule("node:fs");

const SNAPSHOT_NAME = /^[\da-f]+\.jsonl$/;
const LOCK_PATIENCE_MS = 500;
/** Content that no snapshot names may belong to one that is still being taken, for this long. */
const UNCLAIMED_MS = 600_000;
const SNAPSHOTS_BETWEEN_COUNTS = 1_000;
/** Making some spare room keeps the next snapshots from having to prune again. */
const SHARE_AFTER_PRUNING = 0.8;

export const storeOf = (home: string): string => childOf(stateFolder(home), "snapshots");

const fileOf = (store: string, id: string): string => `${store}/${id}.jsonl`;
const markOf = (store: string, { id, time }: Header): string => `${store}/${id}.${Date.parse(time)}.restored`;

/** `addedBytes` is the room that its new objects took. Older snapshots make way once the store passes `mostBytes`. */
export function saveSnapshot(store: string, snapshot: Snapshot, addedBytes: number, mostBytes: number): void {
  const { items, ...header } = snapshot;
  const text = `${[header, ...items].map((line) => JSON.stringify(line)).join("\n")}\n`;
  const save = (): void => {
    if (!header.objects.every((name) => fs.existsSync(`${objectsFolder(store)}/${name}`)))
      throw new Error("its content was pruned while it was being taken");
    writeAtomically(fileOf(store, header.id), text, { durable: false });
    // A running total, never too low for long, spares each snapshot a look at all the others.
    const ledger = `${store}/usage`;
    fs.appendFileSync(ledger, `${addedBytes + onDisk(text.length)}\n`, { mode: PRIVATE_FILE });
    const amounts = fs.readFileSync(ledger, "utf8").split("\n").map(Number);
    const isWithinBounds = amounts.reduce((sum, each) => sum + each) <= mostBytes;
    if (isWithinBounds && amounts.length < SNAPSHOTS_BETWEEN_COUNTS) return;
    writeAtomically(ledger, `${prune(store, header, mostBytes * SHARE_AFTER_PRUNING)}\n`, { durable: false });
  };
  withLock(`${store}/lock`, save, { patienceMs: LOCK_PATIENCE_MS });
}

/** Keeps the newest snapshots that fit, and `latest` whatever its size. Gives the room that is still taken. */
function prune(store: string, latest: Header, mostBytes: number): number {
  const folder = objectsFolder(store);
  const stat = (path: string) => fs.statSync(path, { throwIfNoEntry: false });
  const needed = new Set<string>();
  const releasedAt = new Map<string, number>();
  let total = 0;
  for (const { id, objects, time } of [latest, ...listSnapshots(store).filter((each) => each.id !== latest.id)]) {
    const paths = [
      fileOf(store, id),
      ...new Set(objects.flatMap((name) => (needed.has(name) ? [] : `${folder}/${name}`))),
    ];
    const bytes = paths.reduce((sum, path) => sum + onDisk(stat(path)?.size ?? 0), 0);
    if (id === latest.id || total + bytes <= mostBytes) {
      total += bytes;
      for (const name of objects) needed.add(name);
    } else {
      fs.rmSync(fileOf(store, id), { force: true });
      for (const name of objects) if (!releasedAt.has(name)) releasedAt.set(name, Date.parse(time) + 1);
    }
  }
  for (const name of fs.readdirSync(folder)) {
    const stats = needed.has(name) ? undefined : stat(`${folder}/${name}`);
    if (stats === undefined) continue;
    const isIdle = stats.mtimeMs <= Math.max(releasedAt.get(name) ?? 0, Date.now() - UNCLAIMED_MS);
    if (isIdle) fs.rmSync(`${folder}/${name}`, { force: true });
    else total += onDisk(stats.size);
  }
  return total;
}

function readHeader(path: string): Header | undefined {
  try {
    const [line] = linesOfFile(path);
    const header = JSON.parse(String(line?.bytes)) as Header;
    const isWhole = path.endsWith(`/${header.id}.jsonl`) && Array.isArray(header.objects);
    return isWhole && [header.time, header.project, header.before].every((text) => typeof text === "string")
      ? header
      : undefined;
  } catch {
    // One spoilt or just pruned snapshot must not hide the others.
    return undefined;
  }
}

/** Newest first. */
export function listSnapshots(store: string): Header[] {
  return (unlessMissing(() => fs.readdirSync(store)) ?? [])
    .flatMap((name) => (SNAPSHOT_NAME.test(name) && readHeader(`${store}/${name}`)) || [])
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

export function readSnapshot(store: string, { id, v, files, stashes }: Header): Snapshot {
  if (v > FORMAT) throw new Error(`Snapshot ${id} was taken by a newer agent-shield. Upgrade to restore it.`);
  const lines = fs.readFileSync(fileOf(store, id), "utf8").trimEnd().split("\n");
  try {
    const [header, ...items] = lines.map((line): unknown => JSON.parse(line));
    const snapshot = { ...(header as Header), items: items as Item[] };
    // A file that was cut at the end of a line still parses.
    if (snapshot.items.filter(({ kind }) => kind !== "folder").length === files + stashes) return snapshot;
  } catch {
    // Reported below, like any other damage.
  }
  throw new Error(`Snapshot ${id} is damaged.`);
}

export function markRestored(store: string, header: Header): void {
  fs.writeFileSync(markOf(store, header), "", { mode: PRIVATE_FILE });
}

export function wasRestored(store: string, header: Header): boolean {
  return fs.existsSync(markOf(store, header));
}
