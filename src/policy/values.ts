// Arguments as data of any shape: the text that they hold, and a copy with sensitive fields hidden.
import { LIMITS, LimitError } from "../common/limits.ts";
import { redact } from "../secrets/values.ts";
import { isSecretName } from "../secrets/variables.ts";

const MOST_VALUES = 1_000_000;
const HIDDEN = "[redacted]";

/** Every piece of text in a value, at any depth. With `keys`, the names of its fields too. */
export function textsIn(root: unknown, keys = false): string[] {
  const texts: string[] = [];
  const seen = new Set<unknown>();
  const values = [root];
  for (const value of values) {
    if (values.length > MOST_VALUES)
      throw new LimitError("limit", `the arguments hold more than ${MOST_VALUES} values`);
    if (value === undefined || value === null || typeof value === "function" || seen.has(value)) continue;
    if (typeof value !== "object" || value instanceof URL || value instanceof URLSearchParams)
      texts.push(String(value));
    else if (value instanceof Uint8Array || value instanceof ArrayBuffer) texts.push(new TextDecoder().decode(value));
    else {
      seen.add(value);
      const isIterable = Array.isArray(value) || value instanceof Set || value instanceof Map;
      for (const inner of isIterable ? value : Object.values(value)) values.push(inner);
      if (keys && !isIterable) for (const key of Object.keys(value)) texts.push(key);
    }
  }
  return texts;
}

/** Hides `fields`, fields with a credential's name, and secrets inside text. The original is left as it was. */
export function redactFields(
  args: Readonly<Record<string, unknown>>,
  fields: readonly string[],
): Record<string, unknown> {
  const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  const named = new Set(fields.map(plain));
  const field = ([key, value]: [unknown, unknown], depth: number): [unknown, unknown] => {
    const isSensitive = typeof key === "string" && (named.has(plain(key)) || isSecretName(key));
    return [key, isSensitive && value !== undefined && value !== null ? HIDDEN : copy(value, depth + 1)];
  };
  const copy = (value: unknown, depth: number): unknown => {
    if (depth > LIMITS.nesting) throw new LimitError("limit", "the arguments are nested too deeply to redact");
    if (typeof value === "string") return redact(value);
    if (
      typeof value !== "object" ||
      value === null ||
      value instanceof Date ||
      value instanceof ArrayBuffer ||
      ArrayBuffer.isView(value)
    )
      return value;
    if (value instanceof URL) return redact(value.href) === value.href ? value : redact(value.href);
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    if (value instanceof Set) return new Set([...value].map((item) => copy(item, depth + 1)));
    if (value instanceof Map) return new Map([...value].map((entry) => field(entry, depth)));
    return Object.fromEntries(Object.entries(value).map((entry) => field(entry, depth)));
  };
  return copy(args, 0) as Record<string, unknown>;
}
