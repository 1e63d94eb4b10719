import type { Decision, Finding, Risk } from "../model/decision.ts";

const RISKS: readonly Risk[] = ["low", "medium", "high", "critical"];
const FINDINGS_SHOWN = 3;

const weight = ({ verdict, risk }: Finding): number => (verdict === "deny" ? RISKS.length : 0) + RISKS.indexOf(risk);

function describe({ rule, reason, instead }: Finding): string {
  return `agent-shield [${rule}]: ${reason}${instead ? ` ${instead}` : ""}`;
}

/** The strictest finding decides. The reason gives a line each to the first few that share its verdict. */
export function combine(unsorted: readonly Finding[]): Decision {
  const findings = unsorted.toSorted((a, b) => weight(b) - weight(a));
  const [strictest] = findings;
  if (strictest === undefined) return { decision: "allow", reason: "", rule: null, risk: "low", findings };
  const lines = [...new Set(findings.filter(({ verdict }) => verdict === strictest.verdict).map(describe))];
  const hidden = lines.length - FINDINGS_SHOWN;
  const reason = [...lines.slice(0, FINDINGS_SHOWN), ...(hidden > 0 ? [`And ${hidden} more.`] : [])].join("\n");
  return { decision: strictest.verdict, reason, rule: strictest.rule, risk: strictest.risk, findings };
}
