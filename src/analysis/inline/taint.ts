// Where computed values came from. One placeholder stands for each set of origins, however often a script asks.
import { isKnown, PLACEHOLDERS, UNKNOWN } from "../../common/unknown.ts";
import type { Origin } from "../../model/origin.ts";
import type { Analysis } from "../analysis.ts";
import { textOf, type Value } from "./values.ts";

export class Taint {
  private readonly analysis: Analysis;
  private readonly made = new Map<string, string>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  from(origins: readonly Origin[]): string {
    const distinct = new Map(origins.map((origin) => [JSON.stringify(origin), origin]));
    return this.once(this.analysis.produced([...distinct.keys()].sort().join()), () =>
      this.analysis.placeholders.from([...distinct.values()]),
    );
  }

  /** Unknown text that shows what these values hold. */
  derived(...values: readonly (Value | undefined)[]): string {
    return this.mapped("derived", values, (origins) => origins);
  }

  /** Unknown text that depends on these values and is not known to show them. */
  opaque(...values: readonly (Value | undefined)[]): string {
    return this.mapped("opaque", values, (origins) => origins.map((origin) => ({ ...origin, opaque: true })));
  }

  decoded(value: Value | undefined): string {
    return this.derived(value, this.from([{ kind: "decoded" }]));
  }

  private mapped(
    how: string,
    values: readonly (Value | undefined)[],
    change: (origins: readonly Origin[]) => readonly Origin[],
  ): string {
    const text = this.analysis.produced(values.map((value) => textOf(value)).join(""));
    if (text === UNKNOWN || isKnown(text)) return UNKNOWN;
    const unknowns = [...new Set(text.match(PLACEHOLDERS))].join("");
    return this.once(how + unknowns, () => this.from(change(this.analysis.placeholders.originsOf(unknowns))));
  }

  private once(key: string, make: () => string): string {
    const placeholder = this.made.get(key) ?? make();
    this.made.set(key, placeholder);
    return placeholder;
  }
}
