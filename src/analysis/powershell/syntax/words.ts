// The smallest pieces of PowerShell: space, comments, strings, variables and bare words.
import type { Scanner } from "../scanner.ts";
import { readGroup } from "./statements.ts";
import { constant, type Node } from "./tree.ts";

const VARIABLE = /\$(?:\{[^}\n]{1,400}\}|[\w\u00c0-\u1fff\u3040-\ud7ff]+(?::[\w\u00c0-\u1fff]+)?|[$?^])/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", 0: "\0" };

export function skipSpace(scanner: Scanner): void {
  for (;;) {
    if (scanner.eat("<#")) scanner.until("#>");
    else if (scanner.take(/[^\S\n]+|`\n|#[^\n]*/y) === undefined) return;
  }
}

export function skipLines(scanner: Scanner): void {
  do skipSpace(scanner);
  while (scanner.eat("\n"));
}

/** Takes `pattern` if it is the next thing, on this line or a later one. */
export function takeAfterLines(scanner: Scanner, pattern: RegExp): string | undefined {
  const start = scanner.at;
  skipLines(scanner);
  const found = scanner.take(pattern);
  if (found === undefined) scanner.at = start;
  return found;
}

export function readVariable(scanner: Scanner): Extract<Node, { is: "variable" }> | undefined {
  const written = scanner.take(VARIABLE);
  if (written === undefined) return;
  return { is: "variable", name: written[1] === "{" ? written.slice(2, -1) : written.slice(1) };
}

/** One escape, variable, subexpression or plain character of text that expands. */
function readExpansion(scanner: Scanner): Node {
  if (scanner.eat("$(")) return { is: "group", body: readGroup(scanner) };
  const escaped = scanner.take(/`(?:u\{[\da-f]{1,4}\}|.)/isuy)?.slice(1);
  if (escaped?.startsWith("u{")) return constant(String.fromCharCode(Number.parseInt(escaped.slice(2), 16)));
  if (escaped !== undefined) return constant(ESCAPES[escaped] ?? escaped);
  return readVariable(scanner) ?? constant(scanner.take(/./sy) ?? scanner.fail('the closing " is missing'));
}

function readHereString(scanner: Scanner, quote: string): Node {
  if (quote === "'") return constant(scanner.until("\n'@").slice(1));
  const parts: Node[] = [];
  while (!scanner.eat('\n"@')) {
    const plain = scanner.take(/[^`$\n]+|`(?=\n"@)/y);
    parts.push(plain === undefined ? readExpansion(scanner) : constant(plain));
  }
  // The first part is the line break after the opening quote.
  return { is: "text", parts: parts.slice(1) };
}

export function readString(scanner: Scanner): Node | undefined {
  const here = scanner.take(/@["'][^\S\n]*(?=\n)/y);
  if (here !== undefined) return readHereString(scanner, here.charAt(1));
  if (scanner.eat("'")) {
    let text = scanner.until("'");
    while (scanner.eat("'")) text += `'${scanner.until("'")}`;
    return constant(text);
  }
  if (!scanner.eat('"')) return;
  const parts: Node[] = [];
  for (;;) {
    const plain = scanner.eat('""') ? '"' : scanner.take(/[^"`$]+/y);
    if (plain !== undefined) parts.push(constant(plain));
    else if (scanner.eat('"')) return { is: "text", parts };
    else parts.push(readExpansion(scanner));
  }
}

/** An unquoted command name or argument, with any quoted parts and variables inside it. */
export function readBareWord(scanner: Scanner): Node {
  const parts: Node[] = [];
  while (scanner.sees(/(?!`\n)[^\s;|&(){},]/y)) {
    const plain = scanner.take(/[^\s;|&(){},`$'"@]+|@(?:\{[\w.-]*\})?/y);
    parts.push(plain === undefined ? (readString(scanner) ?? readExpansion(scanner)) : constant(plain));
  }
  if (parts.length === 0)
    scanner.fail(scanner.next.trim() === "" ? "a word is missing" : `${scanner.next} is out of place`);
  return { is: "text", parts };
}

/** The inside of `[...]`, as written: a type's name or an attribute. */
export function readBrackets(scanner: Scanner): string {
  const start = scanner.at;
  let depth = 0;
  do {
    if (scanner.eat("[")) depth++;
    else if (scanner.eat("]")) depth--;
    else if (!readString(scanner) && !scanner.take(/[^[\]'"#]+|#[^\n]*/y)) scanner.fail("] is missing");
  } while (depth > 0);
  return scanner.text.slice(start + 1, scanner.at - 1);
}
