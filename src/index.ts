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
export { type CheckOptions, type CommandOptions, checkCommand, checkPath, type PathOptions } from "./engine/check.ts";
export { type HookJson, toHookJson } from "./harness/claude-code.ts";
export type { Decision, Finding, Level, Risk, Verdict } from "./model/decision.ts";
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
export {
  type EnforceOptions,
  enforce,
  enforceAsync,
  expectJson,
  extractJson,
  type OutputResult,
} from "./structured-output/index.ts";
