// `test`, `[` and `[[`. Little but known text is decided, because the disk may change before a test runs.
import type { TestExpression } from "unbash";
import { escapeGlob, globMatcher } from "../../common/glob-pattern.ts";
import { isKnown } from "../../common/unknown.ts";
import { secrecyOf } from "../../secrets/paths.ts";
import { absolutePath } from "../locate.ts";
import { not } from "./branches.ts";
import type { Shell, Status } from "./shell.ts";
import { expandPattern, expandText } from "./words.ts";

const NUMERIC: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "-eq": (a, b) => a === b,
  "-ne": (a, b) => a !== b,
  "-lt": (a, b) => a < b,
  "-le": (a, b) => a <= b,
  "-gt": (a, b) => a > b,
  "-ge": (a, b) => a >= b,
};

const statusOf = (holds: boolean): Status => (holds ? "yes" : "no");

/** No build removes a secret file, so one that is there stays there, as in `[ -f .env ] || cp .env.example .env`. */
function findsSecretFile(shell: Shell, operand: string): boolean {
  const { context } = shell;
  const { workspace, analysis } = context;
  const path = absolutePath(context, operand);
  if (secrecyOf(path, workspace.home) !== "named" || workspace.kind(path) !== "file") return false;
  if (analysis.effects.some(({ kind }) => kind === "delete" || kind === "move" || kind === "discard")) return false;
  shell.foundFiles.push(workspace.realPath(path));
  return true;
}

function unary(shell: Shell, operator: string, operand: string): Status {
  const { placeholders } = shell.base;
  // A script that tests a variable has thought about its being empty.
  for (const { unseen, origins, reveal } of placeholders.within(operand)) {
    if (unseen !== undefined) shell.variables.set(unseen, [placeholders.create({ origins, reveal })]);
  }
  if ((operator === "-f" || operator === "-e") && isKnown(operand) && findsSecretFile(shell, operand)) return "yes";
  if (!isKnown(operand) || (operator !== "-n" && operator !== "-z")) return "maybe";
  return statusOf((operand === "") === (operator === "-z"));
}

function binary(left: string, operator: string, pattern: string): Status {
  if (!isKnown(left + pattern)) return "maybe";
  if (operator === "=" || operator === "==" || operator === "!=")
    return statusOf(globMatcher(pattern)(left) === (operator !== "!="));
  const compare = /^\d+ \d+$/.test(`${left} ${pattern}`) ? NUMERIC[operator] : undefined;
  return compare ? statusOf(compare(Number(left), Number(pattern))) : "maybe";
}

export function evaluateTest(shell: Shell, args: readonly string[]): Status {
  const [first = "", second = "", third = ""] = args;
  if (first === "!" && args.length <= 4) return not(evaluateTest(shell, args.slice(1)));
  if (args.length === 1) return unary(shell, "-n", first);
  if (args.length === 2) return unary(shell, first, second);
  return args.length === 3 ? binary(first, second, escapeGlob(third)) : "maybe";
}

export function evaluateCondition(shell: Shell, expression: TestExpression): Status {
  switch (expression.type) {
    case "TestUnary":
      return unary(shell, expression.operator, expandText(shell, expression.operand));
    case "TestBinary":
      return binary(expandText(shell, expression.left), expression.operator, expandPattern(shell, expression.right));
    case "TestGroup":
      return evaluateCondition(shell, expression.expression);
    case "TestNot": {
      const status = evaluateCondition(shell, expression.operand);
      return expression.negations.length % 2 === 1 ? not(status) : status;
    }
    case "TestLogical": {
      const statuses = expression.operands.map((operand) => evaluateCondition(shell, operand));
      const decisive = expression.operator === "&&" ? "no" : "yes";
      return statuses.includes(decisive) ? decisive : statuses.includes("maybe") ? "maybe" : not(decisive);
    }
  }
}
