import { childOf, isAbsolute } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Process } from "./process.ts";
import { type Dictionary, either, isA, knownText, listOf, optionsOf, textOf, thing, type Value } from "./values.ts";

const FORMAT_FIELD = /%(?:\((\w+)\))?[-+ #0]?\d{0,3}(?:\.\d{1,3})?([a-z%])/g;
const LONGEST_MATCHED = 256;
const MOST_PICKED = 64;

/** Joins as Python and Ruby do: an absolute part starts the path again. */
export function joinPath(parts: readonly string[]): string {
  return parts.reduce((path, part) => (path === "" || isAbsolute(part) ? part : childOf(path, part)), "");
}

export function formatted(format: string, values: readonly Value[]): string {
  let index = 0;
  const [first] = values;
  return format.replace(FORMAT_FIELD, (_, key: string | undefined, kind: string) => {
    if (kind === "%") return "%";
    return textOf(key !== undefined && isA("dictionary", first) ? first.entries.get(key) : values[index++]);
  });
}

/** Only a pattern too plain to backtrack far is tried. */
export function matchesPattern(pattern: Value | undefined, subject: Value | undefined): Value {
  const source = isA("thing", pattern) && pattern.name === "Pattern" ? pattern.text : knownText(pattern);
  const text = knownText(subject);
  if (source === undefined || text === undefined || Math.max(source.length, text.length) > LONGEST_MATCHED)
    return UNKNOWN;
  if (/\)[*+{]|\\[AZzh1-9]|\[:|[$#]\{|\$\w|[\uDBC0-\uDBFF]/.test(source) || source.split(/[*+?{]|\(/).length > 4)
    return UNKNOWN;
  try {
    // A match stays unknown, since its groups are not kept. No match is what lets a branch be left out.
    return new RegExp(source, "i").test(text) ? UNKNOWN : false;
  } catch {
    return UNKNOWN;
  }
}

export function contains(holder: Value, wanted: Value | undefined): Value {
  const text = knownText(wanted);
  const items = isA("list", holder) ? holder.items.map(knownText) : undefined;
  if (text === undefined || items?.includes(undefined)) return UNKNOWN;
  return (items ?? knownText(holder))?.includes(text) ?? UNKNOWN;
}

/** The item that an unknown index picks. */
export function anyOf(process: Process, items: readonly Value[]): Value {
  return items.length > MOST_PICKED ? process.taint.derived(listOf(items.slice())) : either(items);
}

/** Whatever was stored under an unknown key is kept under `UNKNOWN`, and may be under any key. */
export function entryOf(process: Process, { entries }: Dictionary, key: string): Value | undefined {
  return entries.get(key) ?? (isKnown(key) ? entries.get(UNKNOWN) : anyOf(process, [...entries.values()]));
}

export const negated = (value: Value): Value => (typeof value === "boolean" ? !value : UNKNOWN);

function equals(left: Value, right: Value): Value {
  const [one, other] = [knownText(left), knownText(right)];
  return one === undefined || other === undefined ? UNKNOWN : one === other;
}

function sum(process: Process, left: Value, right: Value): Value {
  const { analysis } = process.context;
  if (typeof left === "number" && typeof right === "number") return UNKNOWN;
  if (isA("list", left)) {
    analysis.step();
    return listOf(
      left.items.length > 1000
        ? [process.taint.derived(left, right)]
        : left.items.concat(isA("list", right) ? right.items : right),
    );
  }
  if (isA("thing", left) && left.name === "Path")
    return thing("Path", analysis.produced(joinPath([textOf(left), textOf(right)])));
  return textOf(left) + analysis.produced(textOf(right));
}

function applied(process: Process, operator: string, left: Value, right: Value): Value {
  const isPath = [left, right].some((each) => isA("thing", each) && each.name === "Path");
  if (operator === "+") return sum(process, left, right);
  if (operator === "/" && isPath) return sum(process, thing("Path", textOf(left)), right);
  if (operator === "%" && typeof left === "string")
    return process.context.analysis.produced(formatted(left, isA("list", right) ? right.items : [right]));
  if (operator === "==" || operator === "!=")
    return operator === "==" ? equals(left, right) : negated(equals(left, right));
  if (operator === "in") return contains(right, left);
  if (operator === "=~" || operator === "!~")
    return operator === "=~" ? matchesPattern(right, left) : negated(matchesPattern(right, left));
  if (operator === "|" && typeof left === "number" && typeof right === "number") return left | right;
  if (operator === "|" && isA("thing", left)) return `${left.name}|${isA("thing", right) ? right.name : textOf(right)}`;
  if (operator === "|" && isA("thing", right)) return `${textOf(left)}|${right.name}`;
  if (operator === "<<" && isA("list", left)) left.items.push(right);
  else if (operator === "<<" && isA("thing", left)) left.write?.(textOf(right));
  else return /^[<>]=?$|^is/.test(operator) ? UNKNOWN : process.taint.derived(left, right);
  return left;
}

export function operate(process: Process, operator: string, left: Value, right: Value): Value {
  if (!isA("either", left) && !isA("either", right)) return applied(process, operator, left, right);
  return either(
    optionsOf(left).flatMap((one) => optionsOf(right).map((other) => applied(process, operator, one, other))),
  );
}

/** It comes only from variables, so a slice of it counts characters. One of a file's content may count lines. */
export function isOneValue({ context }: Process, value: Value): boolean {
  return context.placeholders
    .originsOf(textOf(value))
    .every(({ kind }) => kind === "variable" || kind === "credential");
}
