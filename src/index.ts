export {
  type AuditEntry,
  AuditError,
  AuditLog,
  type AuditOptions,
  type AuditRow,
  type Receipt,
  readRows,
  readRowsNewestFirst,
  type Verification,
  verifyLog,
} from "./audit/index.ts";
export type { DecisionEvent, ShieldDecision } from "./engine/admission.ts";
export type { Approval, ApprovalHandler } from "./engine/approval.ts";
export { type CheckOptions, type CommandOptions, checkCommand, checkPath, type PathOptions } from "./engine/check.ts";
export type { Detector, Inspection } from "./engine/detectors.ts";
export { ApprovalRequired, CallStoppedError, CanaryLeakError, PolicyViolationError } from "./engine/errors.ts";
export type { CallRequest } from "./engine/request.ts";
export { Shield } from "./engine/shield.ts";
export type { AuthorizeOptions, Session, SessionOptions, ShieldOptions, ToolOptions } from "./engine/shield-options.ts";
export { type HookJson, toHookJson } from "./harness/claude-code.ts";
export { terminalApproval } from "./integrations/terminal-approval.ts";
export {
  BEHAVIOURS,
  type Behaviour,
  behaviourOfCall,
  DEFAULT_TRAJECTORY_MODEL,
  loadTrajectoryModel,
  type TrajectoryEvidence,
  type TrajectoryModel,
  type Transition,
  trainTrajectoryModel,
  trajectoryEvidence,
} from "./measure/trajectory/index.ts";
export type { Decision, Finding, Level, Risk, Verdict } from "./model/decision.ts";
export type { Label, Operation, ToolCall } from "./model/tool-call.ts";
export {
  type Config,
  describeProblem,
  type LoadOptions,
  loadConfig,
  type PolicyFile,
  type Problem,
} from "./policy/index.ts";
export { PolicyError, type PolicySource } from "./policy/load-policy.ts";
export {
  type CleanOptions,
  clean,
  type SanitizeFinding,
  type SanitizeKind,
  type SanitizeOptions,
  type SanitizeReport,
  type SanitizeSource,
  sanitize,
  stripHidden,
  wrapAgentOutput,
  wrapToolOutput,
  wrapUserInput,
  wrapWebContent,
} from "./sanitize/index.ts";
export type { SessionState } from "./session/state.ts";
export { MemorySessionStore, type SessionChange, type SessionStore } from "./session/store.ts";
export {
  type EnforceOptions,
  enforce,
  enforceAsync,
  expectJson,
  extractJson,
  type OutputResult,
} from "./structured-output/index.ts";
export {
  type VetCategory,
  type VetFinding,
  type VetOptions,
  type VetResult,
  type VetSeverity,
  type VetTier,
  vetPath,
} from "./vet/index.ts";
