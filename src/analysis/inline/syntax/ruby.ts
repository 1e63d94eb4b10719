import type { Analysis } from "../../analysis.ts";
import { CommandReader, singleQuoted, wordList } from "./commands.ts";
import { LEVEL } from "./reader.ts";
import { closingOf, interpolated, Scanner } from "./scanner.ts";
import {
  type Arm,
  asKey,
  block,
  call,
  declare,
  literal,
  member,
  NOTHING,
  type Node,
  named,
  OTHERWISE,
  pair,
  perhaps,
  repeat,
} from "./tree.ts";

const WORD = /(?:\$|@@?)?[A-Za-z_]\w*(?:[?!](?!=))?|\$[^\s\w]|\$\d/y;
const QUOTE = /["'`]/y;
const SYMBOL = /(?<![:\w"']):([A-Za-z_]\w*[?!]?)/y;
const PERCENT = /%([qQwWiIxr]?)([^\w\s=])/y;
const HEREDOC = /<<[~-]?(?:(["'`])(\w+)\1|([A-Z_]\w*))/y;
const DOCUMENTATION = /(?<![^\n])=begin\b[\s\S]*?(?:\n=end|$)/y;
const SLASH = /\//y;
const FLAGS = /[a-z]*/y;
const HOLE_START = /\\[\s\S]|#\{/g;
const CONSTANTS: ReadonlyMap<string, boolean> = new Map([
  ["true", true],
  ["false", false],
  ["nil", false],
]);

export function readRuby(source: string, analysis: Analysis): Node {
  const expanded = (raw: string, quote: string): Node => {
    if (quote === "'" || quote === "q") return singleQuoted(raw);
    const text = interpolated(raw, HOLE_START, ({ 0: start, index }) => {
      if (start !== "#{") return;
      const end = closingOf(raw, index + 1);
      return [analysis.nested(() => readRuby(raw.slice(index + 2, end), analysis)) ?? NOTHING, end + 1];
    });
    return quote === "`" || quote === "x" ? call("<shell>", text) : text;
  };
  const readLiteral = (scanner: Scanner): Node | undefined => {
    const pattern = (raw: string): Node => call("<pattern>", literal(raw), literal(scanner.take(FLAGS)?.[0] ?? ""));
    const quote = scanner.take(QUOTE)?.[0];
    if (quote) return expanded(scanner.quoted(quote, quote === "'" ? undefined : "#"), quote);
    const symbol = scanner.take(SYMBOL)?.[1];
    if (symbol) return literal(symbol);
    if (scanner.take(DOCUMENTATION)) return NOTHING;
    const heredoc = scanner.take(HEREDOC);
    if (heredoc) return expanded(scanner.heredoc(heredoc[2] ?? heredoc[3] ?? ""), heredoc[1] ?? '"');
    if (!"/%".includes(source[scanner.at] ?? "") || !scanner.expectsValue()) return;
    if (scanner.take(SLASH)) return pattern(scanner.quoted("/"));
    const [, kind = "", opener] = scanner.take(PERCENT) ?? [];
    if (opener === undefined) return;
    const raw = scanner.quoted(opener);
    return kind === "r" ? pattern(raw) : /[wi]/i.test(kind) ? wordList(raw) : expanded(raw, kind);
  };
  return new RubyReader(new Scanner(source).scan({ word: WORD, literal: readLiteral })).program();
}

class RubyReader extends CommandReader {
  protected readonly endsAtLine = true;
  /** A `do` here belongs to something further out: a loop's head, or a call with no parentheses. */
  private leavesDo = false;

  protected statement(): Node {
    const isMultiple = this.peek().kind === "word" && this.peek(1).text === ",";
    const node = isMultiple ? this.tuple(() => named(this.next().text)) : this.expression();
    return this.modified(
      isMultiple && this.accept("=")
        ? this.assignment(
            node,
            "=",
            this.tuple(() => this.assigned()),
          )
        : node,
    );
  }

  protected startsArgument(): boolean {
    const isPrefix = this.sees("*", "**", "&", "-", "!", ":") && !this.peek(1).spaced;
    return this.peek().spaced && (isPrefix || this.sees("[", "->"));
  }

  private withoutDo<Result>(read: () => Result, leavesDo = true): Result {
    const before = this.leavesDo;
    this.leavesDo = leavesDo;
    const result = read();
    this.leavesDo = before;
    return result;
  }

  private clause(): Node {
    this.accept("then", "do");
    return this.withoutDo(
      () => this.statements(() => this.sees("end", "else", "elsif", "when", "rescue", "ensure")),
      false,
    );
  }

  private untilEnd(): Node {
    const parts = [this.clause()];
    while (this.peek().kind !== "end" && this.next().text !== "end") parts.push(perhaps(this.clause()));
    return block(parts);
  }

  private conditional(): Node {
    const arms: Arm[] = [[this.test(), this.clause()]];
    while (this.accept("elsif")) arms.push([this.test(), this.clause()]);
    if (this.accept("else")) arms.push([OTHERWISE, this.clause()]);
    this.accept("end");
    return { is: "branch", arms };
  }

  private closure(given: readonly Node[] = []): Node {
    const isBraced = this.next().text === "{";
    const params = [...given];
    if (this.accept("|"))
      while (this.peek().kind !== "end" && !this.accept("|"))
        if (this.next().kind === "word") params.push(named(this.peek(-1).text));
    const body = isBraced ? this.statements(() => this.accept("}")) : this.untilEnd();
    return { is: "function", params: params.length > 0 ? params : [named("it")], body };
  }

  private called(callee: Node): Node {
    const args = this.withoutDo(() => this.arguments());
    if (this.onSameLine && (this.sees("{") || (this.sees("do") && !this.leavesDo))) args.push(this.closure());
    return args.length === 0 && callee.is === "name" && callee.name !== "print" ? callee : { is: "call", callee, args };
  }

  protected special(): Node | undefined {
    const { kind, text } = this.peek();
    if (this.accept("->")) return this.closure(this.accept("(") ? this.items(")") : []);
    if (this.accept("&", "::")) return this.expression(LEVEL.operand);
    if (kind !== "word" || text === "not" || text === "end") return;
    this.at++;
    const constant = CONSTANTS.get(text);
    if (constant !== undefined) return literal(constant);
    if (text === "if" || text === "unless") return this.conditional();
    if (text === "while" || text === "until")
      return repeat(this.loopTest(this.withoutDo(() => this.expression())), this.untilEnd());
    if (/^(?:begin|case|class|module)$/.test(text)) return this.untilEnd();
    if (text === "next" || text === "break") return { is: "leave" };
    if (text === "return") return { is: "leave", value: block(this.arguments()) };
    if (text === "for") {
      const target = this.tuple(() => named(this.next().text));
      this.accept("in");
      return { is: "loop", target, over: this.withoutDo(() => this.expression()), body: this.untilEnd() };
    }
    if (text !== "def") return /^[$@]/.test(text) ? named(text) : this.called(named(text === "_1" ? "it" : text));
    if (this.peek(1).text === ".") this.at += 2;
    return declare(named(this.next().text), {
      is: "function",
      params: this.arguments(),
      body: this.accept("=") ? this.expression() : this.untilEnd(),
    });
  }

  protected suffix(node: Node): Node | undefined {
    if (this.accept(".", "&.", "::")) {
      const callee = member(node, this.sees("(") ? "call" : this.next().text);
      return this.sees("=") || (this.peek(-2).text === "::" && !this.sees("(")) ? callee : this.called(callee);
    }
    if (this.peek().spaced || !this.accept("[")) return;
    return node.is === "name" && node.name === "Dir" ? call("Dir.glob", ...this.items("]")) : this.index(node);
  }

  protected item(): Node {
    if (this.peek(1).text === ":" && !this.peek(1).spaced) {
      const key = this.next();
      this.at++;
      return pair(key.node ?? asKey(named(key.text)), this.expression(LEVEL.assignment));
    }
    const node = this.expression(LEVEL.assignment);
    return this.accept("=>") ? pair(node, this.expression(LEVEL.assignment)) : node;
  }
}
