// Follows the shared tree: variables, branches, loops and the script's own functions. Library calls have the effects.
import { LimitError } from "../../common/limits.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import { Dispatcher } from "./dispatch.ts";
import { Flow } from "./flow.ts";
import type { Library, Runner } from "./library/call.ts";
import { negated, operate } from "./operators.ts";
import type { Process } from "./process.ts";
import { noteRemoval } from "./removals.ts";
import { Scope } from "./scope.ts";
import type { Arm, Node, NodeOf } from "./syntax/tree.ts";
import { type Closure, dictionaryOf, either, isA, knownText, listOf, textOf, truthOf, type Value } from "./values.ts";

const DEEPEST = 800;
const DEEPEST_RECURSION = 8;
const LONGEST_LIST = 100_000;

export class Evaluator implements Runner {
  readonly process: Process;
  readonly opened: Set<string> = new Set();
  scope: Scope = new Scope();
  readonly flow: Flow;
  private readonly library: Library;
  private readonly dispatcher: Dispatcher;
  private readonly running: Node[] = [];
  private depth = 0;
  private returned: Value[] = [];
  constructor(process: Process, library: Library) {
    this.process = process;
    this.library = library;
    this.flow = new Flow(process);
    this.dispatcher = new Dispatcher(this, library);
  }

  evaluate(node: Node): Value {
    this.flow.visits++;
    if (++this.depth > DEEPEST) throw new LimitError("limit", "its code is nested too deeply to follow");
    const value = this.valueOf(node);
    this.depth--;
    return value;
  }

  runSource(source: string): Value {
    const { analysis } = this.process.context;
    return analysis.nested(() => this.evaluate(this.library.read(analysis.produced(source), analysis))) ?? UNKNOWN;
  }

  global(name: string): Value {
    return this.dispatcher.global(name);
  }

  call(callee: Value, args: readonly Value[], method?: string): Value {
    return this.dispatcher.call(callee, method, args);
  }

  private valueOf(node: Node): Value {
    switch (node.is) {
      case "literal":
        return node.value;
      case "template":
        return node.parts.reduce<Value>((text, part) => operate(this.process, "+", text, this.evaluate(part)), "");
      case "name": {
        const value = this.scope.find(node.name)?.value;
        if (value === undefined) return this.global(node.name);
        return this.library.callsBareNames && isA("closure", value) && value.node.params.length === 0
          ? this.apply(value, [])
          : value;
      }
      case "member":
        return this.dispatcher.member(this.evaluate(node.of), this.evaluate(node.key));
      case "call":
        return this.called(node);
      case "list": {
        const { args, named } = this.gathered(node.items, node.keyed);
        return (node.keyed && (named.size > 0 || args.length === 0)) || named.size > 0
          ? dictionaryOf(named)
          : listOf(args);
      }
      case "pair":
        return this.evaluate(node.value);
      case "spread":
        return this.evaluate(node.of);
      case "not":
        return negated(truthOf(this.evaluate(node.of)) ?? UNKNOWN);
      case "chain":
        return node.rest.reduce(
          (left, [operator, right]) => this.combined(left, operator, right),
          this.evaluate(node.first),
        );
      case "assign": {
        const value = this.evaluate(node.value);
        this.assign(node.target, value, node.declares);
        return value;
      }
      case "function":
        return { is: "closure", node, scope: this.scope };
      case "block":
        return node.body.reduce<Value>((last, each) => (this.flow.leaving ? last : this.evaluate(each)), UNKNOWN);
      case "branch":
        return this.branch(node.arms);
      case "loop":
        return listOf(
          this.flow.each(this.evaluate(node.over), (item) => {
            this.assign(node.target, item, true);
            return this.evaluate(node.body);
          }),
        );
      case "leave":
        if (node.value) this.returned.push(this.evaluate(node.value));
        this.flow.leaving = node.value ? "function" : "turn";
        return UNKNOWN;
    }
  }

  private gathered(nodes: readonly Node[], keyed = false): { args: Value[]; named: Map<string, Value> } {
    const args: Value[] = [];
    const named = new Map<string, Value>();
    for (const node of nodes) {
      const key = node.is === "pair" ? textOf(this.evaluate(node.key)) : undefined;
      const value = this.evaluate(node);
      if (key !== undefined) named.set(key, value);
      else if (keyed && node.is === "name") named.set(node.name, value);
      else if (node.is !== "spread") args.push(value);
      else if (isA("dictionary", value)) for (const entry of value.entries) named.set(...entry);
      else if (isA("list", value) && args.length + value.items.length < LONGEST_LIST)
        for (const item of value.items) args.push(item);
      else if (keyed) named.set(UNKNOWN, value);
      else args.push(this.process.taint.derived(value));
    }
    this.process.context.analysis.listed(args.length);
    return { args, named };
  }

  private called(node: NodeOf<"call">): Value {
    const { callee, args: given } = node;
    const target =
      callee.is === "name"
        ? (this.scope.find(callee.name)?.value ?? this.global(callee.name))
        : this.evaluate(callee.is === "member" ? callee.of : callee);
    const method = callee.is === "member" ? textOf(this.evaluate(callee.key)) : undefined;
    const { args, named } = this.gathered(given);
    const setter =
      callee.is === "name" && isA("thing", target) ? this.library.setsFirstArgument?.includes(target.name) : false;
    noteRemoval(this.process, node, target, method, args);
    const result = this.dispatcher.call(target, method, args, named);
    if (setter && given[0]) this.assign(given[0], result);
    return result;
  }

  private combined(left: Value, operator: string, right: Node): Value {
    if (operator !== "&&" && operator !== "||") return operate(this.process, operator, left, this.evaluate(right));
    const truth = this.flow.decides ? truthOf(left) : undefined;
    if (truth !== undefined) return truth === (operator === "||") ? left : this.evaluate(right);
    const value = this.flow.undecided(() => this.evaluate(right));
    if (operator === "&&") return value === false ? false : either([UNKNOWN, value]);
    return value === true ? true : either([left, value]);
  }

  private assign(target: Node, value: Value, declares = false): void {
    if (target.is === "name") {
      const variable =
        declares || this.library.assignsLocally ? this.scope.own(target.name) : this.scope.find(target.name);
      if (variable === undefined) this.scope.define(target.name, value);
      else this.flow.set(variable, value);
    } else if (target.is === "member")
      this.dispatcher.call(this.global("<set>"), undefined, [
        this.evaluate(target.of),
        this.evaluate(target.key),
        listOf([value]),
      ]);
    else if (target.is === "assign") this.assign(target.target, value, declares);
    else if (target.is === "spread") this.assign(target.of, value, declares);
    else if (target.is === "list") {
      for (const [index, each] of target.items.entries()) {
        const inner = each.is === "assign" ? each.target : each;
        const key =
          inner.is === "pair" ? this.evaluate(inner.key) : target.keyed && inner.is === "name" ? inner.name : index;
        const isWhole = each.is === "spread" || (target.items.length === 1 && !target.keyed && !isA("list", value));
        this.assign(
          inner.is === "pair" ? inner.value : inner,
          isWhole ? value : this.dispatcher.member(value, key),
          declares,
        );
      }
    }
  }

  private branch(arms: readonly Arm[]): Value {
    const values: Value[] = [];
    for (const [test, body] of arms) {
      const tested = truthOf(this.evaluate(test));
      const truth = this.flow.decides ? tested : undefined;
      if (truth === true && values.length === 0) return this.evaluate(body);
      if (truth !== false) values.push(this.flow.undecided(() => this.evaluate(body)));
      if (truth === true) break;
    }
    return either(values);
  }

  perhaps(callback: Value, args: readonly Value[]): Value {
    return this.flow.undecided(() => this.call(callback, args));
  }

  apply({ node, scope }: Closure, args: readonly Value[], named?: ReadonlyMap<string, Value>, self?: Value): Value {
    // A function that calls itself is followed only while it walks known paths.
    const entered = this.running.filter((each) => each === node).length;
    if (entered > 0 && (entered >= DEEPEST_RECURSION || this.flow.isSpent || knownText(args[0]) === undefined))
      return this.process.taint.derived(listOf([...args]));
    const outer = { scope: this.scope, returned: this.returned };
    this.scope = new Scope(scope);
    this.returned = [];
    this.running.push(node);
    const [first] = node.params;
    const given =
      self !== undefined && first?.is === "name" && /^(?:self|cls)$/.test(first.name) ? [self, ...args] : args;
    if (self !== undefined) this.scope.define("this", self);
    for (const [index, param] of node.params.entries()) {
      const name = param.is === "pair" ? textOf(this.evaluate(param.key)) : param.is === "name" ? param.name : "";
      const fallback = (): Value =>
        param.is === "pair" || param.is === "assign" ? this.evaluate(param.value) : UNKNOWN;
      const value =
        param.is === "spread" ? listOf(given.slice(index)) : (named?.get(name) ?? given[index] ?? fallback());
      this.assign(name === "" ? param : { is: "name", name }, value, true);
    }
    const last = this.process.context.analysis.nested(() => this.evaluate(node.body)) ?? UNKNOWN;
    const result = either(this.flow.leaving === undefined ? [...this.returned, last] : this.returned);
    this.running.pop();
    this.flow.leaving = undefined;
    this.scope = outer.scope;
    this.returned = outer.returned;
    return result;
  }
}
