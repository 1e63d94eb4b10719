// Turns text or a caller's object into a private tree of plain JSON values, or says why it is not one.
import { isObject } from "../common/objects.ts";
import { accept, DEEPEST, errorAt, messageOf, type OutputResult, refuse, TOO_DEEP } from "./result.ts";
import { duplicateKeys, endOfBrackets } from "./scan.ts";

/** The JavaScript values that JSON has no way to write. */
function nonJsonName(value: unknown): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (value === null || typeof value === "string" || typeof value === "boolean" || Array.isArray(value))
    return undefined;
  if (typeof value !== "object") return typeof value;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null ? undefined : "a class instance";
}

export function copyPayload(payload: unknown): OutputResult<unknown> {
  const errors: string[] = [];
  const path: PropertyKey[] = [];

  function copyAt(step: PropertyKey, value: unknown): unknown {
    path.push(step);
    if (step === "__proto__") errors.push(errorAt(path, "forbidden key"));
    const copied = step === "__proto__" ? null : copy(value);
    path.pop();
    return copied;
  }

  function copy(value: unknown): unknown {
    const name = nonJsonName(value);
    if (name) errors.push(errorAt(path, `expected a JSON value, got ${name}`));
    if (name || typeof value !== "object" || value === null) return value;
    // Stopping outright also ends a cycle, which would otherwise branch at every level.
    if (path.length >= DEEPEST) throw new RangeError(TOO_DEEP);
    if (!isObject(value)) return Array.from(value as unknown[], (item, at) => copyAt(at, item));
    const result: Record<string, unknown> = {};
    for (const key of Object.keys(value)) {
      const item = value[key];
      if (item !== undefined) result[key] = copyAt(key, item);
    }
    return result;
  }

  try {
    const value = copy(payload);
    return errors.length > 0 ? refuse(errors) : accept(value);
  } catch (error) {
    return refuse([...errors, errorAt(path, messageOf(error))]);
  }
}

function explainSyntax(text: string, error: unknown): string {
  if (text === "") return "expected JSON, got empty text";
  if (text.startsWith("```")) return "expected bare JSON, got a code fence";
  if (!/^[{[]/.test(text))
    return text.includes("{") ? "expected bare JSON, got prose before it" : "expected JSON, got prose";
  const end = endOfBrackets(text, 0);
  if (end === undefined) return "invalid JSON: it ends before its brackets are closed";
  if (end === text.length) return `invalid JSON: ${messageOf(error)}`;
  return /^\s*[{[]/.test(text.slice(end))
    ? "expected one JSON value, got several"
    : "expected bare JSON, got prose after it";
}

/** `isJson` is false when the text is not JSON at all. */
export function parsePayload(text: string): { readonly result: OutputResult<unknown>; readonly isJson: boolean } {
  const json = text.trim();
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch (error) {
    return { result: refuse([errorAt([], explainSyntax(json, error))]), isJson: false };
  }
  const copied = copyPayload(parsed);
  const errors = new Set(copied.errors);
  for (const path of duplicateKeys(json)) {
    // The first of two values never reaches the copy, so its depth has not been checked.
    const isTooDeep = path.length > DEEPEST;
    errors.add(errorAt(path.slice(0, DEEPEST), isTooDeep ? TOO_DEEP : "duplicate key"));
    if (isTooDeep) break;
  }
  return { result: errors.size > 0 ? refuse([...errors]) : copied, isJson: true };
}
