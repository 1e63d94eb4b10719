// Gives the commonest issues the same words, whichever library found them.

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { displayText } from "../common/display.ts";
import { isObject } from "../common/objects.ts";
import { type JsonPath, typeName, valueAt } from "./result.ts";

/** Fields that Zod (`code`, `expected`) and Valibot (`kind`, `type`) add to an issue. */
interface Issue extends StandardSchemaV1.Issue {
  readonly code?: string;
  readonly expected?: unknown;
  readonly kind?: string;
  readonly type?: string;
}

const TYPE_NAMES = /^(?:string|number|boolean|null|integer|array|object)$/;
const SYNONYMS: Readonly<Record<string, string>> = {
  int: "integer",
  safe_integer: "integer",
  record: "object",
  strict_object: "object",
  loose_object: "object",
  object_with_rest: "object",
  tuple: "array",
};

export function pathOf(issue: StandardSchemaV1.Issue): JsonPath {
  return Array.from(issue.path ?? [], (step) => (typeof step === "object" ? step.key : step));
}

function expectedType({ code, expected, type, message }: Issue): string | undefined {
  // Any other message was written by the schema's author, and stays.
  if (!/^(?:Invalid (?:input|type|(?:safe )?integer)\b|Expected )/.test(message)) return undefined;
  const name = String(code === "invalid_type" ? expected : type);
  return TYPE_NAMES.test(name) ? name : SYNONYMS[name];
}

export function describeIssue(issue: Issue, path: JsonPath, payload: unknown): string {
  const value = valueAt(payload, path);
  const isCustom = issue.code === "custom" || issue.kind === "validation";
  if (value === undefined && !isCustom && isObject(valueAt(payload, path.slice(0, -1)))) return "missing required key";
  const expected = expectedType(issue);
  const got = typeName(value);
  return expected && value !== undefined && expected !== got
    ? `expected ${expected}, got ${got}`
    : displayText(issue.message);
}
