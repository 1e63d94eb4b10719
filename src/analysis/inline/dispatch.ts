// Finds what a name, member or call means in a language's library.
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { isHint } from "../programs/hidden-values.ts";
import { Call, type Handler, type Library, type Runner } from "./library/call.ts";
import { anyOf, entryOf, isOneValue } from "./operators.ts";
import { either, isA, listOf, textOf, thing, type Value } from "./values.ts";

const MOST_COMBINATIONS = 16;
const LONGEST_NAME = 200;
const NO_NAMED: ReadonlyMap<string, Value> = new Map();

type Handlers = ReadonlyMap<string, Handler>;
const indexes = new WeakMap<Library, { readonly calls: Handlers; readonly properties: Handlers }>();

function indexed(table: Library["calls"]): Handlers {
  return new Map(
    Object.entries(table).flatMap(([names, handler]) => names.split(" ").map((name) => [name, handler] as const)),
  );
}

export class Dispatcher {
  private readonly runner: Runner;
  private readonly library: Library;
  private readonly calls: Handlers;
  private readonly properties: Handlers;

  constructor(runner: Runner, library: Library) {
    const index = indexes.get(library) ?? { calls: indexed(library.calls), properties: indexed(library.properties) };
    indexes.set(library, index);
    this.runner = runner;
    this.library = library;
    this.calls = index.calls;
    this.properties = index.properties;
  }

  /** The value of a dotted name that the script did not define. */
  global(spelled: string): Value {
    if (spelled.length > LONGEST_NAME) return UNKNOWN;
    const candidates = [spelled, ...[...this.runner.opened].map((module) => `${module}.${spelled}`)];
    const name = this.library.canonical(
      candidates.findLast((each) => this.calls.has(each) || this.properties.has(each)) ?? spelled,
    );
    const property = this.properties.get(name);
    return property === undefined ? thing(name) : (property(new Call(this.runner, UNKNOWN, [], NO_NAMED)) ?? UNKNOWN);
  }

  member(of: Value, key: Value): Value {
    const { process } = this.runner;
    if (isA("either", of)) return either(of.options.map((each) => this.member(each, key)));
    const name = textOf(key);
    if (isA("either", key)) return either(key.options.map((each) => this.member(of, each)));
    if (isA("dictionary", of)) return entryOf(process, of, name) ?? UNKNOWN;
    if (isA("list", of) && !isKnown(name)) return anyOf(process, of.items);
    if (isA("list", of) && typeof key === "number") return of.items.at(key) ?? process.taint.derived(of.items.at(-1));
    if (isA("list", of) && isA("thing", key) && key.name === "Slice")
      return listOf(
        of.items.slice(
          ...textOf(key)
            .split(":")
            .map((bound) => (bound === "" ? undefined : Number(bound))),
        ),
      );
    if (isA("thing", key) && key.name === "Slice") {
      const [from, to] = name.split(":");
      if (isOneValue(process, of) && isHint(Number(from), to ? Number(to) : undefined)) return process.taint.opaque(of);
    }
    if (isA("thing", of) && of.text === undefined) return this.global(`${of.name}.${name}`);
    const property =
      (isA("thing", of)
        ? (this.properties.get(`${of.name}.${name}`) ?? this.properties.get(`${of.name}.*`))
        : undefined) ?? this.properties.get(`.${name}`);
    return property?.(new Call(this.runner, of, [key], NO_NAMED)) ?? process.taint.derived(of);
  }

  /** Calls `callee`, or its `method`, once for each combination of the values that the arguments may have. */
  call(
    callee: Value,
    method: string | undefined,
    args: readonly Value[],
    named: ReadonlyMap<string, Value> = NO_NAMED,
  ): Value {
    let combinations: Value[][] = [[callee, ...args]];
    for (const [index, value] of [callee, ...args].entries()) {
      if (!isA("either", value) || combinations.length * value.options.length > MOST_COMBINATIONS) continue;
      combinations = combinations.flatMap((each) => value.options.map((option) => each.with(index, option)));
    }
    return either(combinations.map(([one = UNKNOWN, ...given]) => this.callOne(one, method, given, named)));
  }

  private callOne(
    callee: Value,
    method: string | undefined,
    args: readonly Value[],
    named: ReadonlyMap<string, Value>,
  ): Value {
    const { runner } = this;
    runner.process.context.analysis.step();
    if (isA("closure", callee)) return runner.apply(callee, args, named);
    if (isA("dictionary", callee)) {
      const own =
        callee.entries.get(method ?? "__init__") ??
        (method === undefined ? callee.entries.get("constructor") : undefined);
      const result = isA("closure", own)
        ? runner.apply(own, args, named, callee)
        : own && method !== undefined
          ? this.call(own, undefined, args, named)
          : undefined;
      if (method === undefined || result !== undefined) return method === undefined ? callee : (result ?? UNKNOWN);
    }
    const isModule = isA("thing", callee) && callee.text === undefined;
    const name = isA("thing", callee)
      ? this.library.canonical(method === undefined ? callee.name : `${callee.name}.${method}`)
      : "";
    const handler =
      this.calls.get(name) ??
      this.properties.get(name) ??
      (isModule && method !== "then" ? undefined : (this.calls.get(`.${method}`) ?? this.properties.get(`.${method}`)));
    const call = new Call(runner, callee, args, named);
    if (handler !== undefined) return handler(call) ?? UNKNOWN;
    // An unknown method shows what its object holds. It is not known to show its arguments.
    const { taint } = runner.process;
    const result = taint.derived(isModule ? UNKNOWN : callee, taint.opaque(listOf([...args, ...named.values()])));
    for (const arg of [...args, ...named.values()]) {
      if (isA("closure", arg)) runner.perhaps(arg, [result, result]);
      else if (isA("thing", arg)) arg.write?.(result);
    }
    return result;
  }
}
