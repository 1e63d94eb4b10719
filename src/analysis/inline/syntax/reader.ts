// The expression grammar that the four languages share. It never rejects: what it cannot place, it steps over.
import { LimitError } from "../../../common/limits.ts";
import type { Token } from "./scanner.ts";
import { block, branch, call, list, literal, member, NOTHING, type Node, named, not, OTHERWISE } from "./tree.ts";

const DEEPEST = 400;
const END: Token = { kind: "end", text: "", spaced: true, indent: -1 };

/** Operators from the loosest to the tightest. */
const LEVELS = [
  "or",
  "and",
  "= := += -= *= /= .= |= ||= &&= ??= //=",
  "?",
  "|| ?? // .. ...",
  "&&",
  "== === != !== eq ne =~ !~ < > <= >= <=> lt gt cmp in is instanceof",
  "| & ^ << >>",
  "+ - .",
  "* / % **",
];
const SAME_AS: Readonly<Record<string, string>> = {
  or: "||",
  "??": "||",
  and: "&&",
  "===": "==",
  eq: "==",
  "!==": "!=",
  ne: "!=",
  ".": "+",
};
let levels: ReadonlyMap<string, number> | undefined;

export const LEVEL = { any: 0, assignment: 2, choice: 3, comparison: 6, sum: 8, operand: 10 } as const;

export abstract class Reader {
  private readonly tokens: readonly Token[];
  private depth = 0;
  protected at = 0;
  /** A line break ends an expression that could go on. */
  protected abstract readonly endsAtLine: boolean;

  constructor(tokens: readonly Token[]) {
    this.tokens = tokens;
  }

  /** Reads a construct that a keyword starts, where a statement may stand. */
  protected abstract statement(): Node;
  /** Reads an operand that is particular to the language. */
  protected abstract special(): Node | undefined;
  /** Reads one call, index or member after an operand. */
  protected abstract suffix(node: Node): Node | undefined;
  /** Reads one item between brackets. */
  protected abstract item(closer: string): Node;

  program(): Node {
    return this.statements(() => false);
  }

  protected peek(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? END;
  }

  protected next(): Token {
    return this.tokens[this.at++] ?? END;
  }

  protected sees(...texts: readonly string[]): boolean {
    return texts.includes(this.peek().text);
  }

  protected accept(...texts: readonly string[]): boolean {
    if (!this.sees(...texts)) return false;
    this.at++;
    return true;
  }

  protected get onSameLine(): boolean {
    return this.peek().indent === undefined;
  }

  private deeper(read: () => Node): Node {
    if (++this.depth > DEEPEST) throw new LimitError("limit", "its code is nested too deeply to follow");
    const node = read();
    this.depth--;
    return node;
  }

  private many(isDone: () => boolean, read: () => Node): Node[] {
    const nodes: Node[] = [];
    while (this.peek().kind !== "end" && !isDone()) {
      if (this.accept(",", ";")) continue;
      const before = this.at;
      const node = this.deeper(read);
      if (this.at === before) this.at++;
      else nodes.push(node);
    }
    return nodes;
  }

  protected statements(isDone: () => boolean): Node {
    return block(this.many(isDone, () => this.statement()));
  }

  /** Statements in braces, or else a single one. */
  protected body(): Node {
    return this.accept("{") ? this.statements(() => this.accept("}")) : this.deeper(() => this.statement());
  }

  protected items(closer: string): Node[] {
    return this.many(
      () => this.accept(closer),
      () => this.item(closer),
    );
  }

  /** Items apart by commas, with no brackets round them. */
  protected series(read: () => Node): Node[] {
    const nodes = [read()];
    while (this.accept(",")) nodes.push(read());
    return nodes;
  }

  protected tuple(read: () => Node): Node {
    const nodes = this.series(read);
    return nodes.length === 1 ? (nodes[0] ?? NOTHING) : list(nodes);
  }

  /** What follows an opening parenthesis: a grouped expression, or a list. */
  protected group(): Node {
    const items = this.items(")");
    const [only] = items;
    return only && items.length === 1 && only.is !== "pair" && this.peek(-2).text !== "," ? only : list(items);
  }

  protected index(of: Node): Node {
    const [key = NOTHING, ...others] = this.items("]");
    return { is: "member", of, key: others.length === 0 ? key : list([key, ...others]) };
  }

  /** `.name`, `[key]` and `(arguments)`, as Python and JavaScript write them. */
  protected plainSuffix(node: Node): Node | undefined {
    if (this.accept(".")) return member(node, this.next().text);
    if (this.accept("[")) return this.index(node);
    return this.accept("(") ? { is: "call", callee: node, args: this.items(")") } : undefined;
  }

  protected expression(loosest: number = LEVEL.any): Node {
    levels ??= new Map(LEVELS.flatMap((row, level) => row.split(" ").map((operator) => [operator, level] as const)));
    return this.deeper(() => {
      let left = this.operand();
      let rest: [string, Node][] = [];
      const soFar = (): Node => (rest.length === 0 ? left : { is: "chain", first: left, rest });
      while (this.onSameLine || !this.endsAtLine) {
        const { text } = this.peek();
        const level = levels?.get(text);
        if (level === undefined || level < loosest) break;
        this.at++;
        if (level === LEVEL.assignment || level === LEVEL.choice) {
          left = level === LEVEL.choice ? this.choice(soFar()) : this.assignment(soFar(), text);
          rest = [];
        } else rest.push([SAME_AS[text] ?? text, this.expression(level + 1)]);
      }
      return soFar();
    });
  }

  protected assigned(): Node {
    return this.expression(LEVEL.assignment);
  }

  protected assignment(target: Node, operator: string, value: Node = this.assigned()): Node {
    const applied = operator.slice(0, -1).replace(":", "");
    return {
      is: "assign",
      target,
      value: applied ? { is: "chain", first: target, rest: [[SAME_AS[applied] ?? applied, value]] } : value,
    };
  }

  private choice(test: Node): Node {
    const chosen = this.expression(LEVEL.assignment);
    return branch([test, chosen], [OTHERWISE, this.accept(":") ? this.expression(LEVEL.assignment) : NOTHING]);
  }

  protected operand(): Node {
    let node = this.special() ?? this.common();
    for (let longer = this.suffix(node); longer !== undefined; longer = this.suffix(node)) node = longer;
    return node;
  }

  private common(): Node {
    const token = this.peek();
    if (token.kind === "value") return this.next().node ?? NOTHING;
    if (this.accept("not")) return not(this.expression(LEVEL.comparison));
    if (this.accept("!")) return not(this.expression(LEVEL.operand));
    if (this.accept("*", "**", "...")) return { is: "spread", of: this.expression(LEVEL.choice) };
    if (this.accept("-", "+", "~", "++", "--")) {
      const value = this.expression(LEVEL.operand);
      const isNegative = token.text === "-" && value.is === "literal" && typeof value.value === "number";
      return isNegative ? literal(-value.value) : call("<changed>", value);
    }
    if (this.accept("(")) return this.group();
    if (this.accept("[")) return list(this.items("]"));
    if (this.accept("{")) return { is: "list", items: this.items("}"), keyed: true };
    return token.kind === "word" ? named(this.next().text) : NOTHING;
  }
}
