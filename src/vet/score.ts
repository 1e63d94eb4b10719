// Findings to a score and a tier. What counts is how bad they are and what they add up to, never how many there are.
import type { VetCategory, VetFinding, VetResult, VetSeverity, VetTier } from "./finding.ts";

export const WEIGHTS: Readonly<Record<VetSeverity, number>> = { low: 1, medium: 2, high: 4, critical: 10 };
const REVIEW_FROM = 3;
const REJECTED_FROM = 8;

const TAKING: readonly VetCategory[] = ["CRED_PATH", "ENV_BULK", "ENV_SCRAPE", "PROMPT_INJECTION"];
const VERDICTS: Readonly<Record<VetTier, string>> = {
  approved: "Nothing serious was found",
  review: "Look at it before installing",
  rejected: "Do not install it",
};

/** One file both goes after secrets and sends data away, although no path from one to the other was traced. */
function takesAndSends(serious: readonly VetFinding[]): boolean {
  const senders = new Set(serious.filter(({ category }) => category === "NET_EXFIL").map(({ file }) => file));
  return serious.some(({ category, file }) => TAKING.includes(category) && senders.has(file));
}

function scoreOf(findings: readonly VetFinding[]): number {
  const worst = findings.reduce((most, { severity }) => Math.max(most, WEIGHTS[severity]), 0);
  if (worst === WEIGHTS.critical) return worst;
  const serious = findings.filter(({ severity }) => severity === "high");
  if (takesAndSends(serious)) return REJECTED_FROM;
  const kinds = new Set(serious.map(({ category }) => category)).size;
  if (kinds > 0) return Math.min(WEIGHTS.high + kinds - 1, REJECTED_FROM - 1);
  return findings.some(({ category }) => category === "UNSCANNED") ? REVIEW_FROM : worst;
}

export function verdictOn(findings: readonly VetFinding[]): Pick<VetResult, "score" | "tier" | "summary"> {
  const score = scoreOf(findings);
  const tier = score >= REJECTED_FROM ? "rejected" : score >= REVIEW_FROM ? "review" : "approved";
  const causes = findings.filter(({ category, severity }) => category === "UNSCANNED" || WEIGHTS[severity] > 2);
  const categories = [...new Set(causes.map(({ category }) => category))].join(", ");
  return { score, tier, summary: `${VERDICTS[tier]}${categories && `: ${categories}`}.` };
}
