import { displayText } from "../common/display.ts";
import { errorMessage } from "../common/errors.ts";
import { hostName } from "../common/host-name.ts";
import { followLinks, PRIVATE_FILE } from "../storage/files.ts";
import { withLock } from "../storage/lock.ts";
import { ship } from "./anchors.ts";
import { Chain } from "./chain.ts";
import { type AuditEntry, hashContent } from "./entry.ts";
import { liveFile } from "./log-files.ts";
import { AuditError, type AuditOptions, checkOptions, isDue } from "./options.ts";
import { isUpkeepDue, keepUp, RETENTION_DAYS, type Upkeep, type UpkeepOptions } from "./retention.ts";
import { type AuditDetails, type AuditRow, OWN_ACTION, type Receipt, type RowBody } from "./row.ts";
import { scrubDetails, scrubText } from "./scrub.ts";
import { signCheckpoint } from "./signing.ts";
import { type Verification, type VerifyOptions, verifyLog } from "./verify.ts";

const fs = process.getBuiltinModule("node:fs");

const LONGEST_TARGET = 4_096;
const LONGEST_NAME = 200;
const CHECKPOINT_ROWS = 1_000;
const ANCHOR_ROWS = 100;
const CADENCE_MINUTES = 15;

/** An append-only, hash-chained log that any number of processes may share. It keeps no file open between calls. */
export class AuditLog {
  readonly path: string;
  private readonly options: AuditOptions;
  private readonly waiting: RowBody[] = [];

  /** Touches no file. Throws `AuditError` for options that make no sense. */
  constructor(pathOrOptions: string | AuditOptions) {
    this.options = typeof pathOrOptions === "string" ? { path: pathOrOptions } : pathOrOptions;
    checkOptions(this.options);
    this.path = process.getBuiltinModule("node:path").resolve(this.options.path);
  }

  /** When the row cannot be written, a fail-closed log throws `AuditError`. Any other warns and returns undefined. */
  append(entry: AuditEntry): AuditRow | undefined {
    return this.orWarn(() => {
      const body = this.bodyOf(entry);
      if (!this.options.batched || this.options.failClosed) return this.write([body]);
      if (this.waiting.push(body) === 1) setImmediate(() => this.flush());
    });
  }

  /** Signs and anchors the last row now, as far as the options provide for. Call it when a program ends. */
  checkpoint(): void {
    this.flush();
    if (this.options.signingKey || this.options.anchor) this.settle(() => undefined);
  }

  /** Rotates and prunes as due, then does as `checkpoint`. Both throw `AuditError`, fail-closed or not. */
  maintain(options: UpkeepOptions = {}): Upkeep {
    return (
      this.settle((chain) => keepUp(chain, this.options, options), options.dryRun) ?? { rotated: false, pruned: [] }
    );
  }

  /** Checks the chain, and that it agrees with the anchors that this log has written to a path. */
  verify(options: VerifyOptions = {}): Verification {
    const anchors = this.options.anchor?.path;
    return verifyLog(this.path, {
      ...options,
      anchors: options.anchors ?? (anchors && fs.existsSync(anchors) ? anchors : undefined),
    });
  }

  /** Whether the last receipt failed to ship. Each new row tries again. */
  get anchorGap(): boolean {
    return fs.existsSync(this.gapMarker);
  }

  private get gapMarker(): string {
    return `${this.path}.anchor-gap`;
  }

  private orWarn<T>(write: () => T): T | undefined {
    try {
      return write();
    } catch (error) {
      if (this.options.failClosed) throw this.cannotWrite(error);
      this.warn(this.cannotWrite(error).message);
    }
  }

  private flush(): void {
    if (this.waiting.length > 0) this.orWarn(() => this.write(this.waiting.splice(0)));
  }

  /** Gives the last of the rows. */
  private write(bodies: readonly RowBody[]): AuditRow | undefined {
    const { row, toAnchor } = this.withChain((chain, before) => {
      const tidied = isUpkeepDue(chain, this.options) && this.keepUpOrWarn(chain);
      let row: AuditRow | undefined;
      for (const body of bodies) {
        const previous = row === undefined ? before : chain.head;
        row = chain.add(body);
        if (this.isCheckpointDue(previous, row) || (tidied && previous === before)) this.signOrWarn(chain);
      }
      if (!this.isAnchorDue(before, chain.head)) return { row, toAnchor: undefined };
      // After a power cut, an anchor for a row that never reached the disk would look like a cut log.
      chain.commit(true);
      return { row, toAnchor: chain.head };
    });
    if (toAnchor) this.anchor(toAnchor);
    return row;
  }

  private settle<T>(action: (chain: Chain) => T, dryRun = false): T | undefined {
    try {
      if (liveFile(this.path) === undefined) return undefined;
      const { result, head } = this.withChain((chain) => {
        const result = action(chain);
        if (!dryRun && chain.head.seq > 0 && chain.head.action !== OWN_ACTION.checkpoint) this.sign(chain);
        chain.commit(true);
        return { result, head: chain.head };
      });
      if (!dryRun && head.seq > 0) this.anchor(head);
      return result;
    } catch (error) {
      throw this.cannotWrite(error);
    }
  }

  private withChain<T>(action: (chain: Chain, head: Receipt) => T): T {
    // Two names for one file must come to one lock.
    const path = followLinks(this.path);
    if (fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is not a regular file");
    const chain = new Chain(path, (name, outcome, details) => this.ownBody(name, outcome, details));
    return withLock(`${path}.lock`, () => {
      try {
        const result = action(chain, chain.open());
        if (chain.hasWaitingRows) chain.commit(this.options.failClosed ?? false);
        return result;
      } finally {
        chain.close();
      }
    });
  }

  private bodyOf(entry: AuditEntry): RowBody {
    const { actor = "agent", role = "unknown", session = "", contentHashes = "writes" } = this.options;
    const { machine = hostName() } = this.options;
    const name = (text: string): string => scrubText(String(text), LONGEST_NAME);
    if (Object.values<string>(OWN_ACTION).includes(entry.action))
      throw new Error(`only the log itself writes ${entry.action} rows`);
    const hasHashes = contentHashes === "every-row" || (contentHashes === "writes" && entry.content !== undefined);
    return {
      actor: name(entry.actor ?? actor),
      role: name(entry.role ?? role),
      session: name(entry.session ?? session),
      machine: name(machine),
      action: name(entry.action),
      target: scrubText(String(entry.target), LONGEST_TARGET),
      outcome: name(entry.outcome),
      details: scrubDetails(entry.details ?? {}),
      ...(hasHashes && {
        content_sha256_before: hashContent(entry.content?.before),
        content_sha256_after: hashContent(entry.content?.after),
      }),
      ...(this.options.failClosed && { keep_days: this.options.retentionDays ?? RETENTION_DAYS }),
    };
  }

  private ownBody(action: string, outcome: string, details: AuditDetails): RowBody {
    return { ...this.bodyOf({ action: "", target: "", outcome, actor: "agent-shield", session: "" }), action, details };
  }

  /** Trouble with old files must not cost the new row. Returns whether anything was done. */
  private keepUpOrWarn(chain: Chain): boolean {
    try {
      const { rotated, pruned } = keepUp(chain, this.options);
      return rotated || pruned.length > 0;
    } catch (error) {
      this.warn(`Cannot rotate or prune the audit log ${this.path}: ${errorMessage(error)}`);
      chain.open();
      return false;
    }
  }

  private sign(chain: Chain): void {
    const { signingKey, checkpoints: { everyRows = CHECKPOINT_ROWS } = {} } = this.options;
    if (signingKey)
      chain.addOwn(OWN_ACTION.checkpoint, "ok", { ...signCheckpoint(signingKey, chain.head), every_rows: everyRows });
  }

  private signOrWarn(chain: Chain): void {
    try {
      this.sign(chain);
    } catch (error) {
      if (this.options.failClosed) throw error;
      this.warn(errorMessage(error));
    }
  }

  private isCheckpointDue(before: Receipt, after: Receipt): boolean {
    if (this.options.signingKey === undefined) return false;
    const { everyRows = CHECKPOINT_ROWS, everyMinutes = CADENCE_MINUTES } = this.options.checkpoints ?? {};
    return before.seq === 0 || isDue({ everyRows, everyMinutes }, before, after);
  }

  private isAnchorDue(before: Receipt, after: Receipt): boolean {
    if (this.options.anchor === undefined) return false;
    const { everyRows = ANCHOR_ROWS, everyMinutes = CADENCE_MINUTES } = this.options.anchor;
    return isDue({ everyRows, everyMinutes }, before, after) || this.anchorGap;
  }

  /** Runs outside the lock, so that a slow shipper holds up no other writer. It never throws. */
  private anchor(head: Receipt): void {
    if (this.options.anchor === undefined) return;
    ship(this.options.anchor, head, (failure) => {
      try {
        if (failure === undefined) fs.rmSync(this.gapMarker, { force: true });
        else this.recordGap(head, failure);
      } catch (error) {
        this.warn(this.cannotWrite(error).message);
      }
    });
  }

  /** One row for each run of failures. */
  private recordGap(head: Receipt, failure: string): void {
    this.warn(`Cannot anchor the audit log ${this.path}: ${failure}`);
    this.withChain((chain) => {
      if (this.anchorGap) return;
      chain.addOwn(OWN_ACTION.anchor, "error", scrubDetails({ unanchored_seq: head.seq, reason: failure }));
      fs.writeFileSync(this.gapMarker, "", { mode: PRIVATE_FILE });
    });
  }

  private cannotWrite(cause: unknown): AuditError {
    return new AuditError(displayText(`Cannot write the audit log ${this.path}: ${errorMessage(cause)}`, 800), {
      cause,
    });
  }

  private warn(message: string): void {
    const { onWarning = (text: string) => process.stderr.write(`agent-shield: ${text}\n`) } = this.options;
    onWarning(displayText(message, 800));
  }
}
