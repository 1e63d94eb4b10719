// Checks a whole log: its files, its chain, and what its signatures and anchors vouch for. It writes nothing.
import { errorMessage } from "../common/errors.ts";
import { followLinks } from "../storage/files.ts";
import { linesOfFile } from "../storage/lines.ts";
import { type Anchors, readAnchors } from "./anchors.ts";
import { ChainCheck, rowRange } from "./chain-check.ts";
import { isArchivePath, listArchives, liveFile } from "./log-files.ts";
import { isTornRow, OWN_ACTION, parseRow } from "./row.ts";
import { descendsFrom, loadPublicKey } from "./signing.ts";

const ATTEMPTS = 5;

export interface VerifyOptions {
  /** A PEM file, or the key as `keygen` prints it. Without it, signatures are checked only against the log's own word. */
  readonly publicKey?: string;
  /** A file of receipts. */
  readonly anchors?: string;
}

export interface Fault {
  readonly file: string;
  /** Counted from 1. Null when the fault is in no one line. */
  readonly line: number | null;
  readonly reason: string;
}

/** After a fault, the counts are of what came before it. */
export interface Verification {
  readonly ok: boolean;
  readonly status: "intact" | "tampered" | "unreadable";
  readonly fault: Fault | null;
  readonly files: number;
  readonly rows: number;
  readonly lastSeq: number;
  readonly checkpoints: number;
  /** The key of the last checkpoint. */
  readonly publicKey: string | null;
  readonly unsignedTail: number;
  readonly anchors: number;
  /** Rows that could be cut off the end unnoticed. */
  readonly unanchoredTail: number;
  readonly notes: readonly string[];
}

interface Listing {
  readonly archives: readonly string[];
  readonly live: string | undefined;
  /** One rotated file, which says nothing of the rows around it. */
  readonly isPart: boolean;
}

function listFiles(path: string): Listing {
  if (isArchivePath(path)) return { archives: [], live: path, isPart: true };
  return { archives: listArchives(path).map((archive) => archive.path), live: liveFile(path), isPart: false };
}

function followFile(file: string, isLive: boolean, check: ChainCheck, notes: string[]): Fault | undefined {
  let line = 0;
  for (const each of linesOfFile(file)) {
    line++;
    if (isLive && !each.ended && !parseRow(each.bytes) && isTornRow(each.bytes, check.head)) {
      notes.push("The last row is unfinished. The next writer drops it and records that.");
      return line === 1 && check.rows > 0 ? { file, line, reason: "the file was cut short" } : undefined;
    }
    const reason = check.follow(each) ?? (each.ended || isLive ? undefined : "the line has lost its end");
    if (reason) return { file, line, reason };
  }
  return line === 0 && (!isLive || check.rows > 0) ? { file, line: null, reason: "the file was emptied" } : undefined;
}

function startFault({ first, pruning }: ChainCheck, notes: string[]): string | undefined {
  if (first?.action !== OWN_ACTION.rotate) return undefined;
  if (pruning === undefined)
    return `a rotated file is gone, and retention did not take it: it ended with row ${first.seq - 1}`;
  const { retention_days, max_total_bytes, through_ts } = pruning.details;
  const limit = retention_days ? `${retention_days} days` : `${max_total_bytes} bytes`;
  notes.push(`Retention (${limit}) took ${rowRange(1, first.seq - 1)}, up to ${through_ts}.`);
  return undefined;
}

function signerFault({ lastCheckpoint, head, rows }: ChainCheck, trusted: string): string | undefined {
  if (lastCheckpoint === undefined)
    return rows === 0 ? "the log is empty, so the key has signed nothing" : "no row is signed";
  // The last signature covers every row before it, whoever signed those.
  if (!descendsFrom(lastCheckpoint, trusted)) {
    return `row ${lastCheckpoint.seq} is signed by ${lastCheckpoint.details.public_key}, which is neither the given key nor a successor to it`;
  }
  const every = Number(lastCheckpoint.details.every_rows);
  const isOverdue = every > 0 && head.seq - lastCheckpoint.seq > 2 * every;
  return isOverdue
    ? `signing stops after row ${lastCheckpoint.seq}, though a checkpoint is due every ${every} rows`
    : undefined;
}

function findFault(
  path: string,
  listing: Listing,
  check: ChainCheck,
  evidence: Evidence,
  notes: string[],
): Fault | undefined {
  const { archives, live, isPart } = listing;
  if (live === undefined && archives.length === 0) throw new Error("there is no such file");
  for (const file of live === undefined ? archives : [...archives, live]) {
    const fault = followFile(file, file === live && !isPart, check, notes);
    if (fault) return fault;
  }
  const lastAnchored = evidence.receipts.at(-1)?.seq ?? 0;
  const { seq } = check.head;
  if (isPart) notes.push("This is one rotated file. Verify the live log to check the whole chain.");
  const reason =
    (live === undefined && `the file that followed row ${seq} is gone`) ||
    (!isPart && startFault(check, notes)) ||
    (!isPart &&
      lastAnchored > seq &&
      `the log was cut after row ${seq}: an anchor shows that it reached row ${lastAnchored}`) ||
    (evidence.trustedKey && signerFault(check, evidence.trustedKey));
  return reason ? { file: path, line: null, reason } : undefined;
}

interface Evidence extends Anchors {
  readonly trustedKey: string | undefined;
}

function report(
  status: Verification["status"],
  fault: Fault | undefined,
  check: ChainCheck,
  files: number,
  notes: string[],
): Verification {
  const { rows, head, checkpoints, lastCheckpoint, anchorsMatched, anchoredThrough } = check;
  return {
    ok: status === "intact",
    status,
    fault: fault ?? null,
    files,
    rows,
    lastSeq: head.seq,
    checkpoints,
    publicKey: lastCheckpoint ? String(lastCheckpoint.details.public_key) : null,
    unsignedTail: Math.min(rows, head.seq - (lastCheckpoint?.seq ?? 0)),
    anchors: anchorsMatched,
    unanchoredTail: Math.min(rows, head.seq - anchoredThrough),
    notes,
  };
}

const unreadable = (file: string, error: unknown): Verification =>
  report("unreadable", { file, line: null, reason: errorMessage(error) }, new ChainCheck([]), 0, []);

function verifyListing(path: string, listing: Listing, evidence: Evidence): Verification {
  const check = new ChainCheck(evidence.receipts);
  const notes =
    evidence.unreadableLines > 0 ? [`Lines in the anchors that are not receipts: ${evidence.unreadableLines}.`] : [];
  try {
    const fault = findFault(path, listing, check, evidence, notes);
    return report(fault ? "tampered" : "intact", fault, check, listing.archives.length + (listing.live ? 1 : 0), notes);
  } catch (error) {
    return unreadable(path, error);
  }
}

/** Streams the log at `logPath` with its rotated files, and stops at the first fault. It never throws. */
export function verifyLog(logPath: string, { publicKey, anchors }: VerifyOptions = {}): Verification {
  try {
    const path = followLinks(logPath);
    // Anchors are read first, so that none can be of a row newer than those read.
    const evidence = {
      ...(anchors === undefined ? { receipts: [], unreadableLines: 0 } : readAnchors(anchors)),
      trustedKey: publicKey === undefined ? undefined : loadPublicKey(publicKey),
    };
    for (let attempt = 1; ; attempt++) {
      const listing = listFiles(path);
      const result = verifyListing(path, listing, evidence);
      // A rotation or a pruning in mid-read looks like a lost file.
      if (result.ok || attempt === ATTEMPTS || JSON.stringify(listFiles(path)) === JSON.stringify(listing))
        return result;
    }
  } catch (error) {
    return unreadable(logPath, error);
  }
}
