// cmd.exe's grammar. It reads one statement at a time, because variables are filled in before each is parsed.
import type { Scanner } from "../scanner.ts";

export interface Redirect {
  readonly operator: string;
  readonly target: string;
}

export type Statement =
  | { readonly is: "command"; readonly text: string; readonly redirects: readonly Redirect[] }
  | { readonly is: "group"; readonly body: readonly Statement[]; readonly redirects: readonly Redirect[] }
  /** Each part with the operator before it: none, `&`, `&&`, `||` or `|`. */
  | { readonly is: "chain"; readonly parts: readonly (readonly [string, Statement])[] }
  | { readonly is: "if"; readonly test: string; readonly yes: Statement; readonly no?: Statement }
  | {
      readonly is: "for";
      readonly options: string;
      readonly variable: string;
      readonly set: string;
      readonly body: Statement;
    };

const SPACE = /[ \t@]*/y;
const OPERAND = String.raw`(?:"[^"\n]*"|[^\s="])+`;
const CONDITION = String.raw`(?:\/i +)?(?:not +)?(?:(?:exist|defined|errorlevel|cmdextversion) +${OPERAND}|${OPERAND}(?: *== *| +(?:equ|neq|lss|leq|gtr|geq) +)${OPERAND})`;
let condition: RegExp | undefined;

export function readStatement(scanner: Scanner, inGroup = false): Statement {
  const parts: [string, Statement][] = [];
  for (let operator: string | undefined = ""; operator !== undefined; operator = scanner.take(/&&?|\|\|?/y)) {
    parts.push([operator, readOne(scanner, inGroup)]);
    scanner.take(SPACE);
  }
  return { is: "chain", parts };
}

function readOne(scanner: Scanner, inGroup: boolean): Statement {
  scanner.take(/[ \t@;,]*/y);
  if (scanner.take(/(?:rem(?![^\s.:/])|:)[^\n]*/iy) !== undefined) return { is: "chain", parts: [] };
  if (scanner.eat("(")) return scanner.nested(() => readGroup(scanner));
  if (scanner.take(/if +/iy)) return scanner.nested(() => readIf(scanner, inGroup));
  if (scanner.take(/for +/iy)) return scanner.nested(() => readFor(scanner, inGroup));
  const redirects: Redirect[] = [];
  let text = "";
  for (;;) {
    if (readRedirect(scanner, redirects)) continue;
    const escaped = scanner.take(/\^\n?.?/suy);
    const piece =
      escaped?.replace(/^\^\n?/, "") ??
      scanner.take(/"[^"\n]*"?|[ \t]+|[^\s"^&|<>)]+|[^\S\n]/y) ??
      (inGroup ? undefined : scanner.take(/\)/y));
    if (piece === undefined) return { is: "command", text, redirects };
    text += piece;
  }
}

function readRedirect(scanner: Scanner, redirects: Redirect[]): boolean {
  if (scanner.take(/\d?[<>]&\d/y)) return true;
  const operator = scanner.take(/\d?>>?|</y);
  if (operator === undefined) return false;
  scanner.take(/[ \t]*/y);
  let target = "";
  for (let piece: string | undefined = ""; piece !== undefined; piece = scanner.take(/"[^"\n]*"?|[^\s"&|<>)]+/y))
    target += piece;
  redirects.push({ operator, target: target.replaceAll('"', "") });
  return true;
}

function readGroup(scanner: Scanner): Statement {
  const body: Statement[] = [];
  for (scanner.take(/\s*/y); !scanner.eat(")"); scanner.take(/\s*/y)) {
    if (scanner.next === "") scanner.fail(") is missing");
    body.push(readStatement(scanner, true));
  }
  const redirects: Redirect[] = [];
  do scanner.take(SPACE);
  while (readRedirect(scanner, redirects));
  return { is: "group", body, redirects };
}

function readIf(scanner: Scanner, inGroup: boolean): Statement {
  condition ??= new RegExp(CONDITION, "iy");
  const test = scanner.take(condition) ?? scanner.fail("the condition is missing");
  const yes = readStatement(scanner, inGroup);
  return { is: "if", test, yes, no: scanner.take(/else(?![^\s(])/iy) ? readStatement(scanner, inGroup) : undefined };
}

function readFor(scanner: Scanner, inGroup: boolean): Statement {
  const head = scanner.take(/[^\n]{0,600}?%\S +in *\(/iy) ?? scanner.fail("the loop's variable is missing");
  const at = head.lastIndexOf("%", head.search(/\S +in *\($/i));
  const set = scanner.take(/.{0,8191}?\) *do(?![^\s(@])/isy) ?? scanner.fail("do is missing");
  return {
    is: "for",
    options: head.slice(0, at).replace(/%$/, ""),
    variable: head.charAt(at + 1),
    set: set.slice(0, set.lastIndexOf(")")).trim(),
    body: readStatement(scanner, inGroup),
  };
}

/** Words as cmd's own commands see them: quotes group, and nothing escapes a quote. */
export function splitWords(text: string): string[] {
  return [...text.matchAll(/"[^"]*"?|[^\s,;"]+|[\s,;]+/g)]
    .reduce<string[]>((words, [piece]) => {
      words.push(/^[\s,;]/.test(piece) ? "" : (words.pop() ?? "") + piece);
      return words;
    }, [])
    .filter((word) => word !== "");
}

export const unquoted = (word: string): string => word.replaceAll('"', "");
