// What a session's past has against a call: flows, limits and the canary.
import type { Finding } from "../model/decision.ts";
import type { Label, ToolCall, ToolClass } from "../model/tool-call.ts";
import { inCircumstances } from "../policy/call-rules.ts";
import type { PolicyFile } from "../policy/file.ts";
import { objection } from "../policy/finding.ts";
import { holdsCanary } from "./canary.ts";
import { callsOf, type SessionState } from "./state.ts";

export function flowFindings(
  { flows = [] }: PolicyFile,
  call: ToolCall,
  labels: readonly Label[],
  toolClass: ToolClass | undefined,
  session: SessionState,
): Finding[] {
  return flows.flatMap(({ name, when, then, reason }) => {
    const { session_has: held = [], tool_has: carried = [], tool = call.tool } = when;
    const matches =
      tool === call.tool &&
      held.every((label) => session.labels.includes(label)) &&
      carried.every((label) => labels.includes(label)) &&
      inCircumstances(when, call, toolClass, true);
    if (!matches) return [];
    const after = held.length > 0 ? ` after ${held.join(" and ")} data entered the session` : "";
    return [
      objection(
        name,
        then,
        reason ?? `${call.tool}${carried.length > 0 ? ` (${carried.join(", ")})` : ""} is called${after}.`,
      ),
    ];
  });
}

export function limitFindings({ limits }: PolicyFile, { tool }: ToolCall, session: SessionState): Finding[] {
  const { max_tool_calls: inAll = Infinity, max_identical_calls: ofOne = Infinity } = limits ?? {};
  const findings: Finding[] = [];
  if (session.calls >= inAll)
    findings.push(objection("limits.max_tool_calls", "deny", `The session has used all ${inAll} of its calls.`));
  if (callsOf(session, tool) >= ofOne)
    findings.push(
      objection("limits.max_identical_calls", "deny", `The session has used all ${ofOne} of its calls to ${tool}.`),
    );
  return findings;
}

export function canaryFindings(value: unknown, what: string, canary: string | undefined): Finding[] {
  const reason = `${what} holds the system prompt's canary.`;
  return holdsCanary(value, canary) ? [objection("canary", "deny", reason, { risk: "critical" })] : [];
}
