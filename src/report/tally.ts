// Counts of calls, by verdict and by rule.
import type { Verdict } from "../model/decision.ts";
import { judged, type LoggedCall, rulesOf } from "./call.ts";

export type VerdictCounts = Record<Verdict, number>;

export interface RuleCount extends VerdictCounts {
  readonly rule: string;
  /** Calls that it would have stopped, but for monitor mode. */
  monitored: number;
}

type Totals = VerdictCounts & Record<"monitored" | "approved" | "refused", number>;

export const noCalls = (): VerdictCounts => ({ allow: 0, ask: 0, deny: 0 });
export const callsIn = ({ allow, ask, deny }: VerdictCounts): number => allow + ask + deny;
export const stopsIn = ({ ask, deny }: VerdictCounts): number => ask + deny;

export class Tally {
  readonly totals: Totals = { ...noCalls(), monitored: 0, approved: 0, refused: 0 };
  private readonly byRule = new Map<string, RuleCount>();

  add(call: LoggedCall): void {
    if (call.approval) {
      this.totals[call.approval === "approved" ? "approved" : "refused"]++;
      return;
    }
    this.totals[call.verdict]++;
    if (call.wouldBe) this.totals.monitored++;
    for (const rule of rulesOf(call)) {
      const count = this.byRule.get(rule) ?? { rule, ...noCalls(), monitored: 0 };
      // A rule that only asks is not credited with another rule's deny.
      const onlyAsked = call.findings.find((each) => each.rule === rule)?.verdict === "ask" && judged(call) === "deny";
      count[call.wouldBe ? "monitored" : onlyAsked ? "ask" : call.verdict]++;
      this.byRule.set(rule, count);
    }
  }

  /** The one that objected most comes first. */
  get rules(): RuleCount[] {
    const objections = (count: RuleCount): number => stopsIn(count) + count.monitored;
    return [...this.byRule.values()].sort(
      (a, b) => objections(b) - objections(a) || b.allow - a.allow || (a.rule < b.rule ? -1 : 1),
    );
  }
}
