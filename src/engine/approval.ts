// Putting a question to a person. Anything but a plain yes is a no.
import { errorMessage } from "../common/errors.ts";
import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { objection } from "../policy/finding.ts";
import type { Awaitable } from "../session/store.ts";
import { combine } from "./combine.ts";

export const APPROVAL = "approval";

export interface Approval {
  readonly approved: boolean;
  /** Who answered, for the audit log. */
  readonly approver?: string;
}

/** Its yes covers this one call. It never sees a deny. */
export type ApprovalHandler = (call: ToolCall, decision: Decision) => Awaitable<boolean | Approval>;

/** `refusal` is the call's final decision, when it was not approved. */
export async function seekApproval(
  handler: ApprovalHandler,
  call: ToolCall,
  decision: Decision,
): Promise<{ approver?: string; refusal?: Decision }> {
  const refusal = (why: string): Decision =>
    combine([objection(APPROVAL, "deny", `${why} ${decision.reason}`), ...decision.findings]);
  try {
    const answer = await handler({ ...call, args: decision.args ?? call.args }, decision);
    const { approved, approver }: Approval =
      typeof answer === "object" && answer !== null ? answer : { approved: answer };
    return approved === true ? { approver } : { approver, refusal: refusal("The call was not approved.") };
  } catch (error) {
    return { refusal: refusal(`The approval handler failed (${errorMessage(error)}).`) };
  }
}
