import { AuditError } from "../audit/index.ts";
import type { Decision } from "../model/decision.ts";
import { APPROVAL } from "./approval.ts";
import { AUDIT_ERROR } from "./record.ts";

/** A call did not run. Its message is safe to give to the model. */
export class CallStoppedError extends Error {
  readonly decision: Decision;

  constructor(decision: Decision) {
    super(decision.reason);
    this.decision = decision;
  }
}

/** The call was denied. */
export class PolicyViolationError extends CallStoppedError {
  override readonly name: string = "PolicyViolationError";
}

/** The session's canary was found in a call or an answer. */
export class CanaryLeakError extends PolicyViolationError {
  override readonly name = "CanaryLeakError";
}

/** The call needed approval, and there was no handler or the handler did not give it. */
export class ApprovalRequired extends CallStoppedError {
  override readonly name = "ApprovalRequired";
}

export function errorFor(decision: Decision): Error {
  if (decision.decision === "ask" || decision.rule === APPROVAL) return new ApprovalRequired(decision);
  if (decision.rule === AUDIT_ERROR) return new AuditError(decision.reason);
  const leaks = decision.findings.some(({ rule }) => rule === "canary");
  return leaks ? new CanaryLeakError(decision) : new PolicyViolationError(decision);
}
