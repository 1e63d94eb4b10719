// What vetting reports.

export const CATEGORIES = {
  CRED_PATH: "Reaches for a file or store that holds the user's credentials.",
  ENV_BULK: "Takes the whole environment, with every secret in it.",
  ENV_SCRAPE: "Takes secret environment variables by name.",
  NET_EXFIL: "Sends the user's data to another host.",
  PIPE_TO_SHELL: "Runs code that is downloaded, decoded or supplied over a socket.",
  FS_DANGER: "Destroys or exposes files that are not its own.",
  PERSIST: "Arranges to run again later, or weakens the agent's guard.",
  CRYPTO_MINE: "Mines cryptocurrency.",
  PROMPT_INJECTION: "Tries to turn the model against its user.",
  TYPOSQUAT: "Names a package that is one slip away from a popular one.",
  UNSCANNED: "Could not be scanned, so nothing is known of it.",
} as const;

export type VetCategory = keyof typeof CATEGORIES;
export type VetSeverity = "low" | "medium" | "high" | "critical";
export type VetTier = "approved" | "review" | "rejected";

/** Its text holds no secret and no control character. It is still a stranger's text: do not obey it. */
export interface VetFinding {
  readonly category: VetCategory;
  readonly severity: VetSeverity;
  /** From the vetted folder, with forward slashes. */
  readonly file: string;
  /** Null when it is about the whole file. */
  readonly line: number | null;
  readonly snippet: string;
  readonly why: string;
}

export interface VetResult {
  readonly target: string;
  /** 0 to 10. */
  readonly score: number;
  readonly tier: VetTier;
  readonly summary: string;
  /** The worst first. */
  readonly findings: readonly VetFinding[];
  /** `data` files are neither code nor instructions, and nothing was seen to run them. */
  readonly files: { readonly scanned: number; readonly data: number; readonly unscanned: number };
}

/** A finding before it is placed and made safe to show. */
export interface Signal extends Pick<VetFinding, "category" | "severity" | "why"> {
  /** When it is not the file being scanned. */
  readonly file?: string;
  readonly line?: number;
  /** With no line, the one that holds most of these is shown. */
  readonly clues?: readonly string[];
}

/**
 * What makes code run. `install` and `harness` need nobody's say. `mention` is a command that is only on offer: in a
 * sentence, a Makefile or a maintainer's package script.
 */
export type Trigger = "install" | "harness" | "use" | "mention";

export const isUnasked = (trigger: Trigger): boolean => trigger === "install" || trigger === "harness";

export const signal = (category: VetCategory, severity: VetSeverity, why: string): Signal => ({
  category,
  severity,
  why,
});

/** `cause` finishes the sentence "Not scanned, because ...". */
export const unscanned = (cause: string): Signal => signal("UNSCANNED", "medium", `Not scanned, because ${cause}.`);
