import { displayText } from "../common/display.ts";
import type { Finding } from "../model/decision.ts";

type Details = Partial<Pick<Finding, "risk" | "instead" | "paths">>;

/** A finding whose words come from a policy or a call, and so must be made safe to show. */
export function objection(
  rule: string,
  verdict: Finding["verdict"],
  reason: string,
  { risk, instead, paths }: Details = {},
): Finding {
  return {
    rule: displayText(rule),
    verdict,
    risk: risk ?? (verdict === "deny" ? "high" : "medium"),
    reason: displayText(reason, 1000),
    ...(instead && { instead: displayText(instead) }),
    ...(paths && { paths }),
  };
}
