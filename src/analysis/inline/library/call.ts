// What a library table is, and what its handlers are given.
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Analysis } from "../../analysis.ts";
import type { Context } from "../../context.ts";
import type { Flow } from "../flow.ts";
import type { Process } from "../process.ts";
import type { Scope } from "../scope.ts";
import type { Node } from "../syntax/tree.ts";
import type { Taint } from "../taint.ts";
import { type Closure, flattened, isA, optionsOf, textOf, type Value } from "../values.ts";

/** Reports a call's effects and returns its value. Returning nothing means a value that is unknown and of no interest. */
// biome-ignore lint/suspicious/noConfusingVoidType: most calls have no value worth a return statement
export type Handler = (call: Call) => Value | undefined | void;

/**
 * One key may list several names, apart by spaces. `Path.unlink` is a method of the objects named `Path`, and `.trim`
 * is a method of any value.
 */
export type Table = Readonly<Record<string, Handler>>;

export interface Library {
  read(source: string, analysis: Analysis): Node;
  /** The one spelling of a dotted name that the tables use. */
  canonical(name: string): string;
  readonly calls: Table;
  /** Values that need no call. */
  readonly properties: Table;
  /** Assigning in a function never changes an outer variable. */
  readonly assignsLocally?: boolean;
  /** Naming a function calls it. */
  readonly callsBareNames?: boolean;
  /** Functions whose result goes into their first argument, like Perl's `open`. */
  readonly setsFirstArgument?: readonly string[];
}

/** What a handler may ask of the evaluator. */
export interface Runner {
  readonly process: Process;
  readonly scope: Scope;
  readonly flow: Flow;
  /** Modules whose names need no prefix. */
  readonly opened: Set<string>;
  global(name: string): Value;
  runSource(source: string): Value;
  call(callee: Value, args: readonly Value[], method?: string): Value;
  /** Calls back a function that the library may never call. */
  perhaps(callback: Value, args: readonly Value[]): Value;
  apply(closure: Closure, args: readonly Value[], named?: ReadonlyMap<string, Value>, self?: Value): Value;
}

export class Call {
  readonly runner: Runner;
  readonly self: Value;
  /** The positional arguments, apart from functions. */
  readonly args: readonly Value[];
  readonly callbacks: readonly Closure[];
  readonly named: ReadonlyMap<string, Value>;

  constructor(runner: Runner, self: Value, args: readonly Value[], named: ReadonlyMap<string, Value>) {
    this.runner = runner;
    this.self = self;
    this.args = args.filter((arg) => !isA("closure", arg));
    this.callbacks = args.filter((arg) => isA("closure", arg));
    this.named = named;
  }

  get process(): Process {
    return this.runner.process;
  }

  get context(): Context {
    return this.process.context;
  }

  get taint(): Taint {
    return this.process.taint;
  }

  /** The same call with other positional arguments. */
  with(args: readonly Value[]): Call {
    return new Call(this.runner, this.self, [...args, ...this.callbacks], this.named);
  }

  /** A named argument, or an entry of an options object. */
  option(...names: readonly string[]): Value | undefined {
    const tables = [this.named, ...this.args.flatMap((arg) => (isA("dictionary", arg) ? [arg.entries] : []))];
    return names.flatMap((name) => tables.flatMap((table) => table.get(name) ?? []))[0];
  }

  isOn(...names: readonly string[]): boolean {
    return names.some((name) => (this.option(name) ?? false) !== false && this.option(name) !== 0);
  }

  text(index: number, ...names: readonly string[]): string {
    return textOf(this.option(...names) ?? this.args[index] ?? UNKNOWN);
  }

  /** Every positional argument as text, with lists opened and options left out. */
  words(): string[] {
    return flattened(this.args).flatMap((arg) => (isA("dictionary", arg) ? [] : textOf(arg)));
  }

  /** The paths that one argument may name. */
  paths(index: number, ...names: readonly string[]): string[] {
    return flattened([this.option(...names) ?? this.args[index] ?? UNKNOWN])
      .flatMap(optionsOf)
      .map((path) => textOf(path));
  }

  /** Hands a result to the call's block or callback. Node's callbacks take an error first. */
  yielding(result: Value, errorFirst = false): Value {
    const [callback] = this.callbacks;
    return callback === undefined ? result : this.runner.apply(callback, errorFirst ? [UNKNOWN, result] : [result]);
  }
}

/** For a method whose object is what the like-named function takes first. */
export const onSelf =
  (handler: Handler): Handler =>
  (call) =>
    handler(call.with([call.self, ...call.args]));

/** For a function whose first argument is the object of the like-named method. */
export const onFirst =
  (handler: Handler): Handler =>
  (call) =>
    handler(new Call(call.runner, call.args[0] ?? UNKNOWN, [...call.args.slice(1), ...call.callbacks], call.named));

/** Table keys for the same functions in several modules. */
export const within = (modules: string, names: string): string =>
  modules
    .split(" ")
    .flatMap((module) => names.split(" ").map((name) => `${module}.${name}`))
    .join(" ");
