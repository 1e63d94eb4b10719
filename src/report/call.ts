// A logged tool call, with every field in a known shape. A row is only JSON, so any of its details may be anything.
import type { AuditRow, LoggedFinding } from "../audit/row.ts";
import type { Verdict } from "../model/decision.ts";

export const VERDICTS: readonly Verdict[] = ["allow", "ask", "deny"];

/** Its text is the agent's, so show it through `displayText`. */
export interface LoggedCall {
  readonly row: AuditRow;
  readonly time: number;
  readonly verdict: Verdict;
  /** What monitor mode would have answered. */
  readonly wouldBe?: Verdict;
  readonly tool: string;
  readonly cwd: string;
  readonly rule: string;
  readonly labels: readonly string[];
  readonly findings: readonly LoggedFinding[];
  /** Set when the row is a person's answer about the call before, and not a new call. */
  readonly approval: string;
}

const text = (value: unknown): string => (typeof value === "string" ? value : "");
const verdictIn = (value: unknown): Verdict | undefined => VERDICTS.find((each) => each === value);
const isText = (value: unknown): value is string => typeof value === "string";

function isFinding(value: LoggedFinding | null): value is LoggedFinding {
  const { rule, reason, paths = [], host = "", package: name = "", paths_under = "" } = value ?? {};
  return Array.isArray(paths) && [rule, reason, host, name, paths_under, ...paths].every(isText);
}

/** Undefined for a row that holds no verdict, such as one that the log wrote about itself. */
export function callIn(row: AuditRow): LoggedCall | undefined {
  const verdict = verdictIn(row.outcome);
  if (verdict === undefined) return undefined;
  const { tool, cwd, rule, labels, findings, approval, would_be } = row.details;
  return {
    row,
    time: Date.parse(row.ts),
    verdict,
    wouldBe: verdictIn(would_be),
    tool: text(tool) || row.action,
    cwd: text(cwd),
    rule: text(rule),
    labels: Array.isArray(labels) ? labels.filter(isText) : [],
    findings: Array.isArray(findings) ? findings.filter(isFinding) : [],
    approval: text(approval),
  };
}

/** The verdict that the rules reached, whether or not it was enforced. */
export const judged = ({ verdict, wouldBe }: LoggedCall): Verdict => wouldBe ?? verdict;

/** Each rule that had a say, the deciding one first. */
export function rulesOf({ rule, findings }: LoggedCall): string[] {
  return rule === "" && findings.length === 0
    ? []
    : [...new Set([rule, ...findings.map((each) => each.rule)])].filter(Boolean);
}

/** The deciding rule's own words. */
export function reasonOf({ row, rule, findings }: LoggedCall): string {
  return findings.find((each) => each.rule === rule)?.reason ?? text(row.details.reason);
}

/** The command, path or URL. For any other tool, its arguments. */
export function subjectOf({ row, tool, cwd }: LoggedCall): string {
  if (row.action === "tool" && row.target === tool) {
    const args = JSON.stringify(row.details.args ?? {});
    return args === "{}" ? "" : args;
  }
  const isFile = ["read", "write", "delete", "search"].includes(row.action);
  return isFile && cwd !== "" && row.target.startsWith(`${cwd}/`) ? row.target.slice(cwd.length + 1) : row.target;
}
