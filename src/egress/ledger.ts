// Where the requests that count against rate limits are kept: on disk for hooks and the proxy, in memory for the SDK.
import { unlessMissing, writeAtomically } from "../storage/files.ts";
import { withLock } from "../storage/lock.ts";
import { sha256 } from "../storage/sha256.ts";

/** Requests in groups, by the time at which they stop counting, earliest first. */
export type Usage = readonly (readonly [expires: number, requests: number])[];

export interface Ledger {
  /** Reads the usage under each key and writes what `change` gives, if anything, as one step. */
  update(keys: readonly string[], change: (usages: readonly Usage[]) => readonly Usage[] | undefined): void;
}

const VERSION = 1;
const FEWEST_BEFORE_TIDYING = 1_024;

export class MemoryLedger implements Ledger {
  private readonly usages = new Map<string, Usage>();
  private tidyAt = FEWEST_BEFORE_TIDYING;

  update(keys: readonly string[], change: Parameters<Ledger["update"]>[1]): void {
    const changed = change(keys.map((key) => this.usages.get(key) ?? []));
    for (const [at, usage] of changed?.entries() ?? []) this.usages.set(keys[at] ?? "", usage);
    if (this.usages.size < this.tidyAt) return;
    for (const [key, usage] of this.usages) if ((usage.at(-1)?.[0] ?? 0) <= Date.now()) this.usages.delete(key);
    this.tidyAt = Math.max(FEWEST_BEFORE_TIDYING, 2 * this.usages.size);
  }
}

export class FileLedger implements Ledger {
  private readonly folder: string;
  private readonly user: string;

  /** A request that passes both a hook and the proxy must not count twice, so each `user` has its own counts. */
  constructor(stateFolder: string, user: "hooks" | "proxy") {
    this.folder = `${stateFolder}/egress`;
    this.user = user;
  }

  update(keys: readonly string[], change: Parameters<Ledger["update"]>[1]): void {
    const files = keys.map((key) => `${this.folder}/${this.user}-${sha256(key).slice(0, 32)}.json`);
    withLock(`${this.folder}/${this.user}.lock`, () => {
      for (const [at, usage] of change(files.map(readUsage))?.entries() ?? [])
        writeAtomically(files[at] ?? "", JSON.stringify({ version: VERSION, usage }), { durable: false });
    });
  }
}

function readUsage(file: string): Usage {
  const fs = process.getBuiltinModule("node:fs");
  const text = unlessMissing(() => fs.readFileSync(file, "utf8"));
  if (text === undefined) return [];
  try {
    const { version, usage } = JSON.parse(text) as { version: unknown; usage: Usage };
    if (version === VERSION && usage.every(([expires, requests]) => expires > 0 && requests > 0)) return usage;
  } catch {
    // Reported below, like any other damage.
  }
  fs.rmSync(file, { force: true });
  throw new Error("a rate limit's count was damaged, and starts again");
}
