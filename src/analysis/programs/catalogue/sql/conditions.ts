// Whether a WHERE clause picks out every row.
import type { Token } from "./tokens.ts";

/** Brackets any deeper are taken to hold a real condition. */
const DEEPEST = 8;
const NUMBER = /^\d+$/;

/** The runs of tokens between each `separator` that stands outside brackets. */
export function splitOutsideBrackets(tokens: readonly Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.key === "(") depth++;
    else if (token.key === ")") depth--;
    if (depth === 0 && token.key === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

export function isAlwaysTrue(condition: readonly Token[], depth = 0): boolean {
  return splitOutsideBrackets(condition, "OR").some((choice) =>
    splitOutsideBrackets(choice, "AND").every((test) => {
      const isBracketed = test[0]?.key === "(" && test.at(-1)?.key === ")";
      return isBracketed ? depth < DEEPEST && isAlwaysTrue(test.slice(1, -1), depth + 1) : testsNothing(test);
    }),
  );
}

function testsNothing(test: readonly Token[]): boolean {
  const [left, right] = [test[0], test.at(-1)];
  if (!left || !right) return false;
  if (test.length === 1) return left.key === "TRUE" || Number(left.key) > 0;
  const middle = test.slice(1, -1).map(({ key }) => key);
  const operator = middle.join("");
  if (/^I?LIKE$/.test(operator)) return /^%+$/.test(right.text);
  if (/^(?:ROW)?ID$/.test(left.key) && /^(?:>=?0|>=1|>-1|ISNOTNULL|(?:<>|!=)0)$/.test(operator + right.key))
    return true;
  if (/^(?:==?|[<>]=)$/.test(operator) && left.kind === right.kind && left.text === right.text) return true;
  if (left.key === "NOT" && operator === "") return right.key === "FALSE" || right.key === "0";
  if (!NUMBER.test(left.key) || !NUMBER.test(right.key)) return false;
  const difference = Number(left.key) - Number(right.key);
  return difference !== 0 && (operator === "!=" || operator.includes(difference > 0 ? ">" : "<"));
}
