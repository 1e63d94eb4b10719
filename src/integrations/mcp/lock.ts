// The lock file: what each tool of a server looked like when it was first seen.

import * as v from "valibot";
import { errorMessage } from "../../common/errors.ts";
import { canonicalJson } from "../../policy/load-policy.ts";
import { entryOf } from "../../policy/patterns.ts";
import { readSource } from "../../policy/source.ts";
import { followLinks, writeAtomically } from "../../storage/files.ts";
import { withLock } from "../../storage/lock.ts";
import { sha256 } from "../../storage/sha256.ts";
import { objectAt } from "./messages.ts";

export type Standing = "pinned" | "changed" | "new";

const PINNED_FIELDS = ["name", "title", "description", "inputSchema", "outputSchema", "annotations"];
/** In place of a hash, for a tool that appeared later. */
const UNREVIEWED = "new";

const lockSchema = v.object({
  version: v.literal(1),
  servers: v.record(v.string(), v.record(v.string(), v.string())),
  /** Every name that has had an entry, which tells an entry that the user deleted from a tool that is new. */
  seen: v.optional(v.record(v.string(), v.array(v.string()))),
});
type LockFile = v.InferOutput<typeof lockSchema>;

function readLock(path: string): LockFile {
  const source = readSource(path) ?? { text: '{"version":1,"servers":{}}' };
  try {
    if ("error" in source) throw new Error(source.error);
    const data: unknown = JSON.parse(source.text);
    if (v.is(lockSchema, data)) return data;
    throw new Error('It needs "version": 1, and "servers" with a hash for each tool.');
  } catch (error) {
    throw new Error(`Cannot use the lock file ${path}: ${errorMessage(error)}`);
  }
}

export const nameOf = (tool: unknown): string => String(objectAt(tool).name);

function hashOf(tool: unknown): string {
  return sha256(canonicalJson(Object.fromEntries(PINNED_FIELDS.map((field) => [field, objectAt(tool)[field]]))));
}

export class ToolLock {
  readonly path: string;
  private readonly server: string;
  private readonly standings = new Map<string, Standing>();
  /** The server's first listing has more pages to come. */
  private isFirstListing = false;

  /** Throws for a file that is there and cannot be used. */
  constructor(path: string, server: string) {
    this.path = path;
    this.server = server;
    readLock(path);
  }

  /** Undefined for a tool that has not been listed since the list last changed. */
  standingOf(name: string): Standing | undefined {
    return this.standings.get(name);
  }

  forgetListing(): void {
    this.standings.clear();
  }

  /** Pins what is seen for the first time, and gives the tools that may be shown. */
  review(tools: readonly unknown[], hasMorePages: boolean): unknown[] {
    // A lock that needs no change may be on a read-only disk.
    let { pins, changed } = this.pinned(tools);
    if (changed) {
      const guard = `${followLinks(this.path)}.lock`;
      withLock(guard, () => {
        ({ pins, changed } = this.pinned(tools));
        if (changed) writeAtomically(this.path, `${JSON.stringify(changed, null, 2)}\n`, { shared: true });
      });
    }
    this.isFirstListing &&= hasMorePages;
    for (const tool of tools) this.standings.set(nameOf(tool), "pinned");
    for (const tool of tools) {
      const pin = pins.get(nameOf(tool));
      if (pin !== hashOf(tool)) this.standings.set(nameOf(tool), pin === UNREVIEWED ? "new" : "changed");
    }
    return tools.filter((tool) => this.standings.get(nameOf(tool)) === "pinned");
  }

  /** The file is read afresh, since the user or another gateway may have changed it. */
  private pinned(tools: readonly unknown[]): { pins: Map<string, string>; changed?: LockFile } {
    const { server } = this;
    const file = readLock(this.path);
    const entries = entryOf(file.servers, server);
    const seen = entryOf(file.seen, server);
    const pins = new Map(Object.entries(entries ?? {}));
    const added = tools.filter((tool) => !pins.has(nameOf(tool)));
    if (added.length === 0) return { pins };
    this.isFirstListing ||= entries === undefined;
    for (const tool of added) {
      const isAccepted = this.isFirstListing || (seen?.includes(nameOf(tool)) ?? true);
      pins.set(nameOf(tool), isAccepted ? hashOf(tool) : UNREVIEWED);
    }
    const names = [...new Set([...((entries && seen) ?? []), ...pins.keys()])];
    const servers = { ...file.servers, [server]: Object.fromEntries(pins) };
    return { pins, changed: { ...file, servers, seen: { ...file.seen, [server]: names } } };
  }
}
