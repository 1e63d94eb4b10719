// What a PowerShell expression can evaluate to. Unknown values are strings that hold placeholders.

import { LIMITS, LimitError } from "../../common/limits.ts";
import { isKnown } from "../../common/unknown.ts";
import type { Origin } from "../../model/origin.ts";
import type { Context } from "../context.ts";
import { spellings } from "./paths.ts";
import type { Block } from "./syntax/tree.ts";

/** A file or folder. When `path` is a placeholder that reveals lines, it stands for a whole listing. */
export interface Item {
  readonly is: "item";
  readonly path: string;
}

/** A hash table or custom object, by lower-case key. */
export interface Table {
  readonly is: "table";
  readonly entries: Map<string, Value>;
}

/** A .NET type or object. `data` is what it holds, and `url` is where it is connected. */
export interface Instance {
  readonly is: "instance";
  readonly type: string;
  readonly data: string;
  readonly url?: string;
}

export type Single = string | number | boolean | null | Item | Table | Instance | Block;
/** Lists are kept flat. */
export type Value = Single | readonly Single[];

const VALUES_IN_A_STEP = 64;

export const item = (path: string): Item => ({ is: "item", path });
export const instance = (type: string, data = "", url?: string): Instance => ({ is: "instance", type, data, url });
export const table = (fields: Readonly<Record<string, Value>>): Table => ({
  is: "table",
  entries: new Map(Object.entries(fields)),
});
export const isList = (value: Value | undefined): value is readonly Single[] => Array.isArray(value);

export function isA<Kind extends "item" | "table" | "instance" | "block">(
  value: Value | undefined,
  kind: Kind,
): value is Extract<Single, { is: Kind }> {
  return typeof value === "object" && value !== null && "is" in value && value.is === kind;
}

export function listOf(value: Value | undefined): readonly Single[] {
  return isList(value) ? value : value === null || value === undefined ? [] : [value];
}

export function append(list: Single[], value: Value | undefined): Single[] {
  for (const each of listOf(value)) list.push(each);
  if (list.length > LIMITS.words) throw new LimitError("limit", `it makes over ${LIMITS.words} values`);
  return list;
}

/** A longer copy of a list. The copying counts against the budget. */
export function extended(context: Context, list: readonly Single[], value: Value | undefined): Single[] {
  for (let copied = 0; copied < list.length; copied += VALUES_IN_A_STEP) context.analysis.step();
  return append([...list], value);
}

export function gather<Each>(inputs: readonly Each[], make: (input: Each) => Value | undefined): Single[] {
  return inputs.reduce<Single[]>((list, input) => append(list, make(input)), []);
}

/** As a pipeline's output is stored: nothing, one value or a list. */
export function unwrapped(list: readonly Single[]): Value {
  return list.length > 1 ? list : (list[0] ?? null);
}

export function textOf(value: Value | undefined, separator = " "): string {
  if (typeof value === "string") return value;
  const seen = new Set<Table>();
  let length = 0;
  const show = (each: Value | undefined): string => {
    if (isList(each)) return each.map(show).join(separator);
    if (isA(each, "table")) {
      // A table may hold itself.
      if (seen.has(each)) return "";
      seen.add(each);
      return [...each.entries].map(([key, entry]) => `${key}: ${show(entry)}`).join("\n");
    }
    const text = singleText(each);
    length += text.length + separator.length;
    if (length > LIMITS.expandedCharacters) throw new LimitError("limit", "it expands to too much text");
    return text;
  };
  return show(value);
}

function singleText(value: Exclude<Single, Table> | undefined): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return value.is === "item" ? value.path : value.is === "block" ? value.source : value.data;
}

export function isSettled(value: Value | undefined): boolean {
  return listOf(value).every((each) => !Number.isNaN(each) && !isA(each, "instance") && isKnown(textOf(each)));
}

/** Undefined when it cannot be told. */
export function truthOf(value: Value | undefined): boolean | undefined {
  if (!isSettled(value)) return;
  const list = listOf(value);
  return list.length > 1 || Boolean(list[0]);
}

/** A placeholder for several texts, which are worked out only if a verdict comes to depend on them. */
export function lazyTexts(
  context: Context,
  find: () => readonly string[],
  origins: readonly Origin[] = [],
  lists?: readonly Origin[],
): string {
  let lines: string | undefined;
  const reveal = (): string => {
    lines ??= context.analysis.produced(
      context.analysis.nested(() => [...new Set(find())].join("\n")) ?? context.placeholders.derived(),
    );
    return lines;
  };
  return context.placeholders.create({ origins, lists, reveal });
}

/** Changes a text, or each of those that it stands for. */
export function mapText(context: Context, text: string, change: (text: string) => string): string {
  if (!context.placeholders.within(text).some(({ reveal }) => reveal)) return change(text);
  return lazyTexts(context, () => spellings(context, text).map(change), context.placeholders.originsOf(text));
}

/** A value that may be any one of these. */
export function either(context: Context, values: readonly Value[]): Value {
  const options = [...new Set(values)];
  if (options.length === 1) return options[0] ?? null;
  const singles = [...new Set(gather(options, (option) => option))];
  const isPlain = singles.every((each) => typeof each !== "object" || isA(each, "item"));
  if (options.some(isList) || !isPlain)
    return [...singles, ...(options.includes(null) || isPlain ? [lazyTexts(context, () => [])] : [])];
  const texts = singles.map((each) => textOf(each));
  return lazyTexts(
    context,
    () => texts.flatMap((text) => spellings(context, text)),
    context.placeholders.originsOf(texts.join("")),
  );
}
