// What a session remembers: a bounded JSON value that is never changed in place, and holds no secret or prompt.
import { parentOf } from "../common/paths.ts";
import type { Origin } from "../model/origin.ts";
import type { Label } from "../model/tool-call.ts";
import { entryOf } from "../policy/patterns.ts";
import { type PrintSet, printsIn, withPrints } from "./fingerprints.ts";
import { storedMemo, storedName } from "./stored-names.ts";

/** A secret value that has reached the agent. */
export interface SeenSecret {
  readonly print: string;
  readonly length: number;
  /** A 16-bit hash of its start, so that a text can be searched for it in one pass. */
  readonly hint: number;
  readonly label: string;
  /** Where it may go. */
  readonly domains: readonly string[];
}

/** What an earlier call put at a path. On a folder it holds for everything inside. */
export interface FileHistory {
  /** The downloads and secrets that went into it. */
  readonly origins: readonly Origin[];
  /** Names in the folder that were there before an archive was unpacked into it. */
  readonly except?: readonly string[];
  /** Unsaved work was moved here, to a place that would otherwise count as scratch. */
  readonly unsaved?: boolean;
  /** The file that it was copied from. Whether the two are still the same is checked when it matters. */
  readonly copyOf?: string;
}

const MOST_PRINTS = {
  /** Destinations from the user, a trusted source or an approval. */
  vouched: 4_000,
  /** Words and pairs of words in the user's prompts. */
  words: 6_000,
  /** Packages and files that the user has approved. */
  approved: 1_000,
  /** Values that the agent wrote on nobody's word. A source that echoes one does not vouch for it. */
  written: 2_000,
  /** Hosts that untrusted content has named. */
  rumoured: 2_000,
  /** Versions of files whose whole content the agent wrote. */
  authored: 500,
} as const;

export type PrintKind = keyof typeof MOST_PRINTS;

/** What a call or a result adds to a session. */
export interface Memo extends Partial<Readonly<Record<PrintKind, readonly string[]>>> {
  readonly labels?: readonly Label[];
  readonly secrets?: readonly SeenSecret[];
  readonly files?: Readonly<Record<string, FileHistory>>;
  /** Paths whose history no longer holds. */
  readonly cleared?: readonly string[];
  /** Paths that did not exist until the agent made them. */
  readonly created?: readonly string[];
}

/** A call that has been let through or asked about, and has not yet reported back. */
export interface PendingCall {
  /** What becomes true if it runs. */
  readonly memo: Memo;
  readonly labels: readonly Label[];
  /** It is meant to show a secret, so its output is not masked. */
  readonly showsSecrets?: boolean;
  /** The hosts that its output comes from. */
  readonly sources?: readonly string[];
}

export interface SessionState extends Readonly<Record<PrintKind, PrintSet>> {
  readonly version: 1;
  /** What has entered the session. Nothing takes a label away. */
  readonly labels: readonly Label[];
  /** Calls let through, in all and by tool. They are counted only under a policy with limits. */
  readonly calls: number;
  readonly callsByTool: Readonly<Record<string, number>>;
  readonly secrets: readonly SeenSecret[];
  readonly files: Readonly<Record<string, FileHistory>>;
  readonly created: readonly string[];
  readonly pending: Readonly<Record<string, PendingCall>>;
  /** The sessions that this one was forked from have been looked for. */
  readonly hasInherited?: boolean;
  /** On disk: a hash of the key that its fingerprints were made with, once losing them would let something by. */
  readonly keyMark?: string;
}

export const NEW_SESSION: SessionState = {
  version: 1,
  labels: [],
  calls: 0,
  callsByTool: {},
  secrets: [],
  files: {},
  created: [],
  pending: {},
  vouched: "",
  words: "",
  approved: "",
  written: "",
  rumoured: "",
  authored: "",
};

const MOST_SECRETS = 500;
const MOST_FILES = 500;
const MOST_ORIGINS = 8;
const MOST_CREATED = 1_000;
const MOST_PENDING = 64;
const PRINT_KINDS = Object.keys(MOST_PRINTS) as PrintKind[];

export function callsOf(state: SessionState, tool: string): number {
  return entryOf(state.callsByTool, tool) ?? 0;
}

export function withCallCounted(state: SessionState, tool: string): SessionState {
  return { ...state, calls: state.calls + 1, callsByTool: { ...state.callsByTool, [tool]: callsOf(state, tool) + 1 } };
}

function joined(older: FileHistory | undefined, newer: FileHistory): FileHistory {
  const origins = new Map(
    [...(older?.origins ?? []), ...newer.origins].map((origin) => [JSON.stringify(origin), origin]),
  );
  // Downloads go last, so that many of them cannot push a secret out.
  const kept = [...origins.values()].toSorted((a, b) => Number(a.kind === "network") - Number(b.kind === "network"));
  return {
    origins: kept.length > MOST_ORIGINS ? [...kept.slice(0, MOST_ORIGINS - 1), ...kept.slice(-1)] : kept,
    except: older === undefined ? newer.except : older.except?.filter((name) => newer.except?.includes(name)),
    unsaved: older?.unsaved || newer.unsaved,
    copyOf: newer.copyOf ?? older?.copyOf,
  };
}

/** Forgetting a file would clean it, so past the limit the deepest are folded into their folders instead. */
function withFiles(
  before: SessionState["files"],
  added: SessionState["files"],
  cleared: readonly string[],
): SessionState["files"] {
  const files = new Map(Object.entries(before));
  for (const [path, history] of Object.entries(added)) files.set(path, joined(files.get(path), history));
  for (const path of cleared) files.delete(path);
  // A plain copy only excuses, so it is the first to be forgotten.
  for (const [path, { origins, unsaved }] of files.size > MOST_FILES ? files : [])
    if (files.size > MOST_FILES && origins.length === 0 && !unsaved) files.delete(path);
  while (files.size > MOST_FILES) {
    const deepest = [...files.keys()].reduce((most, path) => Math.max(most, path.split("/").length), 0);
    for (const [path, history] of [...files].filter(([each]) => each.split("/").length === deepest)) {
      const folder = deepest > 2 ? parentOf(path) : "/";
      files.delete(path);
      files.set(folder, joined(files.get(folder), { ...history, except: undefined }));
    }
  }
  return Object.fromEntries(files);
}

/** Gives the same state back when the memo adds nothing, so that a store has nothing to write. */
export function withMemo(state: SessionState, memo: Memo): SessionState {
  const { labels = [], secrets = [], files = {}, cleared = [], created = [] } = storedMemo(memo);
  const changes: { -readonly [Key in keyof SessionState]?: SessionState[Key] } = {};
  if (!labels.every((label) => state.labels.includes(label)))
    changes.labels = [...new Set([...state.labels, ...labels])];
  for (const kind of PRINT_KINDS) {
    const set = withPrints(state[kind], memo[kind] ?? [], MOST_PRINTS[kind]);
    if (set !== state[kind]) changes[kind] = set;
  }
  if (secrets.length > 0) {
    const all = [...new Map([...secrets, ...state.secrets].map((secret) => [secret.print, secret])).values()];
    // The oldest and the newest stay, so that a flood of decoys before or after a real secret does not hide it.
    if (all.length > state.secrets.length)
      changes.secrets = all.toSpliced(MOST_SECRETS / 2, Math.max(0, all.length - MOST_SECRETS));
  }
  if (Object.keys(files).length > 0 || cleared.some((path) => Object.hasOwn(state.files, path))) {
    changes.files = withFiles(state.files, files, cleared);
  }
  if (created.length > 0) changes.created = [...new Set([...state.created, ...created])].slice(-MOST_CREATED);
  return Object.keys(changes).length === 0 ? state : { ...state, ...changes };
}

/** With no `call`, the entry is removed. A refused call never reports back, so the oldest entries lapse. */
export function withPending(state: SessionState, id: string, call?: PendingCall): SessionState {
  if (call === undefined && !Object.hasOwn(state.pending, id)) return state;
  const others = Object.entries(state.pending).filter(([each]) => each !== id);
  if (call) others.push([id, { ...call, memo: storedMemo(call.memo), sources: call.sources?.map(storedName) }]);
  return { ...state, pending: Object.fromEntries(others.slice(-MOST_PENDING)) };
}

/** Everything that a session has learned, as a memo for one that is forked from it. */
export function inheritance(state: SessionState): Memo {
  const { labels, secrets, files, created } = state;
  return {
    labels,
    secrets,
    files,
    created,
    ...Object.fromEntries(PRINT_KINDS.map((kind) => [kind, printsIn(state[kind])])),
  };
}

/** Reads what a store holds. Throws for anything that is not a session of this format. */
export function parseSession(text: string): SessionState {
  const state = { ...NEW_SESSION, version: undefined, ...JSON.parse(text) };
  const shapeOf = (value: unknown): string => (Array.isArray(value) ? "list" : value === null ? "null" : typeof value);
  const isWhole = Object.entries(NEW_SESSION).every(([key, value]) => shapeOf(state[key]) === shapeOf(value));
  if (!isWhole || state.version !== NEW_SESSION.version) throw new SyntaxError("it is not a session of format 1");
  return state;
}
