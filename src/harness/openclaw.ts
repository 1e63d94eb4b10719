// OpenClaw's `before_tool_call` event and its answers, as the executable and the plugin both use them.

import { displayText } from "../common/display.ts";
import { isObject } from "../common/objects.ts";
import type { Answer, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import { openclawCall } from "./openclaw-tools.ts";
import { textOrNothing } from "./tools.ts";

export const PLUGIN_ID = "agent-shield";
/** The host refuses a longer description, and blocks the call without asking. */
const LONGEST_DESCRIPTION = 512;

export interface GateResult {
  readonly block?: true;
  readonly blockReason?: string;
  readonly requireApproval?: JsonObject;
}

export function toGateResult({ decision, reason }: Answer): GateResult {
  if (decision === "allow") return {};
  if (decision === "deny") return { block: true, blockReason: reason };
  return {
    requireApproval: {
      title: PLUGIN_ID,
      description: displayText(reason, LONGEST_DESCRIPTION),
      severity: "warning",
      // The host does not remember "allow-always".
      allowedDecisions: ["allow-once", "deny"],
    },
  };
}

/** The host passes its context apart from the event. A bridge may add it as `ctx`, or put its fields in the event. */
function decode(event: JsonObject, host: HookProcess): HookEvent {
  const field = (name: string): string | undefined =>
    textOrNothing(event[name]) ?? textOrNothing(isObject(event.ctx) ? event.ctx[name] : undefined);
  return {
    kind: "call",
    call: openclawCall(event, field("cwd") ?? field("workspaceDir") ?? host.cwd),
    setting: {
      harness: openclaw.name,
      env: host.env,
      sessionId: field("sessionId") ?? field("sessionKey"),
      callId: field("toolCallId"),
      noResult: true,
    },
  };
}

export const openclaw: Protocol = {
  name: "openclaw",
  decode,
  encode: toGateResult,
  shellEvent: (command, cwd) => ({ toolName: "exec", params: { command }, cwd }),
};
