export type { AuditConfig, Config, Layer } from "./config.ts";
export type { Compliance, PolicyFile, Problem } from "./file.ts";
export { type LoadOptions, loadConfig } from "./load-config.ts";
export { describeProblem } from "./source.ts";
