// A question for the user, as a form that their MCP client shows.

import { displayText } from "../../common/display.ts";
import { isObject } from "../../common/objects.ts";
import type { Approval } from "../../engine/approval.ts";
import type { Decision } from "../../model/decision.ts";
import type { ToolCall } from "../../model/tool-call.ts";
import { argumentLines } from "../terminal-approval.ts";
import { objectAt } from "./messages.ts";

/** An empty capability is the older spelling of form mode. */
export function showsForms(capabilities: unknown): boolean {
  const { elicitation } = objectAt(capabilities);
  return isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
}

export function questionFor({ tool, server, args }: ToolCall, { reason }: Decision): object {
  const title = displayText(`Run ${tool}${server ? ` on ${server}` : ""}?`);
  return {
    message: [`agent-shield: ${reason}`, title, ...argumentLines(args)].join("\n"),
    // A box to tick, because some clients accept an empty form by themselves.
    requestedSchema: {
      type: "object",
      properties: { approve: { type: "boolean", title, default: false } },
      required: ["approve"],
    },
  };
}

export function approvalIn(answer: unknown): Approval {
  const { action, content } = objectAt(answer);
  return { approved: action === "accept" && objectAt(content).approve === true, approver: "MCP client" };
}
