import type { Receipt } from "./row.ts";

/** Something falls due after this many rows or minutes, whichever is first. 0 turns a trigger off. */
export interface Cadence {
  readonly everyRows?: number;
  readonly everyMinutes?: number;
}

/** Where receipts go: give at least one. By default they go every 100 rows or 15 minutes. */
export interface AnchorOptions extends Cadence {
  /** A file to append them to, best on a volume that the agent cannot rewrite. */
  readonly path?: string;
  /** A program and its arguments. It gets one receipt on stdin, and two seconds to exit with 0. */
  readonly command?: readonly string[];
  /** A throw, or a promise that rejects, counts as a failure. */
  readonly shipper?: (receipt: Receipt) => unknown;
}

export interface AuditOptions {
  readonly path: string;
  /** Flush each row to disk, and throw `AuditError` if it cannot be written. Otherwise a failure is a warning. */
  readonly failClosed?: boolean;
  /** Write the rows of one turn of the event loop together, at its end. `append` then returns nothing. A fail-closed log never waits. */
  readonly batched?: boolean;
  /** Which rows have the two content hashes. Defaults to `writes`; `every-row` gives the others nulls. */
  readonly contentHashes?: "writes" | "every-row" | "off";
  /** The path of an Ed25519 key from `agent-shield audit keygen`. Turns checkpoints on. */
  readonly signingKey?: string;
  /** Defaults to every 1,000 rows or 15 minutes. */
  readonly checkpoints?: Cadence;
  readonly anchor?: AnchorOptions;
  /** The size at which the file is rotated. Defaults to 16 MiB. */
  readonly rotateBytes?: number;
  /** Defaults to 90. 0 keeps rows for ever. A fail-closed log notes it in each row, and other writers then honour it. */
  readonly retentionDays?: number;
  /** Past this size in all, the oldest rotated files go early. 0 is no limit. Defaults to 1 GiB. */
  readonly maxTotalBytes?: number;
  /** False removes no file, whatever the two limits above say. */
  readonly prune?: boolean;
  /** Defaults to `agent`. */
  readonly actor?: string;
  /** Defaults to `unknown`. */
  readonly role?: string;
  /** For entries that name none. */
  readonly session?: string;
  /** Defaults to the host name. */
  readonly machine?: string;
  /** Defaults to a line on stderr. */
  readonly onWarning?: (message: string) => void;
}

/** The log cannot be written or read, or its options make no sense. */
export class AuditError extends Error {
  override readonly name = "AuditError";
}

export function checkOptions({
  path,
  anchor,
  checkpoints,
  rotateBytes,
  retentionDays,
  maxTotalBytes,
}: AuditOptions): void {
  if (!path) throw new AuditError("The audit log needs a path.");
  const amounts = {
    rotateBytes,
    retentionDays,
    maxTotalBytes,
    "anchor.everyRows": anchor?.everyRows,
    "anchor.everyMinutes": anchor?.everyMinutes,
    "checkpoints.everyRows": checkpoints?.everyRows,
    "checkpoints.everyMinutes": checkpoints?.everyMinutes,
  };
  for (const [name, amount] of Object.entries(amounts)) {
    if (amount !== undefined && !(amount >= 0))
      throw new AuditError(`The audit option ${name} must be 0 or more, not ${amount}.`);
  }
  if (anchor && !anchor.path && !anchor.command?.length && !anchor.shipper) {
    throw new AuditError("Audit anchors need a path, a command or a shipper.");
  }
  if ([anchor, checkpoints].some((cadence) => cadence?.everyRows === 0 && cadence.everyMinutes === 0)) {
    throw new AuditError("Audit anchors and checkpoints need a number of rows or of minutes, but both are 0.");
  }
}

/** Rows and time are cut into fixed periods, so that the last row alone says whether one has ended. */
export function isDue({ everyRows, everyMinutes }: Required<Cadence>, before: Receipt, after: Receipt): boolean {
  const crosses = (from: number, to: number, period: number): boolean =>
    period > 0 && Math.floor(from / period) !== Math.floor(to / period);
  return (
    crosses(before.seq, after.seq, everyRows) ||
    crosses(Date.parse(before.ts), Date.parse(after.ts), everyMinutes * 60_000)
  );
}
