// Counts one call against the egress rate limits. Judging is pure, so this goes round it.
import type { Ledger } from "../egress/ledger.ts";
import { contactsIn } from "../egress/lists.ts";
import { takeRequests } from "../egress/rate-limits.ts";
import type { Finding, Judgement, Verdict } from "../model/decision.ts";
import type { Config } from "../policy/config.ts";
import { failureFinding } from "./error-policy.ts";

export class Meter {
  private readonly config: Config;
  private readonly ledger: () => Ledger;
  private overruns: readonly Finding[] | undefined;

  constructor(config: Config, ledger: () => Ledger) {
    this.config = config;
    this.ledger = ledger;
  }

  /** The call is counted the first time that its verdict is one of `runsOn`, however often it is judged. */
  judge(runsOn: readonly Verdict[], judgeWith: (overruns: readonly Finding[]) => Judgement): Judgement {
    const { layers } = this.config;
    const judgement = judgeWith(this.overruns ?? []);
    const isLimited = layers.some(({ policy }) => policy.egress?.rate_limits);
    if (!isLimited || this.overruns || !runsOn.includes(judgement.decision.decision)) return judgement;
    try {
      this.overruns = takeRequests(layers, contactsIn(judgement.effects), this.ledger());
    } catch (error) {
      this.overruns = [failureFinding(error)];
    }
    return this.overruns.length === 0 ? judgement : judgeWith(this.overruns);
  }
}
