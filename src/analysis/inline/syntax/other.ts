// One loose grammar for PHP, Lua, R, Julia, Go and the like: calls, strings, assignments and braces.
import { singleQuoted } from "./commands.ts";
import { LEVEL, Reader } from "./reader.ts";
import { interpolated, Scanner, type Token } from "./scanner.ts";
import { block, call, declare, literal, member, NOTHING, type Node, named, pair, perhaps } from "./tree.ts";

/** A dotted name is one word, since a dot by itself joins strings in PHP. */
const WORD = /\$\w+|[A-Za-z_]\w*(?:(?:\.|::)\w+)*(?:!(?=\())?/y;
const QUOTE = /["'`]/y;
const IGNORED = /\/\/[^\n]*|--[ -][^\n]*|\/\*[\s\S]*?(?:\*\/|$)|<\?php|\?>/y;
const APPLESCRIPT_SHELL = /do (?:shell )?script\s+"/y;
const VARIABLE = /\\[\s\S]|\{(\$\w+)\}|\$[A-Za-z_]\w*/g;
const SPELLED_AS: Readonly<Record<string, string>> = { "..": ".", "=>": ":" };

function readLiteral(scanner: Scanner): Node | undefined {
  if (scanner.take(IGNORED)) return NOTHING;
  if (scanner.take(APPLESCRIPT_SHELL))
    return call("shell_exec", singleQuoted(scanner.quoted('"').replaceAll('\\"', '"')));
  const quote = scanner.take(QUOTE)?.[0];
  if (quote === undefined) return;
  const raw = scanner.quoted(quote);
  if (quote === "'") return singleQuoted(raw);
  const isPhp = /^\s*<\?php|\$\w+ ?=[^=]|\bas \$/.test(scanner.source.slice(0, 2_000));
  const text = interpolated(raw, VARIABLE, ({ 0: whole, 1: braced, index }) =>
    isPhp && whole[0] !== "\\" ? [named(braced ?? whole), index + whole.length] : undefined,
  );
  return quote === "`" && !/^\s*package /.test(scanner.source) ? call("shell_exec", text) : text;
}

export function readOther(source: string): Node {
  const tokens = new Scanner(source)
    .scan({ word: WORD, literal: readLiteral })
    .flatMap((token): Token[] =>
      token.node === NOTHING
        ? []
        : [token.kind === "mark" ? { ...token, text: SPELLED_AS[token.text] ?? token.text } : token],
    );
  return block([new OtherReader(tokens).program(), call("main")]);
}

class OtherReader extends Reader {
  protected readonly endsAtLine = false;

  protected statement(): Node {
    if (this.sees("{")) return perhaps(this.body());
    if (this.accept("echo")) return call("print", ...this.series(() => this.expression()));
    if (this.accept("include", "include_once", "require_once")) return call("source", this.expression());
    if (this.sees("function", "func") && this.peek(1).kind === "word") {
      this.at++;
      return declare(named(this.next().text), this.definition());
    }
    // Go's `value, err := call()`.
    if (this.peek(1).text === "," && [":=", "="].includes(this.peek(3).text)) {
      const target = named(this.next().text);
      this.at += 3;
      return this.assignment(target, "=");
    }
    if (!this.accept("foreach") || !this.accept("(")) return this.expression();
    const [over = NOTHING, ...names] = this.items(")");
    const target = names.at(-1) ?? NOTHING;
    return { is: "loop", target: target.is === "pair" ? target.value : target, over, body: this.body() };
  }

  /** Without braces, a body is not told apart from the code that follows it. */
  private definition(): Node {
    const params = this.accept("(") ? this.items(")") : [];
    while (this.onSameLine && (this.sees(":") || (this.peek().kind === "word" && this.peek(1).text === "{"))) this.at++;
    return { is: "function", params, body: this.sees("{") ? this.body() : NOTHING };
  }

  protected special(): Node | undefined {
    if (this.accept("@", "\\", "new")) return this.expression(LEVEL.operand);
    if (this.accept("function", "func")) return this.definition();
    return this.accept("true", "TRUE") ? literal(true) : undefined;
  }

  protected suffix(node: Node): Node | undefined {
    if (this.accept("->")) return member(node, this.next().text);
    return this.sees(".") || !this.onSameLine ? undefined : this.plainSuffix(node);
  }

  protected item(): Node {
    if (this.peek().kind === "word" && this.peek().text[0] !== "$" && ["=", ":"].includes(this.peek(1).text)) {
      const key = literal(this.next().text);
      this.at++;
      return pair(key, this.expression(LEVEL.choice));
    }
    const node = this.expression();
    return this.accept(":") ? pair(node, this.expression(LEVEL.choice)) : node;
  }
}
