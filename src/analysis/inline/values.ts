// What an expression can be worth. Text is a plain string, with placeholders for what is unknown.
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Scope } from "./scope.ts";
import type { NodeOf } from "./syntax/tree.ts";

export interface List {
  readonly is: "list";
  readonly items: Value[];
}

export interface Dictionary {
  readonly is: "dictionary";
  readonly entries: Map<string, Value>;
}

export interface Closure {
  readonly is: "closure";
  readonly node: NodeOf<"function">;
  readonly scope: Scope;
}

/** A library's module, function or object. Its members are looked up under `name`. */
export interface Thing {
  readonly is: "thing";
  readonly name: string;
  /** What an object shows when it is printed or read. A module or function has none. */
  text?: string;
  /** The file that it stands for, when `text` is that file's content. */
  readonly path?: string;
  /** Takes what is written to it. */
  readonly write?: (data: string) => void;
}

/** One of several values, after a branch that could not be decided. */
export interface Either {
  readonly is: "either";
  readonly options: readonly Value[];
}

export type Value = string | number | boolean | List | Dictionary | Closure | Thing | Either;
type Compound = Extract<Value, object>;

const MOST_OPTIONS = 8;
const DEEPEST_SHOWN = 32;

export function isA<Kind extends Compound["is"]>(
  kind: Kind,
  value: Value | undefined,
): value is Extract<Compound, { is: Kind }> {
  return typeof value === "object" && value.is === kind;
}

export const listOf = (items: Value[]): List => ({ is: "list", items });
export const thing = (name: string, text?: string): Thing => ({ is: "thing", name, text });
export const stream = (text: string, write?: (data: string) => void): Thing => ({
  is: "thing",
  name: "Stream",
  text,
  write,
});
export const dictionaryOf = (entries: Iterable<readonly [string, Value]>): Dictionary => ({
  is: "dictionary",
  entries: new Map(entries),
});
export const optionsOf = (value: Value): readonly Value[] => (isA("either", value) ? value.options : [value]);

export function either(values: readonly Value[]): Value {
  if (values.every((each) => each === values[0])) return values[0] ?? UNKNOWN;
  const options = [...new Set(values.flatMap(optionsOf))];
  if (options.length <= 1) return options[0] ?? UNKNOWN;
  if (options.length <= MOST_OPTIONS) return { is: "either", options };
  // The rest become one unknown value, which keeps their origins.
  const origins = new Set(
    options.slice(MOST_OPTIONS - 1).flatMap((each) => textOf(each).match(/[\u{100000}-\u{10ffff}]/gu) ?? []),
  );
  return { is: "either", options: [...options.slice(0, MOST_OPTIONS - 1), [...origins].join("") || UNKNOWN] };
}

/** A value as it would be printed or sent. */
export function textOf(value: Value | undefined, seen?: Set<Value>, depth = 0): string {
  if (typeof value !== "object") return value === undefined ? "" : String(value);
  if (value.is === "thing") return value.text ?? UNKNOWN;
  if (value.is === "closure" || seen?.has(value) || depth > DEEPEST_SHOWN) return UNKNOWN;
  const shown = (seen ?? new Set<Value>()).add(value);
  const inner = (each: Value): string => textOf(each, shown, depth + 1);
  if (value.is === "list") return value.items.map(inner).join(" ");
  if (value.is === "either") return value.options.map(inner).join(UNKNOWN);
  const entry = ([key, each]: [string, Value]): string =>
    `${JSON.stringify(key)}: ${isA("dictionary", each) ? inner(each) : JSON.stringify(inner(each))}`;
  return `{${[...value.entries].map(entry).join(", ")}}`;
}

/** The text of a string or a path, when all of it is known. */
export function knownText(value: Value | undefined): string | undefined {
  const text = isA("thing", value) && value.name === "Path" ? value.text : value;
  return typeof text === "string" && isKnown(text) ? text : undefined;
}

/** Undefined when it cannot be told. Numbers and lists never can, since loops and unknown calls change them. */
export function truthOf(value: Value): boolean | undefined {
  if (typeof value === "boolean") return value;
  if (typeof value === "string") return isKnown(value) && value !== "" && value !== "0" ? true : undefined;
  return undefined;
}

/** Lists within lists, as one run of values. */
export function flattened(values: readonly Value[]): Value[] {
  const open = (value: Value): Value[] => (isA("list", value) ? value.items : [value]);
  return values.flatMap(open).flatMap(open);
}
