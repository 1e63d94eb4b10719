// When the live file is rotated, and when rotated files go.
import { linesOfFile } from "../storage/lines.ts";
import { DAY_MS } from "../storage/sweep.ts";
import type { Chain } from "./chain.ts";
import { type Archive, edgeRow, listArchives } from "./log-files.ts";
import type { AuditOptions } from "./options.ts";
import { OWN_ACTION, parseRow } from "./row.ts";

const fs = process.getBuiltinModule("node:fs");

const ROTATE_BYTES = 16 * 2 ** 20;
const MAX_TOTAL_BYTES = 2 ** 30;
export const RETENTION_DAYS = 90;
/** Files go whole, so a row outlives its retention by at most the time that one file spans. */
const ROTATE_DAYS = 7;

export interface UpkeepOptions {
  /** Rotate now, whatever the file's size and age. */
  readonly rotate?: boolean;
  readonly dryRun?: boolean;
}

export interface Upkeep {
  readonly rotated: boolean;
  readonly pruned: readonly string[];
}

const isFull = (size: number, { rotateBytes = ROTATE_BYTES }: AuditOptions): boolean =>
  rotateBytes > 0 && size >= rotateBytes;
const ageInDays = (ts: string): number => (Date.now() - Date.parse(ts)) / DAY_MS;

/** True for the first row of a day and for a full file. It reads nothing. */
export function isUpkeepDue({ head, size }: Chain, options: AuditOptions): boolean {
  return (
    size > 0 && (isFull(size, options) || Math.floor(Date.parse(head.ts) / DAY_MS) !== Math.floor(Date.now() / DAY_MS))
  );
}

function shouldRotate({ path, size }: Chain, options: AuditOptions, forced: boolean): boolean {
  const first = edgeRow(path, "first");
  if (first === undefined) return false;
  if (forced || isFull(size, options)) return true;
  return (
    options.retentionDays !== 0 && ageInDays(first.ts) >= Math.min(ROTATE_DAYS, options.retentionDays ?? RETENTION_DAYS)
  );
}

/** Projects with different presets share one log, and the laxest must not prune what the strictest wrote. */
function holdsKeptRow(path: string): boolean {
  for (const { bytes } of linesOfFile(path, "backwards")) {
    const row = bytes.includes('"keep_days":') ? parseRow(bytes) : undefined;
    if (row?.keep_days !== undefined && (row.keep_days === 0 || ageInDays(row.ts) <= row.keep_days)) return true;
  }
  return false;
}

function prune(chain: Chain, candidates: readonly Archive[], options: AuditOptions, dryRun: boolean): string[] {
  const { retentionDays = RETENTION_DAYS, maxTotalBytes = MAX_TOTAL_BYTES } = options;
  const archives = candidates.map((archive) => ({ ...archive, stats: fs.statSync(archive.path) }));
  let total = archives.reduce((sum, { stats }) => sum + stats.size, chain.size);
  const pruned: string[] = [];
  for (const { path, lastSeq, stats } of archives) {
    const last = edgeRow(path, "last");
    const newest = last?.ts ?? stats.mtime.toISOString();
    const isOld = retentionDays > 0 && ageInDays(newest) > retentionDays;
    if (!isOld && !(maxTotalBytes > 0 && total > maxTotalBytes)) break;
    if (holdsKeptRow(path)) break;
    if (!dryRun) {
      // The record comes first: a file that is gone without one was removed by someone else.
      const limit = isOld ? { retention_days: retentionDays } : { max_total_bytes: maxTotalBytes };
      chain.addOwn(OWN_ACTION.prune, "ok", {
        through_seq: lastSeq,
        through_hash: last?.entry_hash,
        through_ts: newest,
        ...limit,
      });
      chain.commit(true);
      fs.unlinkSync(path);
    }
    total -= stats.size;
    pruned.push(path);
  }
  return pruned;
}

export function keepUp(
  chain: Chain,
  options: AuditOptions,
  { rotate = false, dryRun = false }: UpkeepOptions = {},
): Upkeep {
  const rotated = shouldRotate(chain, options, rotate);
  if (rotated && !dryRun) chain.rotate();
  if (options.prune === false) return { rotated, pruned: [] };
  const wouldBeArchive = rotated && dryRun ? [{ path: chain.path, lastSeq: chain.head.seq }] : [];
  return { rotated, pruned: prune(chain, [...listArchives(chain.path), ...wouldBeArchive], options, dryRun) };
}
