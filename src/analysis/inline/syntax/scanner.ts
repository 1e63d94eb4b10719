// Splits Python, Ruby or Perl into tokens. Each language supplies its own words and literals.
import { literal, type Node } from "./tree.ts";

export interface Token {
  readonly kind: "word" | "mark" | "value" | "end";
  /** Empty for a value. */
  readonly text: string;
  readonly node?: Node;
  readonly spaced: boolean;
  /** Its indentation, when it starts a line. */
  readonly indent?: number;
}

export interface Lexicon {
  /** Sticky. */
  readonly word: RegExp;
  /** Line breaks inside brackets mean nothing. */
  readonly joinsBrackets?: boolean;
  /** Reads a string or the like, if one starts here. */
  literal(scanner: Scanner): Node | undefined;
}

const BLANK = /[^\S\n]+|\\\r?\n|#[^\n]*/y;
const NUMBER = /0[xob][\da-f_]+|\d[\d_]*(?:\.\d+)?/iy;
const PLACEHOLDER = /[\uDBC0-\uDBFF][\uDC00-\uDFFF]/y;
const MARK = /\.\.\.?|<=>|===?|\*\*|\|\|=?|&&=?|\/\/=?|::|->|=>|=~|!~|<<|>>|&\.|\+\+|--|[-+*/.|:!<>]=|[\s\S]/y;
const ESCAPE = /\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|([0-7]{1,3})|([\s\S]))/g;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "" };
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** With `keepsUnknown`, a backslash stays before a letter that it gives no meaning to, as in Python. */
export function unescaped(raw: string, keepsUnknown = false): string {
  return raw.replace(ESCAPE, (whole, hex?: string, wide?: string, octal?: string, other = "") => {
    const code = Number.parseInt(hex ?? wide ?? octal ?? "", octal === undefined ? 16 : 8);
    // Half a surrogate pair could pose as a placeholder.
    if (!Number.isNaN(code)) return String.fromCharCode(code >= 0xd800 && code <= 0xdfff ? 0xfffd : code);
    return ESCAPED[other] ?? (keepsUnknown && !"\\'\"".includes(other) ? whole : other);
  });
}

/** Where the bracket that opens at `start` closes. */
export function closingOf(text: string, start: number): number {
  const opener = text[start] ?? "";
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === opener) depth++;
    else if (text[at] === CLOSERS[opener] && --depth === 0) return at;
  }
  return text.length;
}

/** A string with code in it. `hole` says what starts at a match of the global pattern `starts`, and where that ends. */
export function interpolated(
  raw: string,
  starts: RegExp,
  hole: (match: RegExpExecArray) => readonly [node: Node, end: number] | undefined,
  plain: (text: string) => string = unescaped,
): Node {
  const parts: Node[] = [];
  let from = 0;
  for (let at = 0; ;) {
    starts.lastIndex = at;
    const match = starts.exec(raw);
    if (match === null) break;
    const found = hole(match);
    at = found?.[1] ?? match.index + match[0].length;
    if (found === undefined) continue;
    parts.push(literal(plain(raw.slice(from, match.index))), found[0]);
    from = at;
  }
  return { is: "template", parts: [...parts, literal(plain(raw.slice(from)))] };
}

export class Scanner {
  readonly tokens: Token[] = [];
  readonly source: string;
  at = 0;
  /** The line break after which heredocs' bodies lie, and where the code goes on. */
  private skipped: { readonly from: number; to: number } | undefined;

  constructor(source: string) {
    this.source = source;
  }

  take(sticky: RegExp): RegExpExecArray | undefined {
    sticky.lastIndex = this.at;
    const match = sticky.exec(this.source);
    if (match === null) return;
    this.at = sticky.lastIndex;
    return match;
  }

  /** The raw text up to the end of a literal whose opener was just taken. Braces after `hole` may hold the closer. */
  quoted(opener: string, hole?: string): string {
    const { source, at: start } = this;
    let end = start;
    if (opener in CLOSERS) end = closingOf(source, start - 1);
    else {
      while (end < source.length && !source.startsWith(opener, end)) {
        if (source[end] === hole && source[end + 1] === "{") end = closingOf(source, end + 1);
        end += source[end] === "\\" ? 2 : 1;
      }
    }
    this.at = end + opener.length;
    return source.slice(start, end);
  }

  heredoc(terminator: string): string {
    const { source } = this;
    const lineEnd = (from: number): number => (source.indexOf("\n", from) + 1 || source.length + 1) - 1;
    if (this.skipped === undefined) this.skipped = { from: lineEnd(this.at), to: lineEnd(this.at) };
    const start = this.skipped.to + 1;
    let line = start;
    while (line < source.length && source.slice(line, lineEnd(line)).trim() !== terminator) line = lineEnd(line) + 1;
    this.skipped.to = lineEnd(line);
    return source.slice(start, line);
  }

  /** Whether a `/`, `%` or `<` here starts a literal. After a bare word it does when it is spaced like an argument. */
  expectsValue(): boolean {
    const last = this.tokens.at(-1);
    if (last === undefined || this.source[this.at - 1] === "\n") return true;
    if (last.kind === "mark") return !/^(?:[)\]}]|\+\+|--)$/.test(last.text);
    if (last.kind === "value" || /^[$@%]/.test(last.text)) return false;
    const isSpacedLikeArgument = this.source[this.at - 1] === " " && this.source[this.at + 1] !== " ";
    return isSpacedLikeArgument || /^(?:if|unless|and|or|not|when|while|split|grep)$/.test(last.text);
  }

  scan(lexicon: Lexicon): Token[] {
    let lineStart: number | undefined = 0;
    let brackets = 0;
    let spaced = false;
    while (this.at < this.source.length) {
      if (this.source[this.at] === "\n") {
        if (this.skipped !== undefined) this.at = Math.max(this.at, this.skipped.to);
        this.skipped = undefined;
        this.at++;
        if (!lexicon.joinsBrackets || brackets <= 0) lineStart = this.at;
        spaced = true;
      } else if (this.take(BLANK)) spaced = true;
      else {
        const indent = lineStart === undefined ? undefined : this.at - lineStart;
        const node = lexicon.literal(this) ?? this.plainValue();
        const word = node ? undefined : this.take(lexicon.word)?.[0];
        const text = node ? "" : (word ?? this.take(MARK)?.[0] ?? "");
        this.tokens.push({ kind: node ? "value" : word ? "word" : "mark", text, node, spaced, indent });
        if (text.length === 1) brackets += Number("([{".includes(text)) - Number(")]}".includes(text));
        lineStart = undefined;
        spaced = false;
      }
    }
    return this.tokens;
  }

  private plainValue(): Node | undefined {
    const digits = this.take(NUMBER)?.[0].replaceAll("_", "");
    if (digits !== undefined) return literal(Number(digits.replace(/^0(?=\d)/, "0o")));
    const placeholder = this.take(PLACEHOLDER)?.[0];
    return placeholder === undefined ? undefined : literal(placeholder);
  }
}
