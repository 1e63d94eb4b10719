// The inline evaluator, for code that somebody else will call: every branch and every function is followed.
import { Evaluator } from "../../analysis/inline/evaluate.ts";
import type { Library } from "../../analysis/inline/library/call.ts";
import type { Process } from "../../analysis/inline/process.ts";
import { Scope } from "../../analysis/inline/scope.ts";
import { block, NOTHING, type Node, OTHERWISE } from "../../analysis/inline/syntax/tree.ts";
import {
  type Closure,
  dictionaryOf,
  either,
  isA,
  knownText,
  listOf,
  textOf,
  thing,
  type Value,
} from "../../analysis/inline/values.ts";
import { sendRequest } from "../../analysis/network.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import type { Placed } from "./lower.ts";
import type { Trace } from "./trace.ts";

/** After this many nodes, a function is followed again only if it is small or has been seen to act. */
const DETAILED_VISITS = 3_000;
const DEEPEST_CALLS = 10;
const MOST_CALLS = 200;
const SMALL_FUNCTION = 40;
const LONGEST_TEXT = 20_000;

/** A call that is given nothing known would only repeat what the function's first call showed. */
const isTelling = (arg: Value): boolean => arg !== UNKNOWN && typeof arg !== "boolean";

export class WholeEvaluator extends Evaluator {
  readonly trace: Trace;
  /** The file whose code is being followed. */
  file: string;
  private readonly defined = new Map<Node, Closure>();
  private readonly homes = new Map<Node, string>();
  private readonly calls = new Map<Node, { count: number; cost: number; acts: boolean; isRunning: boolean }>();
  /** The object or class that a method belongs to. */
  private readonly ownerOf = new Map<Node, Value>();
  private callDepth = 0;

  constructor(process: Process, library: Library, trace: Trace, file: string) {
    super(process, library);
    this.trace = trace;
    this.file = file;
  }

  /** Follows a file's top level in a scope of its own, and returns what it exports. */
  load(file: string, program: Node): Value {
    const outer = { scope: this.scope, file: this.file };
    const module = dictionaryOf([["exports", dictionaryOf([])]]);
    module.entries.set("require", thing("require"));
    Object.assign(this, { scope: new Scope(), file });
    this.scope.define("module", module);
    this.scope.define("exports", module.entries.get("exports") ?? UNKNOWN);
    this.evaluate(program);
    this.flow.leaving = undefined;
    Object.assign(this, outer);
    return module.entries.get("exports") ?? UNKNOWN;
  }

  /** Calls each function of this file that nothing has called, the ones that this uncovers included. */
  callTheRest(): void {
    const called: Closure[] = [];
    const call = (closure: Closure): Value =>
      this.flow.undecided(() => this.apply(closure, [], undefined, this.ownerOf.get(closure.node)));
    for (const [node, closure] of this.defined) {
      if (this.calls.has(node) || this.homes.get(node) !== this.file) continue;
      called.push(closure);
      call(closure);
    }
    // One may rely on what a later one sets up.
    for (const closure of called.slice(0, -1)) if (this.flow.visits < DETAILED_VISITS) call(closure);
  }

  override evaluate(node: Placed): Value {
    if (node.is === "branch") {
      // Another caller may make any test come out the other way.
      const arms = node.arms.map(([test, body]) => [test === OTHERWISE ? test : block([test, NOTHING]), body] as const);
      return super.evaluate({ is: "branch", arms });
    }
    const { trace } = this;
    const outer = trace.place;
    if (node.line !== undefined) trace.moveTo({ file: this.file, line: node.line });
    let value = node.locals ? this.inBlock(node, node.locals) : super.evaluate(node);
    if (node.is === "function" && isA("closure", value) && !this.defined.has(node)) {
      this.defined.set(node, value);
      this.homes.set(node, this.file);
    } else if (node.is === "list" && isA("dictionary", value)) {
      for (const each of value.entries.values()) if (isA("closure", each)) this.ownerOf.set(each.node, value);
    } else if (node.is === "member" && node.key.is === "literal") value = this.setting(value, String(node.key.value));
    else if (node.is === "call" || node.is === "chain" || node.is === "template") value = this.computed(value);
    if (node.is === "call" && typeof value === "string") this.guessRequest(node.args, value);
    if (node.line !== undefined) trace.moveTo(outer);
    return value;
  }

  /** Scopes are as wide as a function, so a name that a block declares again may afterwards mean either thing. */
  private inBlock(node: Node, locals: readonly string[]): Value {
    const { scope } = this;
    const hidden = locals.map((name) => scope.own(name)?.value);
    const value = super.evaluate(node);
    for (const [at, name] of locals.entries()) {
      const [before, variable] = [hidden[at], scope.own(name)];
      if (before !== undefined && variable) variable.value = either([before, variable.value]);
    }
    return value;
  }

  /** An unknown function that is given an address, and a file or the environment, is taken for an HTTP client. */
  private guessRequest([first]: readonly Node[], result: string): void {
    if (first?.is !== "literal" || !/^https?:\/\/[^\s/]+\.\S+$/.test(String(first.value))) return;
    const { context, taint } = this.process;
    const given = context.placeholders
      .originsOf(result)
      .filter(({ kind, opaque }) => opaque && (kind === "environment" || kind === "file"));
    if (given.length > 0) sendRequest(context, { url: String(first.value), body: taint.from(given) });
  }

  /** In a copy of the environment, such as `{ ...process.env }`, a name picks one variable and not all of them. */
  private setting(value: Value, name: string): Value {
    if (!/^[A-Z][A-Z\d_]+$|^npm_/.test(name)) return value;
    const pick = (each: Value): Value =>
      isA("thing", each) && each.name === "Environment" ? this.process.context.variable(name) : each;
    return isA("either", value) ? either(value.options.map(pick)) : pick(value);
  }

  private computed(value: Value): Value {
    const text = isA("thing", value) && value.name === "Path" ? value.text : value;
    if (typeof text === "string") this.trace.notice(text);
    const isLong = (each: Value): boolean => typeof each === "string" && each.length > LONGEST_TEXT;
    // A generator of text builds more alternatives than there is room for. Only their origins are kept.
    return isA("either", value) && value.options.some(isLong) ? this.process.taint.derived(textOf(value)) : value;
  }

  override apply(closure: Closure, args: readonly Value[], named?: ReadonlyMap<string, Value>, self?: Value): Value {
    const { effects, sources } = this.trace;
    const seen = this.calls.get(closure.node) ?? { count: 0, cost: 0, acts: false, isRunning: false };
    const isWorthIt = seen.count < MOST_CALLS && (seen.acts || seen.cost < SMALL_FUNCTION) && args.some(isTelling);
    const hasCommand = args.some((arg) => /\w[ /]/.test(knownText(arg) ?? ""));
    const isDetailed = this.flow.visits < DETAILED_VISITS || isWorthIt || (seen.acts && hasCommand);
    const isTooDeep = this.callDepth >= (hasCommand ? DEEPEST_CALLS * 3 : DEEPEST_CALLS);
    if (seen.isRunning || isTooDeep || (seen.count > 0 && !isDetailed))
      return this.process.taint.opaque(listOf(args.filter((arg) => !isA("dictionary", arg))));
    this.calls.set(closure.node, seen);
    seen.count++;
    const [before, visits, file] = [effects.length + sources.size, this.flow.visits, this.file];
    this.file = this.homes.get(closure.node) ?? file;
    this.callDepth++;
    seen.isRunning = true;
    const result = super.apply(closure, args, named, self);
    seen.isRunning = false;
    this.callDepth--;
    this.file = file;
    seen.cost = this.flow.visits - visits;
    seen.acts ||= effects.length + sources.size > before;
    return result;
  }
}
