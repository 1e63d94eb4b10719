import { LIMITS, LimitError } from "../../common/limits.ts";

export class ParseError extends Error {}

/** A position in source text. Every pattern given to it must be sticky. */
export class Scanner {
  readonly text: string;
  at = 0;
  private depth = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Empty at the end. */
  get next(): string {
    return this.text[this.at] ?? "";
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return;
    const found = this.text.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return found;
  }

  eat(literal: string): boolean {
    if (!this.text.startsWith(literal, this.at)) return false;
    this.at += literal.length;
    return true;
  }

  expect(literal: string): void {
    if (!this.eat(literal)) this.fail(`${literal} is missing`);
  }

  /** The text before `closer`, which is passed over. */
  until(closer: string): string {
    const end = this.text.indexOf(closer, this.at);
    if (end < 0) this.fail(`the closing ${closer.trim()} is missing`);
    const found = this.text.slice(this.at, end);
    this.at = end + closer.length;
    return found;
  }

  fail(problem: string): never {
    throw new ParseError(`${problem} on line ${this.text.slice(0, this.at).split("\n").length}`);
  }

  nested<Result>(read: () => Result): Result {
    if (++this.depth > LIMITS.nesting) throw new LimitError("limit", `it is nested over ${LIMITS.nesting} levels deep`);
    const result = read();
    this.depth--;
    return result;
  }
}
