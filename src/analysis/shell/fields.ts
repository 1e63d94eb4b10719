import { escapeGlob, hasGlob } from "../../common/glob-pattern.ts";
import { LIMITS, LimitError } from "../../common/limits.ts";

/** One word in the making. `pattern` is the same text with its quoted parts escaped. */
export interface Field {
  readonly text: string;
  pattern(): string;
  readonly isGlob: boolean;
}

/** Builds the fields of one word from its quoted and unquoted pieces. */
export class Fields {
  /** A zsh qualifier lets the word's stars match hidden files. */
  showsHidden = false;
  private readonly done: Field[] = [];
  private pieces: [text: string, quoted: boolean][] = [];
  /** The characters that split unquoted expansions. Undefined where nothing is split, as in an assignment. */
  private readonly separators: (() => string) | undefined;

  constructor(separators?: () => string) {
    this.separators = separators;
  }

  add(text: string, quoted: boolean): void {
    if (quoted || text !== "") this.pieces.push([text, quoted]);
  }

  /** Adds the result of an expansion. Each word of an array starts a new field. */
  addExpansion(words: readonly string[], quoted: boolean): void {
    if (this.separators === undefined) {
      this.add(words.join(" "), quoted);
      return;
    }
    for (const [index, word] of words.entries()) {
      if (index > 0) this.end();
      if (quoted) this.add(word, true);
      else this.split(word, this.separators());
    }
  }

  finish(): Field[] {
    this.end();
    return this.done;
  }

  private split(text: string, separators: string): void {
    let start = 0;
    let afterBlank = false;
    for (let at = 0; at < text.length; at++) {
      const character = text[at] ?? "";
      if (!separators.includes(character)) continue;
      this.add(text.slice(start, at), false);
      const isBlank = " \t\n".includes(character);
      // Blanks run together, while two other separators have an empty field between them.
      if (!isBlank && !(afterBlank && start === at)) this.add("", true);
      afterBlank = isBlank && (this.pieces.length > 0 || afterBlank);
      this.end();
      start = at + 1;
    }
    this.add(text.slice(start), false);
  }

  private end(): void {
    const { pieces } = this;
    if (pieces.length === 0) return;
    if (this.done.length >= LIMITS.words) throw new LimitError("limit", "a word in it expands to too many words");
    this.pieces = [];
    const pattern = (): string => pieces.map(([text, quoted]) => (quoted ? escapeGlob(text) : text)).join("");
    const isGlob = pieces.some(([text, quoted]) => !quoted && /[*?[(]/.test(text)) && hasGlob(pattern());
    this.done.push({ text: pieces.map(([text]) => text).join(""), pattern, isGlob });
  }
}
