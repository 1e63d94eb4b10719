// The answer that every structured-output function gives, and the wording of its errors.

import { displayText } from "../common/display.ts";
import { errorMessage } from "../common/errors.ts";

export type JsonObject = Record<string, unknown>;
export type JsonPath = readonly PropertyKey[];

/** Each error reads `<path>: <message>`. */
export type OutputResult<Value> =
  | { readonly ok: true; readonly value: Value; readonly errors: readonly string[] }
  | { readonly ok: false; readonly value: null; readonly errors: readonly string[] };

export const DEEPEST = 100;
export const TOO_DEEP: string = `nesting depth is over the limit of ${DEEPEST}`;
const LONGEST_SHOWN_KEY = 80;

export function accept<Value>(value: Value): OutputResult<Value> {
  return { ok: true, value, errors: [] };
}

export function refuse(errors: readonly string[]): OutputResult<never> {
  return { ok: false, value: null, errors };
}

function formatStep(step: PropertyKey): string {
  if (typeof step === "number") return `[${step}]`;
  const key = displayText(String(step), LONGEST_SHOWN_KEY);
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function errorAt(path: JsonPath, message: string): string {
  return `$${path.map(formatStep).join("")}: ${message}`;
}

export function messageOf(error: unknown): string {
  return displayText(errorMessage(error));
}

export function typeName(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

export function valueAt(root: unknown, path: JsonPath): unknown {
  let value = root;
  for (const step of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = Reflect.get(value, step);
  }
  return value;
}
