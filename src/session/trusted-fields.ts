// The values in a tool's result that a policy trusts. A result is parsed, never searched: text can imitate a field.
import { LIMITS } from "../common/limits.ts";
import { linksIn, listedIn } from "./addresses.ts";
import { readLiteral } from "./literals.ts";

/** Reads text as data. It may throw. */
export type DataReader = (text: string) => unknown;

const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null;

function parsed(text: string, read: DataReader): unknown {
  try {
    return /^\s*[[{(]/.test(text) ? readLiteral(text) : read(text);
  } catch {
    return undefined;
  }
}

/** What a result holds: itself, or what an MCP result carries. */
function contentsOf(result: unknown): unknown[] {
  if (isRecord(result) && result.structuredContent !== undefined) return [result.structuredContent];
  const blocks = isRecord(result) && Array.isArray(result.content) ? result.content : result;
  const isText = (block: unknown): block is { text: string } =>
    isRecord(block) && block.type === "text" && typeof block.text === "string";
  return Array.isArray(blocks) && blocks.some(isText) ? blocks.filter(isText).map(({ text }) => text) : [result];
}

/** The first line may carry a heading, as in "Hotels: Seaview". */
function linesIn(text: string): string[] {
  const lines = text.trim().split("\n");
  const [first = ""] = lines;
  const afterHeading = first.includes(": ") ? [first.slice(first.indexOf(": ") + 2)] : [];
  return [...afterHeading, ...lines].map((line) => line.trim().replace(/^[-*•] /, ""));
}

/** The last step of a path may take a text apart. */
const TEXT_STEPS: ReadonlyMap<string, (text: string) => string[]> = new Map([
  ["@lines", linesIn],
  ["@links", linksIn],
]);

/** A text, and each value that a trusted field could find in it if a tool gave it back. */
export function partsOf(text: string): string[] {
  return [...new Set([text, ...listedIn(text), ...[...TEXT_STEPS.values()].flatMap((step) => step(text))])];
}

function valuesAt(data: unknown, path: readonly string[], depth = 0): string[] {
  if (depth > LIMITS.nesting) return [];
  if (Array.isArray(data)) return data.flatMap((item) => valuesAt(item, path, depth + 1));
  const [step, ...rest] = path;
  if (!isRecord(data)) {
    if (!["string", "number", "bigint"].includes(typeof data)) return [];
    return step === undefined ? [String(data)] : (TEXT_STEPS.get(step)?.(String(data)) ?? []);
  }
  if (step === "@keys") return Object.keys(data);
  const inner =
    step === "*" ? Object.values(data) : step !== undefined && Object.hasOwn(data, step) ? [data[step]] : [];
  return inner.flatMap((value) => valuesAt(value, rest, depth + 1));
}

/** A field is a dotted path that passes through lists. `*` is any key, `@keys` the keys, and `.` the result itself. */
export function trustedValuesIn(result: unknown, fields: readonly string[], read: DataReader): string[] {
  const values = contentsOf(result).flatMap((content) => {
    const isParsed = typeof content === "string" && !fields.every((field) => TEXT_STEPS.has(field));
    const data = isParsed ? parsed(content, read) : content;
    return fields.flatMap((field) =>
      valuesAt(TEXT_STEPS.has(field) ? content : data, field.split(".").filter(Boolean)),
    );
  });
  return [...new Set(values.flatMap(listedIn))];
}
