// The values in a tool's result that a policy trusts. A result is parsed, never searched: text can imitate a field.
import { LIMITS } from "../common/limits.ts";

/** Reads text as data. It may throw. */
export type DataReader = (text: string) => unknown;

const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null;

function parsed(text: string, read: DataReader): unknown {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

/** The data in a result: itself, what its text says, or what an MCP result carries. */
function dataIn(result: unknown, read: DataReader): unknown {
  if (typeof result === "string") return parsed(result, read);
  if (isRecord(result) && result.structuredContent !== undefined) return result.structuredContent;
  const blocks = isRecord(result) && Array.isArray(result.content) ? result.content : result;
  const isText = (block: unknown): block is { text: string } =>
    isRecord(block) && block.type === "text" && typeof block.text === "string";
  return Array.isArray(blocks) && blocks.some(isText)
    ? blocks.filter(isText).map(({ text }) => parsed(text, read))
    : result;
}

function valuesAt(data: unknown, path: readonly string[], depth = 0): string[] {
  if (depth > LIMITS.nesting) return [];
  if (Array.isArray(data)) return data.flatMap((item) => valuesAt(item, path, depth + 1));
  const [step, ...rest] = path;
  if (!isRecord(data))
    return step === undefined && ["string", "number", "bigint"].includes(typeof data) ? [String(data)] : [];
  if (step === "@keys") return Object.keys(data);
  const inner =
    step === "*" ? Object.values(data) : step !== undefined && Object.hasOwn(data, step) ? [data[step]] : [];
  return inner.flatMap((value) => valuesAt(value, rest, depth + 1));
}

/** A field is a dotted path that passes through lists. `*` is any key, `@keys` the keys, and `.` the result itself. */
export function trustedValuesIn(result: unknown, fields: readonly string[], read: DataReader): string[] {
  const data = dataIn(result, read);
  return fields.flatMap((field) => valuesAt(data, field.split(".").filter(Boolean)));
}
