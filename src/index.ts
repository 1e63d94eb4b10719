export { type CheckOptions, type CommandOptions, checkCommand, checkPath, type PathOptions } from "./engine/check.ts";
export type { Decision, Finding, Level, Risk, Verdict } from "./model/decision.ts";
