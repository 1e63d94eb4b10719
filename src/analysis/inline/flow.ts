// Code that may not run, and code that runs many times.
import { UNKNOWN } from "../../common/unknown.ts";
import { withSavesInDoubt } from "../copies.ts";
import type { Process } from "./process.ts";
import type { Variable } from "./scope.ts";
import { either, isA, listOf, optionsOf, type Value } from "./values.ts";

/** Nodes that loops may visit one turn at a time. After that a loop takes one turn for all its remaining items. */
const DETAILED_VISITS = 200_000;

const itemsOf = (value: Value): readonly Value[] =>
  isA("dictionary", value) ? [...value.entries.keys()] : isA("list", value) ? value.items : [];

export class Flow {
  visits = 0;
  leaving: "turn" | "function" | undefined;
  /** In a loop of unknown length, a test may come out otherwise on a later turn. */
  decides = true;
  /** The earlier values of the variables that the present undecided branch has changed. */
  private changed: Map<Variable, Value> | undefined;
  private readonly process: Process;

  constructor(process: Process) {
    this.process = process;
  }

  get isCertain(): boolean {
    return this.changed === undefined;
  }

  get isSpent(): boolean {
    return this.visits > DETAILED_VISITS;
  }

  set(variable: Variable, value: Value): void {
    if (!this.changed?.has(variable)) this.changed?.set(variable, variable.value);
    variable.value = value;
  }

  /** Runs code that may not run. Each variable that it changes may afterwards hold either value. */
  undecided(run: () => Value): Value {
    const outer = this.changed;
    const changed = new Map<Variable, Value>();
    this.changed = changed;
    const value = withSavesInDoubt(this.process.context.analysis, run);
    this.changed = outer;
    this.leaving = undefined;
    for (const [variable, before] of changed) {
      if (!outer?.has(variable)) outer?.set(variable, before);
      variable.value = either([before, variable.value]);
    }
    return value;
  }

  /** Takes a turn for each item, and returns the values of the turns that finish. */
  each(over: Value, turn: (item: Value) => Value): Value[] {
    const { taint, context } = this.process;
    const outer = this.decides;
    const isListed = optionsOf(over).every((each) => isA("list", each) || isA("dictionary", each));
    // Going through the environment gives its names.
    const isNames = isA("thing", over) && over.name === "Environment";
    const items = isListed ? optionsOf(over).flatMap(itemsOf) : [isNames ? UNKNOWN : taint.derived(over)];
    const results: Value[] = [];
    const take = (item: Value): Value => {
      const result = turn(item);
      if (this.leaving === undefined) results.push(result);
      else if (this.leaving === "turn") this.leaving = undefined;
      return result;
    };
    for (const [index, item] of items.entries()) {
      context.analysis.step();
      const isLast = this.isSpent && index < items.length - 1;
      this.decides = isListed && !isLast;
      if (isLast) this.lastTurn(() => take(taint.derived(listOf(items.slice(index)))));
      else if (isListed) take(item);
      else this.undecided(() => take(item));
      if (isLast || this.leaving) break;
    }
    this.decides = outer;
    return results;
  }

  /** One turn stands for many. That is exact enough unless the turn deletes. */
  private lastTurn(turn: () => Value): void {
    const { context } = this.process;
    const before = context.analysis.effects.length;
    this.undecided(turn);
    if (context.analysis.effects.slice(before).some(({ kind }) => kind === "delete"))
      context.gap("limit", "a loop deletes too many files to follow");
  }
}
