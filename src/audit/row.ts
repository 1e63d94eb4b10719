// The format of the log: what a row holds, and how it is sealed to the one before.
import type { Finding, Risk } from "../model/decision.ts";
import { sha256 } from "../storage/sha256.ts";

export const FORMAT_VERSION = 1;

export interface LoggedFinding extends Omit<Finding, "instead"> {
  /** When `paths` was cut short: the deepest folder that holds them all. */
  readonly paths_under?: string;
}

/** Rows about a tool call have the named fields. Other rows have their own. */
export interface AuditDetails {
  readonly tool?: string;
  readonly harness?: string;
  readonly call_id?: string;
  readonly cwd?: string;
  readonly rule?: string | null;
  readonly risk?: Risk;
  readonly reason?: string;
  readonly labels?: readonly string[];
  readonly findings?: readonly LoggedFinding[];
  readonly [other: string]: unknown;
}

export interface RowBody {
  readonly actor: string;
  readonly role: string;
  readonly session: string;
  readonly machine: string;
  /** `bash`, `write`, `tool` and so on. The log's own rows start with `audit.`. */
  readonly action: string;
  readonly target: string;
  /** For a tool call, the verdict. */
  readonly outcome: string;
  readonly details: AuditDetails;
  readonly content_sha256_before?: string | null;
  readonly content_sha256_after?: string | null;
  /** No writer prunes the row sooner than this. 0 is never. */
  readonly keep_days?: number;
}

/** A place in the chain. An anchor is a copy of one, kept elsewhere. */
export interface Receipt {
  readonly seq: number;
  readonly entry_hash: string;
  readonly ts: string;
}

export interface AuditRow extends RowBody, Receipt {
  readonly v: number;
  readonly prev_hash: string;
}

/** The actions of the rows that the log writes about itself. */
export const OWN_ACTION = {
  anchor: "audit.anchor",
  checkpoint: "audit.checkpoint",
  missing: "audit.missing",
  prune: "audit.prune",
  recover: "audit.recover",
  rotate: "audit.rotate",
} as const;

export const GENESIS: Receipt = {
  seq: 0,
  entry_hash: "0000000000000000000000000000000000000000000000000000000000000000",
  ts: "1970-01-01T00:00:00.000Z",
};

/** JSON leaves these as they are, but a terminal or an editor would act on them. */
const DISPLAY_CONTROLS = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    DISPLAY_CONTROLS,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The same text as `toISOString`, which would first load the time zone, at a cost that a hook can feel. */
function timestamp(): string {
  const now = new Date();
  const pad = (value: number, digits = 2): string => String(value).padStart(digits, "0");
  const day = `${now.getUTCFullYear()}-${pad(now.getUTCMonth() + 1)}-${pad(now.getUTCDate())}`;
  return `${day}T${pad(now.getUTCHours())}:${pad(now.getUTCMinutes())}:${pad(now.getUTCSeconds())}.${pad(now.getUTCMilliseconds(), 3)}Z`;
}

const sealOf = (hash: string): string => `,"entry_hash":"${hash}"}`;

/** The row that follows `previous`. Its hash covers the very bytes of the line, so no second spelling of it verifies. */
export function sealRow(body: RowBody, previous: Receipt): { readonly row: AuditRow; readonly line: string } {
  const open = {
    v: FORMAT_VERSION,
    seq: previous.seq + 1,
    ts: timestamp(),
    ...body,
    prev_hash: previous.entry_hash,
  };
  const text = inertJson(open);
  const hash = sha256(text);
  return { row: { ...open, entry_hash: hash }, line: `${text.slice(0, -1)}${sealOf(hash)}\n` };
}

export function isSealed(bytes: Buffer, row: AuditRow): boolean {
  const seal = sealOf(row.entry_hash);
  const end = bytes.length - seal.length;
  if (end <= 0 || bytes.toString("latin1", end) !== seal) return false;
  return sha256(Buffer.concat([bytes.subarray(0, end), bytes.subarray(-1)])) === row.entry_hash;
}

export function parseReceipt(text: string): Receipt | undefined {
  try {
    const value = JSON.parse(text.trim());
    const isHash = typeof value.entry_hash === "string" && value.entry_hash.length === GENESIS.entry_hash.length;
    return isHash && Number.isSafeInteger(value.seq) && value.seq > 0 && typeof value.ts === "string"
      ? value
      : undefined;
  } catch {
    return undefined;
  }
}

const TEXT_FIELDS = ["actor", "role", "session", "machine", "action", "target", "outcome", "prev_hash"] as const;

/** Checks the shape and not the hash. */
export function parseRow(bytes: Buffer): AuditRow | undefined {
  const row = parseReceipt(bytes.toString()) as AuditRow | undefined;
  const hasDetails = typeof row?.details === "object" && row.details !== null;
  return hasDetails && TEXT_FIELDS.every((field) => typeof row[field] === "string") ? row : undefined;
}

/** Whether a last line with no newline is what a writer leaves when it is stopped part of the way through a row. */
export function isTornRow(bytes: Buffer, previous: Receipt): boolean {
  const text = bytes.toString("latin1");
  const opening = `{"v":${FORMAT_VERSION},"seq":${previous.seq + 1},"ts":"`;
  if (!opening.startsWith(text.slice(0, opening.length))) return false;
  const link = text.indexOf(`"prev_hash":"${previous.entry_hash}"`);
  return link < 0 || text.length - link < `"prev_hash":"${previous.entry_hash}"${sealOf(previous.entry_hash)}`.length;
}
