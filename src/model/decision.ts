import type { Effect } from "./effect.ts";
import type { Label } from "./tool-call.ts";

export type Verdict = "allow" | "ask" | "deny";
export type Risk = "low" | "medium" | "high" | "critical";
export type Level = "default" | "strict";

/** One rule's objection to a call. Its text holds no secret and no control character. */
export interface Finding {
  readonly rule: string;
  readonly verdict: Exclude<Verdict, "allow">;
  readonly risk: Risk;
  /** The concrete consequence. */
  readonly reason: string;
  /** A safer way. */
  readonly instead?: string;
  /** What the finding is about, so that an exception or an earlier approval can be matched to it. */
  readonly paths?: readonly string[];
  readonly host?: string;
  readonly package?: string;
}

export interface Decision {
  readonly decision: Verdict;
  /** The rule, the consequence and a safer way, ready to show. Empty when nothing objects. */
  readonly reason: string;
  /** The rule that decided. Null when nothing objects. */
  readonly rule: string | null;
  readonly risk: Risk;
  /** Strictest first. */
  readonly findings: readonly Finding[];
  /** The arguments to run the call with, when a rule redacted some. */
  readonly args?: Readonly<Record<string, unknown>>;
  /** What the answer would have been, when monitor mode or the `observe` error policy softened it. */
  readonly wouldBe?: Exclude<Verdict, "allow">;
}

/** A decision with the working behind it. */
export interface Judgement {
  readonly decision: Decision;
  readonly effects: readonly Effect[];
  /** The call's labels, which join the session if it is let through. */
  readonly labels: readonly Label[];
}
