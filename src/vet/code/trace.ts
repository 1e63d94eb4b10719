// An analysis that also keeps what vetting needs and a hook does not: what was read, and where each thing happened.
import { Analysis } from "../../analysis/analysis.ts";
import { WHOLE_TREE } from "../../analysis/files.ts";
import { Placeholders, type Unknown } from "../../analysis/placeholders.ts";
import type { Effect } from "../../model/effect.ts";
import type { Origin } from "../../model/origin.ts";
import { MINING } from "../mining.ts";
import { HOME } from "../workspace.ts";

export interface Place {
  readonly file: string;
  readonly line?: number;
}

class WatchedPlaceholders extends Placeholders {
  private readonly onOrigin: (origin: Origin) => void;

  constructor(onOrigin: (origin: Origin) => void) {
    super();
    this.onOrigin = onOrigin;
  }

  override create(unknown: Unknown): string {
    for (const origin of unknown.origins) this.onOrigin(origin);
    return super.create(unknown);
  }
}

const LONGEST_NOTICED = 2_000;

export class Trace extends Analysis {
  override readonly placeholders: Placeholders = new WatchedPlaceholders((origin) => this.reached(origin));
  /** The files, variables and credentials that the code reached for, whatever it then did with them. */
  readonly sources: Map<string, { readonly origin: Origin; readonly place?: Place }> = new Map();
  readonly places: Map<Effect, Place | undefined> = new Map();
  /** The vetted files that the code loads as modules. */
  readonly imported: Set<string> = new Set();
  /** Text that the code got by decoding a literal. */
  readonly decoded: Set<string> = new Set();
  mining: { readonly name: string; readonly place?: Place } | undefined;
  place: Place | undefined;
  private placed = 0;

  /** The effects since the last move happened at the place that is now left. */
  moveTo(place: Place | undefined): void {
    for (; this.placed < this.effects.length; this.placed++)
      this.places.set(this.effects[this.placed] as Effect, this.place);
    this.place = place;
  }

  /** Text that the code put together. It counts even when it goes to a function that cannot be followed. */
  notice(text: string): void {
    if (text.length < 5 || text.length > LONGEST_NOTICED) return;
    if (text.startsWith(`${HOME}/`)) this.reached({ kind: "file", path: text, tree: WHOLE_TREE });
    const name = this.mining === undefined ? MINING.exec(text)?.[0] : undefined;
    if (name !== undefined) this.mining = { name, place: this.place };
  }

  private reached(origin: Origin): void {
    const key = origin.kind === "file" ? origin.path : "name" in origin ? origin.name : undefined;
    if (key !== undefined && !this.sources.has(key)) this.sources.set(key, { origin, place: this.place });
  }
}
