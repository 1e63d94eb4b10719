import type { Analysis } from "../../analysis.ts";
import { LEVEL, Reader } from "./reader.ts";
import { closingOf, interpolated, Scanner, unescaped } from "./scanner.ts";
import {
  type Arm,
  asKey,
  block,
  branch,
  call,
  declare,
  list,
  literal,
  member,
  NOTHING,
  type Node,
  named,
  not,
  OTHERWISE,
  pair,
  perhaps,
  repeat,
} from "./tree.ts";

const WORD = /[A-Za-z_\u00aa-\ud7ff][\w\u00aa-\ud7ff]*/y;
const STRING_START = /([rbfu]{0,2})("""|'''|"|')/iy;
const YIELDED = named("<yielded>");
const FIELD_START = /\{\{|\}\}|\{/g;
const CONSTANTS: ReadonlyMap<string, boolean> = new Map([
  ["True", true],
  ["False", false],
  ["None", false],
]);

export function readPython(source: string, analysis: Analysis): Node {
  const readString = (scanner: Scanner): Node | undefined => {
    const [, prefix = "", quote] = scanner.take(STRING_START) ?? [];
    if (quote === undefined) return;
    const raw = scanner.quoted(quote);
    const plain = (text: string): string => (/r/i.test(prefix) ? text : unescaped(text, true));
    if (!/f/i.test(prefix)) return literal(plain(raw));
    const field = ({ 0: start, index }: RegExpExecArray): [Node, number] => {
      if (start.length === 2) return [literal(start.slice(1)), index + 2];
      const end = closingOf(raw, index);
      const code = raw.slice(index + 1, end).replace(/=?(?:![rsa])?(?::[^:'"\])]*)?$/, "");
      return [analysis.nested(() => readPython(code, analysis)) ?? NOTHING, end + 1];
    };
    return interpolated(raw, FIELD_START, field, plain);
  };
  return new PythonReader(new Scanner(source).scan({ word: WORD, joinsBrackets: true, literal: readString })).program();
}

class PythonReader extends Reader {
  protected readonly endsAtLine = true;
  private indent = 0;
  private yields = false;

  protected statement(): Node {
    this.indent = this.peek().indent ?? this.indent;
    this.accept("async");
    if (this.accept("import")) return block(this.series(() => this.imported("")));
    if (this.accept("from")) return this.importFrom();
    if (this.accept("if")) return this.conditional();
    if (this.accept("while")) return repeat(this.value(), this.suite());
    if (this.accept("for")) return { is: "loop", ...this.loopHead(), body: this.suite() };
    if (this.accept("with")) return block([...this.series(() => this.item("")), this.suite()]);
    if (this.accept("try", "finally")) return this.suite();
    if (this.accept("except", "else")) return perhaps(block([this.item(""), this.suite()]));
    if (this.accept("def")) return this.definition();
    if (this.accept("class")) return this.classDefinition();
    if (this.accept("global", "nonlocal")) return call("<global>", ...this.series(() => literal(this.next().text)));
    const isOldPrint = this.sees("print") && this.peek(1).kind !== "mark" && this.peek(1).indent === undefined;
    if (isOldPrint && this.next()) return call("print", this.assigned());
    if (this.accept("continue", "break")) return { is: "leave" };
    if (this.accept("return")) return { is: "leave", value: this.onSameLine ? this.assigned() : NOTHING };
    const target = this.tuple(() => this.value());
    // A type after a name, or the head of `match` or `case`.
    if (this.sees(":") && this.peek(1).indent !== undefined) return block([target, perhaps(this.suite())]);
    if (this.accept(":")) this.expression(LEVEL.choice);
    return this.onSameLine && /^[-+*/|]?=$/.test(this.peek().text) ? this.assignment(target, this.next().text) : target;
  }

  protected override assigned(): Node {
    return this.tuple(() => this.value(LEVEL.assignment));
  }

  /** An expression with Python's own loose forms, which stops before `=` unless told otherwise. */
  private value(loosest: number = LEVEL.choice): Node {
    const value = this.logical(loosest);
    if (!this.onSameLine) return value;
    if (this.accept(":=")) return { is: "assign", target: value, value: this.logical() };
    const arms: Arm[] = [];
    let last = value;
    while (this.onSameLine && this.accept("if")) {
      arms.push([this.logical(), last]);
      last = this.accept("else") ? this.logical() : NOTHING;
    }
    return arms.length === 0 ? value : { is: "branch", arms: [...arms, [OTHERWISE, last]] };
  }

  private logical(loosest: number = LEVEL.choice): Node {
    const comparison = (): Node => {
      const first = this.expression(loosest);
      if (!this.sees("not") || this.peek(1).text !== "in") return first;
      this.at += 2;
      return not({ is: "chain", first, rest: [["in", this.expression(LEVEL.comparison + 1)]] });
    };
    const joined = (word: string, operator: string, read: () => Node): Node => {
      const first = read();
      const rest: [string, Node][] = [];
      while (this.accept(word)) rest.push([operator, read()]);
      return rest.length === 0 ? first : { is: "chain", first, rest };
    };
    return joined("or", "||", () => joined("and", "&&", comparison));
  }

  private suite(): Node {
    const outer = this.indent;
    this.accept(":");
    const body = this.statements(() => (this.peek().indent ?? Number.POSITIVE_INFINITY) <= outer);
    this.indent = outer;
    return body;
  }

  private conditional(): Node {
    const arms: Arm[] = [[this.value(), this.suite()]];
    while (this.peek().indent === this.indent && this.sees("elif", "else")) {
      arms.push([this.next().text === "else" ? OTHERWISE : this.value(), this.suite()]);
    }
    return { is: "branch", arms };
  }

  private loopHead(read: () => Node = () => this.tuple(() => this.value())): { target: Node; over: Node } {
    const target = this.tuple(() => this.expression(LEVEL.sum));
    this.accept("in");
    return { target, over: read() };
  }

  private dottedName(): string {
    let name = this.next().text;
    while (this.onSameLine && this.accept(".")) name += `.${this.next().text}`;
    return name;
  }

  private imported(prefix: string): Node {
    if (this.sees(")")) return NOTHING;
    const name = this.dottedName();
    if (name === "*") return call("<use>", literal(prefix.slice(0, -1)));
    if (this.accept("as")) return declare(named(this.next().text), call("<import>", literal(prefix + name)));
    const [head = ""] = name.split(".");
    return declare(named(head), call("<import>", literal(prefix + head)));
  }

  private importFrom(): Node {
    const module = this.dottedName();
    this.accept("import");
    this.accept("(");
    return block(this.series(() => this.imported(`${module}.`)));
  }

  private definition(): Node {
    const name = named(this.next().text);
    const params = this.accept("(") ? this.items(")") : [];
    if (this.accept("->")) this.expression(LEVEL.choice);
    const outer = this.yields;
    this.yields = false;
    const suite = this.suite();
    // A generator is a function that returns the list of what it yields.
    const body = this.yields ? block([declare(YIELDED, list([])), perhaps(suite), YIELDED]) : suite;
    this.yields = outer;
    return declare(name, { is: "function", params, body });
  }

  private classDefinition(): Node {
    const name = this.operand();
    const body = this.suite();
    const members = body.is === "block" ? body.body : [];
    const items = members.map((each) => (each.is === "assign" ? pair(asKey(each.target), each.value) : each));
    return declare(name.is === "call" ? name.callee : name, { is: "list", items, keyed: true });
  }

  protected special(): Node | undefined {
    const constant = CONSTANTS.get(this.peek().text);
    if (constant !== undefined && this.next()) return literal(constant);
    if (this.accept("await")) return this.expression(LEVEL.choice);
    if (this.accept("yield")) {
      this.yields = true;
      const callee = member(YIELDED, this.accept("from") ? "extend" : "append");
      return { is: "call", callee, args: this.onSameLine ? [this.assigned()] : [] };
    }
    if (this.accept("lambda")) {
      const params = this.sees(":") ? [] : this.series(() => this.expression(LEVEL.assignment));
      this.accept(":");
      return { is: "function", params, body: this.value() };
    }
    if (this.accept("[")) {
      const items = this.items("]");
      return items.length === 1 && items[0]?.is === "loop" ? items[0] : list(items);
    }
    if (this.peek().kind !== "value" || this.peek(1).kind !== "value") return;
    const parts = [this.next().node ?? NOTHING];
    while (this.onSameLine && this.peek().kind === "value") parts.push(this.next().node ?? NOTHING);
    return { is: "template", parts };
  }

  protected suffix(node: Node): Node | undefined {
    return this.onSameLine ? this.plainSuffix(node) : undefined;
  }

  protected item(closer: string): Node {
    let node = this.value();
    if (this.accept("as")) return declare(this.operand(), node);
    if (closer === "") return node;
    if (this.accept(":")) {
      const value = this.value();
      // Between parentheses a colon gives a parameter's type.
      if (closer !== ")") node = closer === "]" ? call("<slice>", node, value) : pair(node, value);
    }
    if (this.accept("=")) return pair(asKey(node), this.value());
    const clauses: ({ target: Node; over: Node } | Node)[] = [];
    while (this.sees("for", "if"))
      clauses.push(this.next().text === "if" ? this.logical() : this.loopHead(() => this.logical()));
    for (const clause of clauses.reverse()) {
      node =
        "is" in clause ? branch([clause, node], [OTHERWISE, { is: "leave" }]) : { is: "loop", ...clause, body: node };
    }
    return node;
  }
}
