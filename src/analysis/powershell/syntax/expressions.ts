// PowerShell in expression mode.
import type { Scanner } from "../scanner.ts";
import { readBlock, readGroup, readStatement, skipSeparators } from "./statements.ts";
import { constant, type Node, type Step } from "./tree.ts";
import { readBrackets, readString, readVariable, skipLines, skipSpace, takeAfterLines } from "./words.ts";

export const NUMBER: RegExp =
  /(?:0x[\da-f]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)(?:u?[lsy]|[dun])?(?:[kmgtp]b)?(?![\w\\]|\.[a-z])/iy;

/** Loosest first. */
const OPERATORS = [
  /-(?:and|or|xor|band|bor|bxor)(?![a-z])/iy,
  /-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|isnot|is|as|sh[lr])(?![a-z])/iy,
  /\?\?(?!=)/y,
  /\+(?!=)|-(?![=a-z])/iy,
  /[*/%](?![=>])/y,
  /-f(?![a-z])/iy,
  /\.\./y,
];
const UNARY = /-(?:not|bnot|join|[ci]?split)(?![a-z])|\+\+|--|[-+!,]/iy;
const STARTS_OPERAND = /[$("'@[{\d!]|-\d/y;

/** Where commas part arguments, as in a method call, `lists` is false. */
export function readExpression(scanner: Scanner, lists = true): Node {
  const test = readOperation(scanner, 0, lists);
  if (!scanner.take(/\?(?![?=])/y)) return test;
  return scanner.nested(() => {
    const yes = readExpression(scanner, lists);
    skipLines(scanner);
    scanner.expect(":");
    return { is: "if", branches: [{ test, body: [yes] }, { body: [readExpression(scanner, lists)] }] };
  });
}

function readOperation(scanner: Scanner, level: number, lists: boolean): Node {
  const pattern = OPERATORS[level];
  if (pattern === undefined) {
    const first = readUnary(scanner);
    const items = [first];
    for (skipSpace(scanner); lists && scanner.eat(","); skipSpace(scanner)) items.push(readUnary(scanner));
    return items.length === 1 ? first : { is: "list", items };
  }
  const first = readOperation(scanner, level + 1, lists);
  const rest: [string, Node][] = [];
  for (let operator = scanner.take(pattern); operator; operator = scanner.take(pattern)) {
    rest.push([operator.toLowerCase(), readOperation(scanner, level + 1, lists)]);
  }
  return rest.length === 0 ? first : { is: "operation", first, rest };
}

const counted = (target: Node, operator: string): Node => ({
  is: "assign",
  target,
  operator: operator.charAt(0),
  value: constant(1),
});

function readUnary(scanner: Scanner): Node {
  skipLines(scanner);
  const operator = scanner.take(UNARY)?.toLowerCase();
  if (operator !== undefined) {
    const operand = scanner.nested(() => readUnary(scanner));
    return operator === "++" || operator === "--" ? counted(operand, operator) : { is: "unary", operator, operand };
  }
  if (scanner.next === "[") {
    const name = readBrackets(scanner)
      .trim()
      .toLowerCase()
      .replace(/^system\./, "");
    if (scanner.sees(/::|\./y)) return readSteps(scanner, { is: "type", name });
    skipSpace(scanner);
    if (!scanner.sees(STARTS_OPERAND)) return { is: "type", name };
    return { is: "cast", type: name, operand: scanner.nested(() => readUnary(scanner)) };
  }
  const number = scanner.take(NUMBER);
  const value = number === undefined ? readValue(scanner) : constant(Number(number));
  const postfix = scanner.take(/ ?(?:\+\+|--)(?![\w$(])/y);
  return postfix === undefined ? value : counted(value, postfix.trim());
}

/** A value that reads the same in expressions and in a command's arguments, with its members and indexes. */
export function readValue(scanner: Scanner): Node {
  return readSteps(scanner, readPrimary(scanner));
}

function readPrimary(scanner: Scanner): Node {
  const opener = scanner.take(/[$@]?\(/y);
  if (opener !== undefined) return { is: "group", body: readGroup(scanner), array: opener === "@(" };
  if (scanner.eat("@{")) return scanner.nested(() => readTable(scanner));
  if (scanner.next === "{") return readBlock(scanner);
  return readString(scanner) ?? readVariable(scanner) ?? scanner.fail("a value is missing");
}

function readTable(scanner: Scanner): Node {
  const entries: [Node, Node][] = [];
  for (skipSeparators(scanner); !scanner.eat("}"); skipSeparators(scanner)) {
    const name = scanner.take(/[\w\u00c0-\ud7ff.-]+/y);
    const key = name === undefined ? readUnary(scanner) : constant(name);
    skipSpace(scanner);
    scanner.expect("=");
    entries.push([key, readStatement(scanner)]);
  }
  return { is: "table", entries };
}

function readSteps(scanner: Scanner, target: Node): Node {
  const steps: Step[] = [];
  for (;;) {
    if (scanner.take(/\??\[/y)) {
      steps.push({ index: scanner.nested(() => readExpression(scanner)) });
      skipLines(scanner);
      scanner.expect("]");
    } else if (scanner.take(/(?:\??\.|::)\s*(?=[\w$'"(\u00c0-\ud7ff])/y)) {
      const name = scanner.take(/[\w\u00c0-\ud7ff]+/y);
      steps.push({ member: name === undefined ? readPrimary(scanner) : constant(name), args: readArguments(scanner) });
    } else return steps.length === 0 ? target : { is: "access", target, steps };
  }
}

function readArguments(scanner: Scanner): Node[] | undefined {
  if (scanner.next === "{") return [readBlock(scanner)];
  // A generic method names its types first.
  if (!scanner.take(/(?:\[[a-z][\w., [\]]{0,200}\])?\(/iy)) return;
  const args: Node[] = [];
  if (takeAfterLines(scanner, /\)/y)) return args;
  do args.push(scanner.nested(() => readExpression(scanner, false)));
  while (takeAfterLines(scanner, /,/y));
  skipLines(scanner);
  scanner.expect(")");
  return args;
}
