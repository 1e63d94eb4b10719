import { type AuditLog, type Circumstances, decisionEntry } from "../audit/index.ts";
import { errorMessage } from "../common/errors.ts";
import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { objection } from "../policy/finding.ts";
import { combine } from "./combine.ts";

export const AUDIT_ERROR = "audit-error";

/** Logs a decision and gives it back, or a deny if a fail-closed log could not take it. Not even monitor mode lifts that. */
export function record(
  log: AuditLog | undefined,
  call: ToolCall,
  decision: Decision,
  circumstances: Circumstances,
): Decision {
  const { server, intent, delegated } = call;
  const details = { server, intent, delegated, would_be: decision.wouldBe, ...circumstances.details };
  const logged = decision.args ? { ...call, args: decision.args } : call;
  try {
    log?.append(decisionEntry(logged, decision, { actor: call.actor, ...circumstances, details }));
    return decision;
  } catch (error) {
    if (decision.decision === "deny") return decision;
    return combine([
      objection(AUDIT_ERROR, "deny", errorMessage(error), {
        instead: "No call runs without a record. Ask the user to repair the log.",
      }),
    ]);
  }
}
