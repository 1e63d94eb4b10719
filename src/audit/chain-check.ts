// Follows a chain line by line, in constant memory, and says what is wrong with the first line that does not fit.
import type { Line } from "../storage/lines.ts";
import { type AuditRow, FORMAT_VERSION, GENESIS, isSealed, OWN_ACTION, parseRow, type Receipt } from "./row.ts";
import { hasValidSignature } from "./signing.ts";

export function rowRange(first: number, last: number): string {
  return first === last ? `row ${first}` : `rows ${first} to ${last}`;
}

/** An editor's doing is still a change, but the owner should be told which. */
function editorFault(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, 3);
  if (start === "\xef\xbb\xbf") return "the file was saved again with a byte order mark";
  if (/^\xff\xfe|^\xfe\xff/.test(start)) return "the file was saved again as UTF-16";
  if (bytes.at(-1) === 0x0d) return "the file was saved again with CRLF line ends";
  return bytes.length === 0 ? "a blank line was added" : undefined;
}

export class ChainCheck {
  first: AuditRow | undefined;
  head: Receipt = GENESIS;
  rows = 0;
  checkpoints = 0;
  lastCheckpoint: AuditRow | undefined;
  /** The row which records that retention took the rows before `first`. */
  pruning: AuditRow | undefined;
  anchorsMatched = 0;
  anchoredThrough = 0;
  private readonly receipts: readonly Receipt[];
  private nextReceipt = 0;

  /** `receipts` are in order of `seq`. */
  constructor(receipts: readonly Receipt[]) {
    this.receipts = receipts;
  }

  /** Returns the fault, if there is one. It throws for a row in a format that this release does not know. */
  follow({ bytes }: Line): string | undefined {
    const row = parseRow(bytes);
    if (row === undefined) return editorFault(bytes) ?? "the line is not an audit row";
    if (!isSealed(bytes, row)) return editorFault(bytes) ?? "the row was changed: its hash does not match its content";
    if (row.v !== FORMAT_VERSION)
      throw new Error(`row ${row.seq} has format ${row.v}, so it needs a newer agent-shield`);
    // A log may start at a rotation. Whether the rows before it are accounted for is known only at the end.
    if (this.first === undefined && row.action === OWN_ACTION.rotate && row.seq > 1) {
      this.head = { seq: row.seq - 1, entry_hash: row.prev_hash, ts: row.ts };
    }
    const fault = this.linkFault(row) ?? this.anchorFault(row) ?? this.ownRowFault(row);
    if (fault) return fault;
    this.first ??= row;
    this.head = row;
    this.rows++;
    return undefined;
  }

  private linkFault({ seq, prev_hash }: AuditRow): string | undefined {
    const expected = this.head.seq + 1;
    if (seq > expected) return `${rowRange(expected, seq - 1)} should come before row ${seq}: removed or moved`;
    if (seq < expected) return `row ${seq} stands where row ${expected} should: repeated or moved`;
    return prev_hash === this.head.entry_hash
      ? undefined
      : "the row does not follow from the one before: one of them was replaced";
  }

  private anchorFault(row: AuditRow): string | undefined {
    for (
      let receipt = this.receipts[this.nextReceipt];
      receipt && receipt.seq <= row.seq;
      receipt = this.receipts[++this.nextReceipt]
    ) {
      if (receipt.seq < row.seq - 1) continue;
      if (receipt.entry_hash !== (receipt.seq === row.seq ? row.entry_hash : row.prev_hash)) {
        return `row ${receipt.seq} differs from its anchor: the chain was rewritten after row ${this.anchoredThrough}`;
      }
      this.anchorsMatched++;
      this.anchoredThrough = receipt.seq;
    }
    return undefined;
  }

  private ownRowFault(row: AuditRow): string | undefined {
    if (row.action === OWN_ACTION.missing)
      return `the file that followed row ${row.seq - 1} was removed or emptied, before ${row.ts}`;
    if (row.action === OWN_ACTION.checkpoint) {
      if (!hasValidSignature(row)) return "the checkpoint's signature does not fit the rows before it";
      this.checkpoints++;
      this.lastCheckpoint = row;
    }
    const { through_seq, through_hash } = row.details;
    if (
      row.action === OWN_ACTION.prune &&
      through_hash === this.first?.prev_hash &&
      through_seq === Number(this.first?.seq) - 1
    ) {
      this.pruning = row;
    }
    return undefined;
  }
}
