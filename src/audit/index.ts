// To log a call: `new AuditLog(auditOptions(config, env)).append(decisionEntry(call, decision, circumstances))`. Deny it on `AuditError`.
// The log rotates and prunes itself. Other state needs `sweepStateWhenDue` (storage/sweep.ts) once per hook call.
export { type AuditEntry, type Circumstances, decisionEntry } from "./entry.ts";
export { auditOptions } from "./from-config.ts";
export { AuditLog } from "./log.ts";
export { readRows, readRowsNewestFirst } from "./log-files.ts";
export { type AnchorOptions, AuditError, type AuditOptions } from "./options.ts";
export type { AuditRow, Receipt } from "./row.ts";
export { type Verification, type VerifyOptions, verifyLog } from "./verify.ts";
