// The end of the chain on disk. Everything here runs under the log's lock, and may be killed between any two steps.
import { PRIVATE_FILE, unlessMissing } from "../storage/files.ts";
import { type Line, linesBackwards } from "../storage/lines.ts";
import { sha256 } from "../storage/sha256.ts";
import { archivePath, edgeRow, listArchives, successorPath } from "./log-files.ts";
import {
  type AuditDetails,
  type AuditRow,
  GENESIS,
  isTornRow,
  OWN_ACTION,
  parseRow,
  type Receipt,
  type RowBody,
  sealRow,
} from "./row.ts";

const fs = process.getBuiltinModule("node:fs");

/** Makes the body of a row that the log writes about itself. */
export type OwnRow = (action: string, outcome: string, details: AuditDetails) => RowBody;

function openLive(path: string): number {
  const existing = unlessMissing(() => fs.openSync(path, fs.constants.O_RDWR | fs.constants.O_APPEND));
  if (existing !== undefined) return existing;
  unlessMissing(() => fs.renameSync(successorPath(path), path));
  return fs.openSync(path, "a+", PRIVATE_FILE);
}

export class Chain {
  readonly path: string;
  /** The last row, counting those that wait for `commit`. */
  head: Receipt & { readonly action?: string } = GENESIS;
  size = 0;
  private readonly ownRow: OwnRow;
  private file: number | undefined;
  private waiting = "";

  constructor(path: string, ownRow: OwnRow) {
    this.path = path;
    this.ownRow = ownRow;
  }

  /** Finds the last row, and returns it. A row that a dead writer left unfinished is dropped, and that is recorded. */
  open(): Receipt {
    this.close();
    this.file = openLive(this.path);
    const stats = fs.fstatSync(this.file);
    if (stats.mode & 0o007 && stats.uid === process.getuid?.()) fs.fchmodSync(this.file, PRIVATE_FILE);
    this.size = stats.size;
    this.waiting = "";

    let lastRow: AuditRow | undefined;
    let unended: Line | undefined;
    for (const line of linesBackwards(this.file, this.size)) {
      if (!line.ended) unended ??= line;
      lastRow = parseRow(line.bytes);
      if (lastRow) break;
    }
    const archive = lastRow ? undefined : listArchives(this.path).at(-1);
    const found =
      lastRow ?? (archive && (edgeRow(archive.path, "last") ?? { ...GENESIS, seq: archive.lastSeq })) ?? GENESIS;
    this.head = found;

    if (unended && unended.offset + unended.bytes.length === this.size) this.finishLine(unended);
    if (archive) this.addOwn(OWN_ACTION.missing, "error", { after_seq: found.seq });
    return found;
  }

  private finishLine({ bytes, offset }: Line): void {
    if (parseRow(bytes) || !isTornRow(bytes, this.head)) {
      // Anything but a torn row is evidence, and stays.
      this.waiting = "\n";
      return;
    }
    fs.truncateSync(this.path, offset);
    this.size = offset;
    this.addOwn(OWN_ACTION.recover, "ok", { dropped_bytes: bytes.length, dropped_sha256: sha256(bytes) });
  }

  add(body: RowBody): AuditRow {
    const { row, line } = sealRow(body, this.head);
    this.waiting += line;
    this.head = row;
    return row;
  }

  addOwn(action: string, outcome: string, details: AuditDetails): void {
    this.add(this.ownRow(action, outcome, details));
  }

  get hasWaitingRows(): boolean {
    return this.waiting !== "";
  }

  /** Writes the waiting rows, all or none. After a failure, `open` again. */
  commit(durable: boolean): void {
    if (this.file === undefined) return;
    const bytes = Buffer.from(this.waiting);
    this.waiting = "";
    try {
      for (let written = 0; written < bytes.length;) written += fs.writeSync(this.file, bytes, written);
      if (durable) fs.fdatasyncSync(this.file);
    } catch (error) {
      if (fs.fstatSync(this.file).size > this.size) fs.truncateSync(this.path, this.size);
      throw error;
    }
    this.size += bytes.length;
  }

  /** The new file is whole before the old one moves, so a log with rotated files and no live one has lost a file. */
  rotate(): void {
    this.commit(true);
    const archive = archivePath(this.path, this.head.seq);
    if (fs.existsSync(archive)) throw new Error(`${archive} is in the way`);
    const { line } = sealRow(this.ownRow(OWN_ACTION.rotate, "ok", { after_seq: this.head.seq }), this.head);
    const successor = successorPath(this.path);
    try {
      fs.writeFileSync(successor, line, { mode: fs.statSync(this.path).mode & 0o777, flush: true });
      this.close();
      fs.renameSync(this.path, archive);
    } catch (error) {
      fs.rmSync(successor, { force: true });
      throw error;
    }
    this.open();
  }

  close(): void {
    if (this.file !== undefined) fs.closeSync(this.file);
    this.file = undefined;
  }
}
