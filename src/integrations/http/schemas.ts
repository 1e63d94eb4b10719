// The API's bodies. One definition both checks a request and describes it in OpenAPI.

import * as v from "valibot";
import { isObject } from "../../common/objects.ts";
import type { ShieldDecision } from "../../engine/admission.ts";
import type { CallRequest } from "../../engine/request.ts";
import type { Label } from "../../model/tool-call.ts";
import type { JsonObject } from "../../structured-output/result.ts";

export type Schema<Value> = v.GenericSchema<unknown, Value>;

export interface CallBody extends CallRequest {
  readonly session?: string;
  readonly user?: string;
  readonly task?: string;
}

export interface DecisionBody extends CallBody {
  readonly prompt?: string;
  readonly approval?: { readonly approver?: string; readonly findings: readonly { rule: string; reason: string }[] };
}

export interface ResultBody extends CallBody {
  readonly result: unknown;
}

export interface TextBody {
  readonly session: string;
  readonly text: string;
}

/** A null is an absent value, since many languages write one for the other. */
const optional = <Value>(schema: Schema<Value>, description: string) =>
  v.pipe(
    v.nullish(schema),
    v.description(description),
    v.transform((value) => value ?? undefined),
  );
const name = v.pipe(v.string(), v.minLength(1), v.maxLength(256));
// Valibot's own `record` drops some keys, and every argument must be judged.
const object = v.custom<JsonObject>(isObject, "Expected an object");
const labels = v.array(v.picklist(["untrusted", "confidential", "external"]));
const risk = v.picklist(["low", "medium", "high", "critical"]);
const role = v.picklist(["shell", "argv", "powershell", "cmd", "read", "write", "edit", "delete", "fetch"]);

const call = {
  tool: optional(name, "The tool's name. Required, as this or as action."),
  action: optional(name, "Another spelling of tool."),
  args: optional(object, "The arguments, by name."),
  arguments: optional(object, "Another spelling of args."),
  session: optional(name, "Calls with one id share taint and limits. Required under a policy with flows or limits."),
  user: optional(name, "For the audit log."),
  task: optional(v.string(), "For the audit log."),
  actor: optional(name, "Who makes the call. Defaults to agent."),
  server: optional(name, "The service that the tool belongs to."),
  context: optional(object, "Facts that rules match on, such as the environment."),
  intent: optional(name, "What the task is declared to be for."),
  delegated: optional(v.boolean(), "Another agent handed this work on."),
  class: optional(v.picklist(["read", "write", "destructive"]), "How grave the tool is."),
  cwd: optional(v.string(), "The folder, on the service's disk, that commands and paths start from."),
  roles: optional(v.record(v.string(), role), "The arguments that are commands, paths or URLs."),
  mcp: optional(v.boolean(), "Guess what the tool does from its name, where the policy does not say."),
};

export const decisionBody: Schema<DecisionBody> = v.strictObject({
  ...call,
  prompt: optional(v.string(), "A message that the user wrote. Destinations in it are trusted for the session."),
  approval: optional(
    v.strictObject({
      approver: optional(name, "Who said yes, for the audit log."),
      findings: v.array(v.object({ rule: v.string(), reason: v.string() })),
    }),
    "A person's yes to the findings of an earlier ask about this same call.",
  ),
});

export const resultBody: Schema<ResultBody> = v.strictObject({
  ...call,
  session: name,
  labels: optional(labels, "The labels in the call's decision."),
  result: v.unknown(),
});
export const textBody: Schema<TextBody> = v.strictObject({ session: name, text: v.string() });

export const decisionReply: Schema<Omit<ShieldDecision, "findings">> = v.object({
  decision: v.picklist(["allow", "ask", "deny"]),
  allowed: v.boolean(),
  rule: v.nullable(v.string()),
  risk,
  reason: v.string(),
  findings: v.array(
    v.object({
      rule: v.string(),
      verdict: v.picklist(["ask", "deny"]),
      risk,
      reason: v.string(),
      instead: v.optional(v.string()),
    }),
  ),
  labels,
  args: optional(object, "Run the call with these instead: a rule has redacted some."),
  wouldBe: optional(v.picklist(["ask", "deny"]), "The verdict that monitor mode did not enforce."),
});

export const resultReply: Schema<{ result: unknown; labels: readonly Label[]; warning?: string }> = v.object({
  result: v.unknown(),
  labels,
  warning: optional(v.string(), "Text to show the model beside the result."),
});
export const promptReply: Schema<{ text: string }> = v.object({ text: v.string() });
export const outputReply: Schema<{ allowed: boolean; reason: string }> = v.object({
  allowed: v.boolean(),
  reason: v.string(),
});
export const healthReply: Schema<{ status: string; policy: string }> = v.object({
  status: v.literal("ok"),
  policy: v.pipe(v.string(), v.description("The SHA-256 of the policy in force.")),
});
export const errorReply: Schema<{ error: string; allowed: false }> = v.object({
  error: v.string(),
  allowed: v.literal(false),
});
