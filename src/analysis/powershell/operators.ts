// PowerShell's operators and casts. What cannot be worked out keeps the origins of its operands.
import { UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { replacementHidesValues } from "../programs/hidden-values.ts";
import { fullPath, likeMatcher } from "./paths.ts";
import { extended, isA, isList, isSettled, item, listOf, type Single, textOf, truthOf, type Value } from "./values.ts";

const LONGEST_RANGE = 100;
const LONGEST_MATCHED = 300;

/** Undefined for a pattern that JavaScript cannot read, or that could take long on this text. */
function quickPattern(source: string, text: string, flags: string): RegExp | undefined {
  const count = (pattern: RegExp): number => source.match(pattern)?.length ?? 0;
  if (Math.max(text.length, source.length) > LONGEST_MATCHED || /\)[*+{]|\\[AZzp]/.test(source)) return;
  if (count(/[*+{]/g) > 2 || count(/[?(]/g) > 4) return;
  try {
    return new RegExp(source, flags);
  } catch {
    return;
  }
}

function compare(test: string, left: Single, right: Value): boolean | undefined {
  if (!isSettled(left) || !isSettled(right)) return;
  const [a, b] = [textOf(left), textOf(right)];
  // Paths are kept with forward slashes, and patterns are mostly written for backslashes.
  if (test === "like") return likeMatcher(b)(a.replaceAll("\\", "/"));
  if (test === "match") {
    const pattern = quickPattern(b, a, "i");
    return pattern && (pattern.test(a) || pattern.test(a.replaceAll("/", "\\")));
  }
  if (test === "eq") {
    if (typeof left === "boolean") return left === truthOf(right);
    if (left === null || right === null) return left === right;
    return typeof left === "number"
      ? left === Number(b)
      : a.replaceAll("\\", "/").toLowerCase() === b.replaceAll("\\", "/").toLowerCase();
  }
  if (typeof left !== "number" || typeof right !== "number") return;
  return { gt: left > right, ge: left >= right, lt: left < right, le: left <= right }[test];
}

function comparison(context: Context, operator: string, left: Value, right: Value): Value | undefined {
  const [, letterCase, not, name] = /^-([ci]?)(not)?(eq|ne|[gl][te]|like|match|contains|in)$/.exec(operator) ?? [];
  if (name === undefined) return;
  const inverted = not !== undefined || name === "ne";
  const test = /^(?:ne|in|contains)$/.test(name) ? "eq" : name;
  const holds = (each: Single, other: Value): boolean | undefined => {
    context.analysis.step();
    const result = compare(test, each, other);
    return result && letterCase === "c" ? undefined : result;
  };
  if (name === "in" || name === "contains") {
    const results = listOf(name === "in" ? right : left).map((each) => holds(each, name === "in" ? left : right));
    return results.includes(true) ? !inverted : results.includes(undefined) ? UNKNOWN : inverted;
  }
  if (isList(left)) {
    const results = left.map((each) => holds(each, right));
    return [
      ...left.filter((_, index) => results[index] !== inverted),
      ...(results.includes(undefined) ? [UNKNOWN] : []),
    ];
  }
  const result = holds(left, right);
  if (result !== undefined) return result !== inverted;
  // A file's content is a list of lines, which these operators filter.
  const isLines = context.placeholders.originsOf(textOf(left)).some(({ kind }) => kind === "file");
  if (!isLines || (test !== "match" && test !== "like")) return UNKNOWN;
  const pattern = test === "like" ? textOf(right).replaceAll("*", ".*") : textOf(right);
  return context.placeholders.filtered(textOf(left), { pattern, ignoreCase: true, inverted });
}

export function operate(context: Context, operator: string, left: Value, right: Value): Value {
  const { analysis, placeholders } = context;
  const compared = comparison(context, operator, left, right);
  if (compared !== undefined) return compared;
  if (operator === "-and" || operator === "-or") {
    const [a, b, decisive] = [truthOf(left), truthOf(right), operator === "-or"];
    return a === decisive || b === decisive ? decisive : a === undefined || b === undefined ? UNKNOWN : !decisive;
  }
  if (operator === "??") return left ?? right;
  if (operator === "-is" || operator === "-isnot") return UNKNOWN;
  if (operator === "-as") return left;
  if (typeof left === "number" && typeof right === "number") {
    const length = right - left + 1;
    if (operator === "..")
      return length > 0 && length <= LONGEST_RANGE ? Array.from({ length }, (_, index) => left + index) : UNKNOWN;
    return { "+": left + right, "-": left - right, "*": left * right, "/": left / right }[operator] ?? UNKNOWN;
  }
  if (operator === "+") {
    if (isA(left, "table") && isA(right, "table"))
      return { is: "table", entries: new Map([...left.entries, ...right.entries]) };
    if (left === null) return right;
    if (typeof left === "number" || typeof left === "boolean") return UNKNOWN;
    return isList(left) ? extended(context, left, right) : textOf(left) + analysis.produced(textOf(right));
  }
  if (operator === "-join") return analysis.produced(textOf(left, textOf(right)));
  const text = analysis.produced(textOf(left));
  const [first, second] = listOf(right).map((each) => textOf(each));
  if (operator === "-f") {
    return text.replace(/\{(\d+)(?:[,:][^{}]*)?\}/g, (_, index: string) =>
      analysis.produced(textOf(listOf(right)[Number(index)])),
    );
  }
  const pattern =
    isSettled(left) && isSettled(right) && !isList(left) ? quickPattern(first ?? "", text, "gi") : undefined;
  if (pattern && operator.endsWith("replace") && (second ?? "").length <= LONGEST_MATCHED)
    return text.replace(pattern, second ?? "");
  if (pattern && operator.endsWith("split")) return text.split(pattern).map((part) => part ?? "");
  if (operator.endsWith("replace") && replacementHidesValues(first ?? "", second ?? ""))
    return placeholders.opaque(text);
  // The first half of `NAME=value` does not show the value.
  if (operator === "-split" && first === "=") return [placeholders.opaque(text), placeholders.derived(text)];
  return placeholders.derived(text, second);
}

export function operateOnOne(context: Context, operator: string, operand: Value): Value {
  if (operator === "!" || operator === "-not") {
    const truth = truthOf(operand);
    return truth === undefined ? UNKNOWN : !truth;
  }
  if (operator === ",") return listOf(operand);
  if (operator === "-join") return context.analysis.produced(textOf(operand, ""));
  return operator === "-" && typeof operand === "number" ? -operand : context.placeholders.derived(textOf(operand));
}

export function cast(context: Context, type: string, value: Value): Value {
  if (type === "void") return null;
  if (/^bool/.test(type)) return truthOf(value) ?? UNKNOWN;
  if (type === "string") return context.analysis.produced(textOf(value));
  if (/^(?:int\d*|long|double)$/.test(type)) return /^-?\d+$/.test(textOf(value)) ? Number(textOf(value)) : UNKNOWN;
  if (/^io\.(?:file|directory)info$/.test(type)) return item(fullPath(context, textOf(value)));
  if (type === "char" || type === "char[]") {
    const characters = listOf(value).map((each) =>
      typeof each === "number" ? String.fromCharCode(each < 0xd800 ? each : 0xfffd) : each,
    );
    return type === "char" ? textOf(characters, "") : characters;
  }
  return type.endsWith("[]") ? listOf(value) : value;
}
