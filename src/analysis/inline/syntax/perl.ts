// Every variable is named with `$`, whatever its sigil, since `$list[0]` and `@list` are the same thing.
import type { Analysis } from "../../analysis.ts";
import { CommandReader, singleQuoted, wordList } from "./commands.ts";
import { LEVEL } from "./reader.ts";
import { interpolated, Scanner } from "./scanner.ts";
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
  not,
  OTHERWISE,
  pair,
  repeat,
} from "./tree.ts";

const WORD = /(?:\$#?|[@%])\$*(?:\w+(?:::\w+)*|\{\w+\})|\$[^\s\w{$]|\$\$|[A-Za-z_]\w*(?:::\w+)*/y;
const QUOTE = /["'`]/y;
const QUOTE_OPERATOR = /(?<!->|sub )(qq|qw|qx|qr|q|m|s|tr|y)(?:([^\w\s,;)=}])|\s+([({[/]))/y;
const HEREDOC = /<<~?(?:(["'`])([^\n"'`]*)\1|([A-Za-z_]\w*))/y;
const ANGLES = /<<>>|<([^\s<>=]*)>/y;
const FILE_TEST = /-([defl])(?=\s+[$"'])/y;
const DOCUMENTATION = /(?<![^\n])(?:=[a-z][\s\S]*?(?:\n=cut|$)|__(?:END|DATA)__[\s\S]*)/y;
const SLASH = /\//y;
const OPENER = /\s*(\S)/y;
const FLAGS = /[a-z]*/y;
const VARIABLE = /\\[\s\S]|[$@](?:\{\w+\}|\w+)(?:(?:->)?(?:\{[\w$'"]+\}|\[[\w$-]+\]))*/g;
const TAKES_ONE =
  /^(?:chdir|chomp|defined|exists|length|lc|uc|ref|scalar|shift|pop|keys|values|close|rmdir|readdir|glob)$/;
const TAKES_BLOCK = /^(?:map|grep|sort|first|any)$/;
const PRINTS = /^(?:print|printf|say)$/;

export function readPerl(source: string, analysis: Analysis): Node {
  const inner = (code: string): Node => analysis.nested(() => readPerl(code, analysis)) ?? NOTHING;
  const expanded = (raw: string, quote: string): Node => {
    if (quote === "'" || quote === "q") return singleQuoted(raw);
    const text = interpolated(raw, VARIABLE, ({ 0: code, index }) =>
      code[0] === "\\" ? undefined : [inner(code), index + code.length],
    );
    return quote === "`" || quote === "qx" ? call("<shell>", text) : text;
  };
  const operator = (scanner: Scanner, name: string, opener: string): Node => {
    const raw = scanner.quoted(opener);
    if (name === "qw") return wordList(raw);
    if (/^q[qx]?$/.test(name)) return expanded(raw, name);
    if (name === "m" || name === "qr") {
      const pattern = call("<pattern>", literal(raw), literal(scanner.take(FLAGS)?.[0] ?? ""));
      const isBound = name === "qr" || /^[=!]~$/.test(scanner.tokens.at(-1)?.text ?? "");
      return isBound ? pattern : { is: "chain", first: named("$_"), rest: [["=~", pattern]] };
    }
    const replacement = scanner.quoted("([{<".includes(opener) ? (scanner.take(OPENER)?.[1] ?? opener) : opener);
    const isCode = scanner.take(FLAGS)?.[0].includes("e");
    return call("<substitute>", isCode ? inner(replacement) : expanded(replacement, opener));
  };
  const readLiteral = (scanner: Scanner): Node | undefined => {
    const quote = scanner.take(QUOTE)?.[0];
    if (quote) return expanded(scanner.quoted(quote), quote);
    const [, name, attached, spaced] = scanner.take(QUOTE_OPERATOR) ?? [];
    if (name) return operator(scanner, name, attached ?? spaced ?? "");
    if (scanner.take(DOCUMENTATION)) return NOTHING;
    const heredoc = scanner.take(HEREDOC);
    if (heredoc) return expanded(scanner.heredoc(heredoc[2] ?? heredoc[3] ?? ""), heredoc[1] ?? '"');
    if (!"/<-".includes(source[scanner.at] ?? "")) return;
    if (scanner.take(FILE_TEST)) return named("<fact>");
    const followsPrint = PRINTS.test(scanner.tokens.at(-1)?.text ?? "");
    if (!followsPrint && !scanner.expectsValue()) return;
    if (scanner.take(SLASH)) return operator(scanner, "m", "/");
    const angles = scanner.take(ANGLES);
    if (angles === undefined) return;
    const inside = angles[1] || "ARGV";
    return /^\$?\w+$/.test(inside) ? call("readline", named(inside)) : call("glob", expanded(inside, '"'));
  };
  return new PerlReader(new Scanner(source).scan({ word: WORD, literal: readLiteral })).program();
}

const variable = (text: string): Node => named(`$${text.replace(/[$@%#{}]/g, "")}`);

class PerlReader extends CommandReader {
  protected readonly endsAtLine = false;

  override program(): Node {
    const all = super.program();
    const isSub = (node: Node): boolean => node.is === "assign" && node.value.is === "function";
    return all.is === "block" ? block([...all.body.filter(isSub), all]) : all;
  }

  protected statement(): Node {
    if (this.sees("{") || this.accept("BEGIN", "END", "continue")) return this.body();
    if (this.accept("use", "no", "package")) return block([this.next() && NOTHING, ...this.arguments()]);
    if (this.sees("sub") && this.peek(1).kind === "word") return declare(named(this.peek(1).text), this.operand());
    if (this.accept("while", "until")) return repeat(this.loopTest(this.head()), this.body());
    if (this.accept("for", "foreach")) {
      this.accept("my", "our");
      const target = this.sees("(") ? named("$_") : variable(this.next().text);
      return { is: "loop", target, over: this.head(), body: this.body() };
    }
    if (!this.sees("if", "unless")) return this.modified(this.expression());
    const arms: Arm[] = [[this.next().text === "if" ? this.head() : not(this.head()), this.body()]];
    while (this.accept("elsif")) arms.push([this.head(), this.body()]);
    if (this.accept("else")) arms.push([OTHERWISE, this.body()]);
    return { is: "branch", arms };
  }

  private head(): Node {
    return this.accept("(") ? this.group() : NOTHING;
  }

  protected startsArgument(): boolean {
    return this.sees("\\", "[", "!", "&");
  }

  protected special(): Node | undefined {
    const { kind, text, node } = this.peek();
    if (node?.is === "name" && this.next()) return call(node.name, this.expression(LEVEL.operand));
    if (this.accept("\\", "&", "my", "our", "local")) return this.expression(LEVEL.operand);
    if (this.peek(1).text === "{" && this.accept("@", "%", "$", "do", "eval")) return this.body();
    if (kind !== "word" || text === "not") return;
    this.at++;
    if (text === "@_" || (text === "$_" && this.sees("["))) return named("<arguments>");
    if (/^[$@%]/.test(text)) return variable(text);
    if (this.sees("=>", "}") && this.peek(-2).text === "{") return literal(text);
    if (this.sees("=>", "->")) return named(text);
    if (text === "next" || text === "last") return { is: "leave" };
    if (text === "return") return { is: "leave", value: block(this.arguments()) };
    if (text === "sub") {
      if (this.peek().kind === "word") this.at++;
      return {
        is: "function",
        params: this.accept("(") ? this.items(")") : [{ is: "spread", of: named("<arguments>") }],
        body: this.body(),
      };
    }
    // A name in capitals is a file handle or a constant.
    if (/^[A-Z][A-Z\d_]*$/.test(text) && !this.sees("(")) return named(text);
    if (TAKES_ONE.test(text) && !this.sees("("))
      return call(text, ...(this.seesArgument() ? [this.expression(LEVEL.sum)] : []));
    const isBracketed = this.accept("(");
    const first = this.leadingArgument(text);
    const args = isBracketed ? this.items(")") : this.sees("(") || this.seesArgument() ? this.arguments() : [];
    return { is: "call", callee: named(text), args: [...first, ...args] };
  }

  /** The block of `map`, or the handle of `print`, neither of which a comma follows. */
  private leadingArgument(name: string): Node[] {
    if (TAKES_BLOCK.test(name) && this.sees("{")) return [{ is: "function", params: [named("$_")], body: this.body() }];
    if (name === "map" || name === "grep") {
      const body = this.expression(LEVEL.assignment);
      this.accept(",");
      return [{ is: "function", params: [named("$_")], body }];
    }
    if (!PRINTS.test(name)) return [];
    if (this.sees("{")) return [pair(literal("file"), this.body())];
    const { text } = this.peek();
    const isHandle = /^[A-Z][A-Z\d_]*$/.test(text);
    if (!isHandle && text[0] !== "$") return [];
    this.at++;
    if (isHandle || (this.seesArgument() && this.peek().spaced))
      return [pair(literal("file"), isHandle ? named(text) : variable(text))];
    this.at--;
    return [];
  }

  protected suffix(node: Node): Node | undefined {
    if (this.accept("++", "--")) return { is: "assign", target: node, value: NOTHING };
    const hasArrow = this.accept("->");
    if (hasArrow && this.accept("(")) return { is: "call", callee: node, args: this.items(")") };
    if (hasArrow && this.peek().kind === "word")
      return { is: "call", callee: member(node, this.next().text), args: this.accept("(") ? this.items(")") : [] };
    if (!hasArrow && this.peek().spaced) return;
    if (this.accept("[")) return this.index(node);
    const isSubscripted = hasArrow || node.is === "name" || node.is === "member";
    return isSubscripted && this.accept("{") ? { is: "member", of: node, key: block(this.items("}")) } : undefined;
  }

  protected item(closer: string): Node {
    const node = this.expression(closer === "" ? LEVEL.assignment : LEVEL.any);
    if (!this.accept("=>")) return node;
    return pair(node.is === "name" && node.name[0] === "$" ? node : asKey(node), this.expression(LEVEL.assignment));
  }
}
