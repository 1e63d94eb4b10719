// The files that make up one log, and reading rows back from them.
import { followLinks, unlessMissing } from "../storage/files.ts";
import { linesOfFile } from "../storage/lines.ts";
import { type AuditRow, parseRow } from "./row.ts";

const fs = process.getBuiltinModule("node:fs");
const { basename, dirname } = process.getBuiltinModule("node:path");

const SEQ_DIGITS = 12;
const ARCHIVE_SUFFIX = /\.(\d{12})$/;

export interface Archive {
  readonly path: string;
  readonly lastSeq: number;
}

export const archivePath = (path: string, lastSeq: number): string =>
  `${path}.${String(lastSeq).padStart(SEQ_DIGITS, "0")}`;
export const isArchivePath = (path: string): boolean => ARCHIVE_SUFFIX.test(path);

/** Where a rotation prepares the new file. It is the live file only between the rotation's two renames. */
export const successorPath = (path: string): string => `${path}.next`;

/** The rotated files, oldest first. */
export function listArchives(path: string): Archive[] {
  const name = basename(path);
  return (unlessMissing(() => fs.readdirSync(dirname(path))) ?? [])
    .filter((entry) => isArchivePath(entry) && entry.replace(ARCHIVE_SUFFIX, "") === name)
    .sort()
    .map((entry) => ({ path: path + entry.slice(name.length), lastSeq: Number(entry.slice(-SEQ_DIGITS)) }));
}

/** The file that rows are being added to, if there is one. */
export function liveFile(path: string): string | undefined {
  return [path, successorPath(path), path].find((candidate) => fs.statSync(candidate, { throwIfNoEntry: false }));
}

/** Told of a line that is not a row, by its first byte. A last line that is still being written is no damage. */
export type OnDamage = (file: string, offset: number) => void;

function isDamage(line: string, ended: boolean): boolean {
  const isUnfinished = !ended && '{"v":'.startsWith(line.slice(0, 5)) && !line.includes("\r");
  return !isUnfinished && line.trim() !== "";
}

function* rowsOfFile(path: string, direction: "forwards" | "backwards", onDamage?: OnDamage): Generator<AuditRow> {
  const lines = linesOfFile(path, direction);
  try {
    for (let next = unlessMissing(() => lines.next()); next && !next.done; next = lines.next()) {
      const { bytes, offset, ended } = next.value;
      const row = parseRow(bytes);
      if (row) yield row;
      else if (onDamage && isDamage(bytes.toString(), ended)) onDamage(path, offset);
    }
  } finally {
    lines.return(undefined);
  }
}

export function edgeRow(path: string, edge: "first" | "last"): AuditRow | undefined {
  const [row] = rowsOfFile(path, edge === "first" ? "forwards" : "backwards");
  return row;
}

/**
 * Streams every row, oldest first, across rotated files and while others write. It checks no hash and skips lines
 * that are not rows: `verifyLog` reports those. Text in a row is the agent's, so show it through `displayText`.
 */
export function* readRows(logPath: string, onDamage?: OnDamage): Generator<AuditRow> {
  const path = followLinks(logPath);
  for (let through = 0; ;) {
    // The live file is opened before the listing, so that a rotation in between cannot hide it.
    const live = rowsOfFile(liveFile(path) ?? path, "forwards", onDamage);
    try {
      const first = live.next();
      const archives = listArchives(path).filter(({ lastSeq }) => lastSeq > through);
      for (const archive of archives) {
        yield* rowsOfFile(archive.path, "forwards", onDamage);
        through = archive.lastSeq;
      }
      if (archives.length > 0) continue;
      if (!first.done) yield first.value;
      return yield* live;
    } finally {
      live.return(undefined);
    }
  }
}

/** As `readRows`, from the end. The cost is that of the rows taken, so it suits "the last 20" and polling for new ones. */
export function* readRowsNewestFirst(logPath: string, onDamage?: OnDamage): Generator<AuditRow> {
  const path = followLinks(logPath);
  let oldestLive = Infinity;
  for (const row of rowsOfFile(liveFile(path) ?? path, "backwards", onDamage)) {
    oldestLive = row.seq;
    yield row;
  }
  for (const archive of listArchives(path).reverse()) {
    if (archive.lastSeq < oldestLive) yield* rowsOfFile(archive.path, "backwards", onDamage);
  }
}
