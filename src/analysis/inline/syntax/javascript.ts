// acorn gives the tokens. The tolerant reader takes it from there, so TypeScript and broken code are read too.
import { tokenizer, tokTypes } from "acorn";
import { LimitError } from "../../../common/limits.ts";
import { admit, FIRST_PLACEHOLDER, PLACEHOLDER_COUNT, PLACEHOLDERS } from "../../../common/unknown.ts";
import type { Analysis } from "../../analysis.ts";
import { LEVEL, Reader } from "./reader.ts";
import type { Token } from "./scanner.ts";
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

// acorn refuses a placeholder outside a string, so each is spelled as a name while it reads.
const SPELLED = /\u{20000}(\d{1,5})\u{20000}/gu;
const spell = (placeholder: string): string =>
  `\u{20000}${(placeholder.codePointAt(0) ?? 0) - FIRST_PLACEHOLDER}\u{20000}`;
const restore = (text: string): string =>
  admit(text).replace(SPELLED, (_, index: string) =>
    String.fromCodePoint(FIRST_PLACEHOLDER + (Number(index) % PLACEHOLDER_COUNT)),
  );

const CONSTANTS: ReadonlyMap<string, boolean> = new Map([
  ["true", true],
  ["false", false],
  ["null", false],
  ["undefined", false],
]);
const MODIFIERS = ["async", "static", "get", "set", "public", "private", "protected", "readonly"];
const LONGEST_TYPE = 24;
const MOST_ERRORS = 2_000;

function nodeOf(type: unknown, value: unknown): Node | undefined {
  if (type === tokTypes.regexp)
    return call(
      "<pattern>",
      literal((value as { pattern: string }).pattern),
      literal((value as { flags: string }).flags),
    );
  if (type === tokTypes.num) return literal(Number(value));
  const isText = type === tokTypes.string || type === tokTypes.template || type === tokTypes.invalidTemplate;
  return isText || (type === tokTypes.name && String(value).includes("\u{20000}"))
    ? literal(restore(String(value)))
    : undefined;
}

export function readJavaScript(source: string, analysis: Analysis): Node {
  const tokens: Token[] = [];
  let errors = 0;
  for (let rest = source.replace(PLACEHOLDERS, spell); rest !== "";) {
    let previousEnd = 0;
    try {
      // In a script acorn first looks through all leading strings for "use strict", which is too slow to do again.
      const sourceType = errors === 0 ? "script" : "module";
      for (const token of tokenizer(rest, { ecmaVersion: "latest", sourceType })) {
        const { type, start, end, value } = token as typeof token & { value: unknown };
        const node = nodeOf(type, value);
        const isWord = type === tokTypes.name || type.keyword !== undefined;
        const text = node ? "" : isWord ? String(value) : rest.slice(start, end);
        const indent = rest.slice(previousEnd, start).includes("\n") ? 0 : undefined;
        tokens.push({
          kind: node ? "value" : isWord ? "word" : "mark",
          text,
          node,
          spaced: start > previousEnd,
          indent,
        });
        previousEnd = end;
      }
      break;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      analysis.step();
      if (++errors > MOST_ERRORS) throw new LimitError("limit", "its JavaScript has too many syntax errors to follow");
      const { pos = 0, raisedAt = 0 } = error as { pos?: number; raisedAt?: number };
      rest = rest.startsWith("/*", pos) ? "" : rest.slice(Math.max(raisedAt, pos + 1, previousEnd));
    }
  }
  return new JavaScriptReader(tokens).program();
}

class JavaScriptReader extends Reader {
  protected readonly endsAtLine = false;

  protected override statements(isDone: () => boolean): Node {
    const all = super.statements(isDone);
    if (all.is !== "block") return all;
    const isHoisted = (node: Node): boolean =>
      node.is === "assign" && node.declares === true && node.value.is === "function";
    return block([...all.body.filter(isHoisted), ...all.body.filter((node) => !isHoisted(node))]);
  }

  protected statement(): Node {
    if (this.accept("export")) this.accept("default");
    if (this.peek(1).text === "function") this.accept("async");
    if (this.sees("{") || this.accept("try", "finally", "do")) return this.body();
    if (this.accept("const", "let", "var")) return block(this.series(() => this.declaration()));
    if (this.sees("function", "class")) return declare(named(this.peek(1).text), this.expression());
    if (this.sees("import") && !"(.".includes(this.peek(1).text || " ") && this.next()) return this.imports();
    if (this.accept("if")) return this.conditional();
    if (this.accept("for")) return this.loop();
    if (this.accept("while")) return repeat(this.head(), this.body());
    if (this.accept("catch", "switch")) return block([this.head(), perhaps(this.body())]);
    if (this.accept("case", "default"))
      return block([this.expression(), perhaps(this.statements(() => this.sees("case", "default", "}")))]);
    if (this.accept("continue", "break")) return { is: "leave" };
    if (this.accept("return")) return { is: "leave", value: this.onSameLine ? this.expression() : NOTHING };
    return this.expression();
  }

  private head(): Node {
    return this.accept("(") ? this.group() : NOTHING;
  }

  /** Steps over a TypeScript annotation, if one of `enders` soon follows it. */
  private skipType(...enders: readonly string[]): void {
    if (!this.sees(":", "<", "extends", "implements")) return;
    for (let ahead = 1; ahead < LONGEST_TYPE && !"(;)".includes(this.peek(ahead).text || " "); ahead++) {
      if (!enders.includes(this.peek(ahead).text)) continue;
      this.at += ahead;
      return;
    }
  }

  private declaration(): Node {
    const target = this.operand();
    this.skipType("=");
    return declare(target, this.accept("=") ? this.assigned() : NOTHING);
  }

  private imports(): Node {
    const targets: Node[] = [];
    while (this.peek().kind === "word" || this.sees("{", "*", ",")) {
      if (!this.accept("*", ",", "as", "from"))
        targets.push(this.accept("{") ? { is: "list", items: this.items("}"), keyed: true } : named(this.next().text));
    }
    const module = call("<import>", this.next().node ?? NOTHING);
    return block(targets.map((target) => declare(target, module)));
  }

  private conditional(): Node {
    const arms: Arm[] = [];
    do {
      arms.push([this.head(), this.body()]);
      this.accept(";");
      if (!this.accept("else")) return { is: "branch", arms };
    } while (this.accept("if"));
    return { is: "branch", arms: [...arms, [OTHERWISE, this.body()]] };
  }

  private loop(): Node {
    this.accept("await");
    this.accept("(");
    this.accept("const", "let", "var");
    const target = this.operand();
    if (!this.sees("of", "in")) return block([declare(target, NOTHING), repeat(this.group(), this.body())]);
    const over = this.next().text === "in" ? call("Object.keys", this.group()) : this.group();
    return { is: "loop", target, over, body: this.body() };
  }

  private functionBody(params: readonly Node[]): Node {
    this.skipType("{");
    return { is: "function", params, body: this.sees("{") ? this.body() : this.expression(LEVEL.assignment) };
  }

  private template(): Node[] {
    const parts: Node[] = [];
    while (this.peek().kind !== "end" && !this.accept("`")) {
      parts.push(this.accept("${") ? block(this.items("}")) : (this.next().node ?? NOTHING));
    }
    return parts;
  }

  protected special(): Node | undefined {
    if (this.sees("async") && (this.peek(1).kind === "word" || this.peek(1).text === "(")) this.at++;
    const constant = CONSTANTS.get(this.peek().text);
    if (constant !== undefined && this.next()) return literal(constant);
    if (this.accept("await", "new", "void", "yield", "throw")) return this.expression(LEVEL.operand);
    if (this.accept("typeof", "delete")) return call("<fact>", this.expression(LEVEL.operand));
    if (this.accept("`")) return { is: "template", parts: this.template() };
    if (this.accept("function")) {
      this.accept("*");
      if (this.peek().kind === "word") this.at++;
      return this.functionBody(this.accept("(") ? this.items(")") : []);
    }
    if (this.sees("class") && this.peek(1).text !== ":") {
      while (this.peek().kind !== "end" && this.next().text !== "{");
      return { is: "list", items: this.items("}"), keyed: true };
    }
    if (this.peek().kind === "word" && this.peek(1).text === "=>") {
      this.at += 2;
      return this.functionBody([named(this.peek(-2).text)]);
    }
    if (!this.accept("(")) return;
    const params = this.items(")");
    if (this.sees(":") && this.peek(1).kind === "word" && this.peek(2).text !== ".") this.skipType("=>");
    return this.accept("=>") ? this.functionBody(params) : params.length === 1 ? params[0] : block(params);
  }

  protected suffix(node: Node): Node | undefined {
    if (node.is === "function" && !this.onSameLine) return;
    if (this.accept("?.")) return this.sees("(", "[") ? node : member(node, this.next().text);
    if (this.onSameLine && this.accept("++", "--")) return { is: "assign", target: node, value: NOTHING };
    if (!this.peek().spaced && this.accept("!")) return node;
    if (this.peek(2).text !== "," && this.peek(2).text !== "}" && this.accept("as", "satisfies") && this.next())
      return node;
    if (this.onSameLine && this.accept("`"))
      return { is: "call", callee: node, args: [{ is: "template", parts: this.template() }] };
    return this.plainSuffix(node);
  }

  protected item(closer: string): Node {
    while (this.peek(1).kind === "word" && this.peek(1).text !== "as" && this.accept(...MODIFIERS));
    if (closer === "}" && this.peek().kind === "word" && this.peek(1).text === ":") {
      this.at += 2;
      return pair(literal(this.peek(-2).text), this.expression());
    }
    const node = this.expression();
    if (closer !== "}") {
      if (!this.accept(":")) return node;
      this.expression(LEVEL.choice);
      return this.accept("=") ? this.assignment(node, "=") : node;
    }
    if (node.is === "call" && this.sees("{", ":")) return pair(asKey(node.callee), this.functionBody(node.args));
    if (this.accept(":", "as")) return pair(node.is === "list" ? block(node.items) : asKey(node), this.expression());
    return node;
  }
}
