// PowerShell in argument mode: commands, their words and redirects, and the pipes between them.
import { splitCommandLine } from "../command-line.ts";
import type { Scanner } from "../scanner.ts";
import { NUMBER, readExpression, readValue } from "./expressions.ts";
import { readStatement } from "./statements.ts";
import { constant, type Node, type Redirect, type Stage, type Word } from "./tree.ts";
import { readBareWord, readVariable, skipLines, skipSpace, takeAfterLines } from "./words.ts";

const STARTS_EXPRESSION = /[$("'@[{,!+-]/y;
const PARAMETER = /-[a-z_?][\w-]*(?::|(?=[\s;|&(){}]|$))/iy;
const ENDS_COMMAND = /[\n;|&)}]|$/y;

/** Pipelines joined by `&&` and `||`. */
export function readChain(scanner: Scanner): Node {
  const first = readPipeline(scanner);
  const later: Node[] = [];
  while (scanner.take(/&&|\|\|/y)) {
    skipLines(scanner);
    later.push(readPipeline(scanner));
  }
  return later.length === 0 ? first : { is: "group", body: [first, { is: "perhaps", body: later }] };
}

function readPipeline(scanner: Scanner): Node {
  const stages: Stage[] = [];
  do {
    skipLines(scanner);
    const redirects: Redirect[] = [];
    const isExpression = stages.length === 0 && (scanner.sees(STARTS_EXPRESSION) || scanner.sees(NUMBER));
    const node = isExpression ? readExpression(scanner) : readCommand(scanner, redirects);
    const assignment = isExpression ? scanner.take(/(?:[-+*/%]|\?\?)?=/y) : undefined;
    if (assignment !== undefined) {
      return {
        is: "assign",
        target: node,
        operator: assignment.slice(0, -1),
        value: scanner.nested(() => readStatement(scanner)),
      };
    }
    while (readRedirect(scanner, redirects)) skipSpace(scanner);
    stages.push({ node, redirects });
  } while (takeAfterLines(scanner, /\|(?!\|)/y));
  const [only] = stages;
  return only && stages.length === 1 && only.redirects.length === 0 ? only.node : { is: "pipeline", stages };
}

function readRedirect(scanner: Scanner, redirects: Redirect[]): boolean {
  if (scanner.take(/[1-6*]?>&[12]/y)) return true;
  const operator = scanner.take(/[1-6*]?>>?/y);
  if (operator === undefined) return false;
  skipSpace(scanner);
  redirects.push({
    takesOutput: /^[1*>]/.test(operator),
    append: operator.endsWith(">>"),
    target: readArgument(scanner),
  });
  return true;
}

function readCommand(scanner: Scanner, redirects: Redirect[]): Node {
  const operator = scanner.take(/&|\.(?=[\s$("'{])/y);
  skipSpace(scanner);
  const name = readArgument(scanner);
  const words: Word[] = [];
  for (;;) {
    const end = scanner.at;
    skipSpace(scanner);
    if (scanner.sees(ENDS_COMMAND)) return { is: "command", name, dotted: operator === ".", words };
    if (scanner.next === "<") scanner.fail("PowerShell has no < redirect, but one is");
    if (scanner.take(/--%(?=\s)/y)) {
      for (const word of splitCommandLine(scanner.take(/[^\n|]*/y) ?? "")) words.push({ value: constant(word) });
    } else if (!readRedirect(scanner, redirects)) words.push(readWord(scanner, scanner.at === end && words.length > 0));
  }
}

function readWord(scanner: Scanner, adjacent: boolean): Word {
  const splat = scanner.take(/@\w+(?=[\s;|)}]|$)/y);
  if (splat !== undefined) return { splat: true, value: { is: "variable", name: splat.slice(1) } };
  const parameter = scanner.take(PARAMETER);
  if (parameter !== undefined && !parameter.endsWith(":")) return { name: parameter.slice(1) };
  skipSpace(scanner);
  if (parameter !== undefined && scanner.sees(ENDS_COMMAND)) return { value: constant(parameter) };
  const isJoined = adjacent && scanner.sees(/[\\/.]/y);
  const first = readArgument(scanner);
  const items = [first];
  while (scanner.take(/[^\S\n]*,/y)) {
    skipLines(scanner);
    items.push(readArgument(scanner));
  }
  return {
    name: parameter?.slice(1, -1),
    value: items.length === 1 ? first : { is: "list", items },
    adjacent: isJoined,
  };
}

function readArgument(scanner: Scanner): Node {
  if (scanner.take(/,\s*/y) && scanner.sees(ENDS_COMMAND)) scanner.fail("a value is missing");
  if (scanner.sees(/["'({]|\$\(|@[({]|@["'][^\S\n]*\n/y)) return readValue(scanner);
  const start = scanner.at;
  // `$dir\file` is one word of text, but `$item.Name` and `$list` are values.
  const isValue = readVariable(scanner) !== undefined && scanner.sees(/[\s;|&(){},[>]|\.[a-z_$'"]|::|$/iy);
  scanner.at = start;
  return isValue ? readValue(scanner) : readBareWord(scanner);
}
