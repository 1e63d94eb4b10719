import { LimitError } from "../../common/limits.ts";

/** A variable's words: one for a plain variable, any number for an array, none when it is unset. */
export type Value = readonly string[];
/** The values that a variable may have, after branches that disagree. */
export type Possible = readonly Value[];
export type Changes = ReadonlyMap<string, Possible | undefined>;

const MOST_POSSIBLE_VALUES = 24;
const MOST_COMBINATIONS = 256;

interface Exploration {
  chosen: Map<Possible, number> | undefined;
  readonly waiting: Map<Possible, number>[];
}

const sameValue = (a: Value, b: Value): boolean => a.length === b.length && a.every((word, at) => word === b[at]);

/** Shell state that can be rewound, so that each branch of a script costs only what it changes. */
export class Variables {
  private readonly values = new Map<string, Possible | undefined>();
  private readonly trail: [name: string, before: Possible | undefined][] = [];
  private readonly explorations: Exploration[] = [];
  private readonly inherited: (name: string) => Value;
  private readonly blur: (values: Possible) => Value;

  /** `inherited` gives what was never set. `blur` makes one unknown value of too many known ones. */
  constructor(inherited: (name: string) => Value, blur: (values: Possible) => Value) {
    this.inherited = inherited;
    this.blur = blur;
  }

  isSet(name: string): boolean {
    return this.values.get(name) !== undefined;
  }

  possible(name: string): Possible {
    return this.values.get(name) ?? [this.inherited(name)];
  }

  /** The value in the combination now being explored. */
  get(name: string): Value {
    return this.choose(this.possible(name));
  }

  set(name: string, ...possible: Possible): void {
    this.replace(name, possible);
  }

  /** Sets a variable until the function that this returns is called. */
  shadow(name: string, value: Value): () => void {
    const before = this.values.get(name);
    this.set(name, value);
    return () => this.replace(name, before);
  }

  mark(): number {
    return this.trail.length;
  }

  /** Undoes everything since the mark, and returns what it had come to. */
  rewind(mark: number): Changes {
    const changes = new Map<string, Possible | undefined>();
    for (const [name, before] of this.trail.splice(mark).reverse()) {
      if (!changes.has(name)) changes.set(name, this.values.get(name));
      this.values.set(name, before);
    }
    return changes;
  }

  /** Makes each variable possibly what any one of these branches left it. */
  merge(branches: readonly Changes[]): void {
    for (const name of new Set(branches.flatMap((changes) => [...changes.keys()]))) {
      const all = branches.flatMap((changes) => changes.get(name) ?? this.possible(name));
      const kept: Value[] = [];
      const spare: Value[] = [];
      for (const value of all) {
        if (!kept.some((other) => sameValue(value, other)))
          (kept.length < MOST_POSSIBLE_VALUES ? kept : spare).push(value);
      }
      this.replace(name, spare.length === 0 ? kept : [...kept, this.blur(spare)]);
    }
  }

  /** Runs `attempt` once for each combination of the possible values that it turns out to read. */
  explore<Result>(attempt: () => Result): Result[] {
    const exploration: Exploration = { chosen: undefined, waiting: [] };
    const mark = this.mark();
    this.explorations.push(exploration);
    const results = [attempt()];
    if (exploration.waiting.length > 0) {
      const branches = [this.rewind(mark)];
      for (const chosen of exploration.waiting) {
        if (results.length >= MOST_COMBINATIONS)
          throw new LimitError("limit", "its variables have too many possible values");
        exploration.chosen = chosen;
        results.push(attempt());
        branches.push(this.rewind(mark));
      }
      this.merge(branches);
    }
    this.explorations.pop();
    return results;
  }

  private choose(possible: Possible): Value {
    const current = this.explorations.at(-1);
    if (possible.length === 1 || current === undefined) return possible[0] ?? [];
    const earlier = this.explorations.findLast(({ chosen }) => chosen?.has(possible))?.chosen?.get(possible);
    if (earlier !== undefined) return possible[earlier] ?? [];
    current.chosen ??= new Map();
    for (let other = 1; other < possible.length; other++)
      current.waiting.push(new Map(current.chosen).set(possible, other));
    current.chosen.set(possible, 0);
    return possible[0] ?? [];
  }

  private replace(name: string, possible: Possible | undefined): void {
    this.trail.push([name, this.values.get(name)]);
    this.values.set(name, possible);
  }
}
