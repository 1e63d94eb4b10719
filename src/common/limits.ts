/** The stated limits. Input past one is never let through silently. */
export const LIMITS = {
  commandCharacters: 1_000_000,
  stdinBytes: 33_554_432,
  /** Shells, functions, substitutions and scripts inside one another. */
  nesting: 64,
  /** Commands followed, counting each turn of a loop. */
  steps: 400_000,
  /** Runs, writes, deletes and the like in one call. */
  effects: 500_000,
  /** Words that one word may expand to. */
  words: 100_000,
  /** Characters that expansions may produce in all. */
  expandedCharacters: 64_000_000,
  scriptBytes: 1_000_000,
  /** No system opens a longer path, so links in one are not resolved. */
  pathCharacters: 4_096,
  deadlineMs: 4_000,
} as const;

/** Thrown to abandon a check that has run out of budget or time. */
export class LimitError extends Error {
  readonly gap: "limit" | "deadline";

  constructor(gap: "limit" | "deadline", message: string) {
    super(message);
    this.gap = gap;
  }
}
