import { LimitError } from "../common/limits.ts";
import { filterLines } from "../common/line-filters.ts";
import { FIRST_PLACEHOLDER, isKnown, PLACEHOLDER_COUNT, PLACEHOLDERS, UNKNOWN } from "../common/unknown.ts";
import type { LineFilter, Origin } from "../model/origin.ts";

/** What is known of a piece of unknown text. */
export interface Unknown {
  readonly origins: readonly Origin[];
  /** It is the value of this variable, which the hook cannot see and which may be empty. */
  readonly unseen?: string;
  /** Works the text out from the disk. Called only when a verdict may depend on it. */
  readonly reveal?: () => string | undefined;
  /** It is a list of paths, and reading them reads from here. */
  readonly lists?: readonly Origin[];
  /** It may be a diff of uncommitted edits. This gives the paths that it covers, if so. */
  readonly editsTo?: () => readonly string[] | undefined;
  /** That diff undoes the edits. */
  readonly isReversed?: boolean;
  /** It is one line of what `reveal` gives, so in code it is one value and not a run of lines. */
  readonly isItem?: boolean;
  /** It is an archive of the committed files at these paths, named from `folder`. */
  readonly committed?: { readonly folder: string; readonly paths: readonly string[] };
  /** It is the output of a shell that takes its commands from somewhere unknown. */
  readonly fromOpenShell?: boolean;
}

const NO_ORIGINS: readonly Origin[] = [];

/** The placeholders of one analysis, and what each stands for. */
export class Placeholders {
  private readonly table: Unknown[] = [{ origins: NO_ORIGINS }];
  private readonly unseenVariables = new Map<string, string>();

  create(unknown: Unknown): string {
    if (this.table.length >= PLACEHOLDER_COUNT)
      throw new LimitError("limit", "it has too many unknown values to follow");
    return String.fromCodePoint(FIRST_PLACEHOLDER + this.table.push(unknown) - 1);
  }

  /** Unknown text that came from these origins. */
  from(origins: readonly Origin[]): string {
    return origins.length === 0 ? UNKNOWN : this.create({ origins });
  }

  /** `likely` is what the variable would stand for if it were set. */
  unseen(name: string, likely?: string): string {
    let placeholder = this.unseenVariables.get(name);
    if (placeholder === undefined) {
      placeholder = this.create({ origins: [{ kind: "variable", name }], unseen: name, reveal: () => likely });
      this.unseenVariables.set(name, placeholder);
    }
    return placeholder;
  }

  /** Unknown text that shows what these texts hold, such as their sorted or encoded form. */
  derived(...texts: readonly (string | undefined)[]): string {
    return this.from(this.originsOf(texts.join("")));
  }

  /** Unknown text that depends on `text` and is not known to show it, such as its encrypted form. */
  opaque(text: string | undefined): string {
    return this.from(this.originsOf(text).map((origin) => ({ ...origin, opaque: true })));
  }

  /** Any one of the lines of `text`. */
  anyLineOf(text: string): string {
    if (text.trim().length === UNKNOWN.length && !isKnown(text)) return text.trim();
    return this.create({ origins: this.originsOf(text), lists: this.listsIn(text), reveal: () => this.reveal(text) });
  }

  /** Puts an item in place of a marker, as `find -exec` and `xargs -I` do. */
  fill(word: string, marker: string, item: string): string {
    if (word === marker) return item;
    if (!word.includes(marker)) return word;
    const [only] = item.length === UNKNOWN.length ? this.within(item) : [];
    const inner = only?.reveal ? this.create({ ...only, isItem: true }) : item;
    return word.replaceAll(marker, () => inner);
  }

  /** Those lines of `text` that pass a filter. */
  filtered(text: string, filter: LineFilter): string {
    const narrow = (origin: Origin): Origin => ({ ...origin, filters: [...(origin.filters ?? []), filter] });
    const reveal = (): string | undefined => {
      const whole = this.reveal(text);
      return isKnown(whole) ? filterLines(whole.split("\n"), [filter]).join("\n") : undefined;
    };
    return this.create({ origins: this.originsOf(text).map(narrow), lists: this.listsIn(text), reveal });
  }

  /** A part picked out of `text`, such as one field. The whole is the best guess at it. */
  excerpt(text: string): string {
    return this.filtered(text, { pattern: "", ignoreCase: false, inverted: false });
  }

  listsIn(text: string): readonly Origin[] {
    return this.within(text).flatMap(({ lists }) => lists ?? []);
  }

  within(text: string): Unknown[] {
    if (isKnown(text)) return [];
    return [...new Set(text.match(PLACEHOLDERS))].map((placeholder) => this.about(placeholder));
  }

  originsOf(text: string | undefined): readonly Origin[] {
    if (text === undefined || text === UNKNOWN || isKnown(text)) return NO_ORIGINS;
    return [...new Set(this.within(text).flatMap((unknown) => unknown.origins))];
  }

  /** Puts in the real text of each placeholder that the disk can explain, such as a file's content. */
  reveal(text: string): string {
    return this.replace(text, (unknown) => unknown.reveal?.());
  }

  replace(text: string, replacement: (unknown: Unknown) => string | undefined): string {
    if (isKnown(text)) return text;
    return text.replace(PLACEHOLDERS, (placeholder) => replacement(this.about(placeholder)) ?? placeholder);
  }

  about(placeholder: string): Unknown {
    return this.table[(placeholder.codePointAt(0) ?? 0) - FIRST_PLACEHOLDER] ?? { origins: NO_ORIGINS };
  }
}
