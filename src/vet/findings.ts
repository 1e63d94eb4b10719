// Gives each signal its line, makes it safe to show, and keeps one of each.
import { displayText } from "../common/display.ts";
import type { Code } from "./code/follow.ts";
import type { Signal, VetFinding } from "./finding.ts";
import { bestLine } from "./lines.ts";
import { WEIGHTS } from "./score.ts";
import type { Tree } from "./tree.ts";

const LONGEST_SNIPPET = 200;
/** Of one category and severity in one file. More would change neither the score nor the reader's mind. */
const MOST_ALIKE = 10;

export class Findings {
  private readonly tree: Tree;
  private readonly kept = new Map<string, VetFinding>();
  private readonly counts = new Map<string, number>();
  private open: { readonly file: string; readonly lines: readonly string[] } | undefined;

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** `code` is the part of `scanned` that the signals came from. */
  add(scanned: string, signals: readonly Signal[], code?: Code): void {
    for (const found of signals) {
      const { category, severity, why, file = scanned } = found;
      const [key, alike] = [`${category}\0${file}\0${why}`, `${category}\0${file}\0${severity}`];
      const earlier = this.kept.get(key);
      const count = this.counts.get(alike) ?? 0;
      if (count >= MOST_ALIKE || (earlier && WEIGHTS[earlier.severity] >= WEIGHTS[severity])) continue;
      this.counts.set(alike, count + 1);
      const line = this.lineOf(file, found, file === scanned ? code : undefined) ?? null;
      const snippet = line === null ? "" : displayText(this.linesOf(file)[line - 1]?.trim() ?? "", LONGEST_SNIPPET);
      this.kept.set(key, { category, severity, file: displayText(file), line, snippet, why: displayText(why) });
    }
  }

  worstFirst(): VetFinding[] {
    return [...this.kept.values()].sort((a, b) => WEIGHTS[b.severity] - WEIGHTS[a.severity]);
  }

  private lineOf(file: string, { line, clues = [] }: Signal, code: Code | undefined): number | undefined {
    if (line !== undefined) return line + (code?.line ?? 1) - 1;
    if (code?.line === undefined) return clues.length === 0 ? undefined : bestLine(this.linesOf(file), clues);
    return code.line + (bestLine(String(code.source).split("\n"), clues) ?? 1) - 1;
  }

  private linesOf(file: string): readonly string[] {
    if (this.open?.file !== file) this.open = { file, lines: this.tree.text(file)?.split("\n") ?? [] };
    return this.open.lines;
  }
}
