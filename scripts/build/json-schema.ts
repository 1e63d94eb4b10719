import { toJsonSchema } from "@valibot/to-json-schema";
import { policySchema } from "../../src/policy/schema.ts";

/** Transforms and checks written as code have no JSON form, so editors see a little less than the loader does. */
export function policyJsonSchema(): object {
  const schema = toJsonSchema(policySchema(), { ignoreActions: ["transform", "check"] });
  return { ...schema, title: "agent-shield config and policy" };
}
