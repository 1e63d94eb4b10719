// PowerShell's statements and blocks.
import { ParseError, Scanner } from "../scanner.ts";
import { readAttributes, readClass, readFunction, readParamBlock } from "./definitions.ts";
import { readValue } from "./expressions.ts";
import { readChain } from "./pipelines.ts";
import { type Block, type Branch, NOTHING, type Node, type Parameter } from "./tree.ts";
import { readBareWord, readVariable, skipLines, skipSpace, takeAfterLines } from "./words.ts";

const KEYWORD =
  /(?:if|foreach|for|while|do|switch|try|trap|function|filter|workflow|class|enum|using|return|throw|exit|break|continue)(?![\w:.\\/-])|(?:begin|process|end|clean|dynamicparam|data)(?=\s*\{)/iy;

/** After a syntax error, the block holds the statements before it. */
export function parseScript(code: string): { readonly block: Block; readonly error?: string } {
  // PowerShell reads typographic quotes and dashes as plain ones.
  const source = code
    .replace(/\r\n?/g, "\n")
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201e]/g, '"')
    .replace(/[\u2013-\u2015]/g, "-");
  const scanner = new Scanner(source);
  const body: Node[] = [];
  let parameters: Parameter[] = [];
  try {
    while (takeAfterLines(scanner, /using [^\n;]*;?/iy));
    parameters = readParamBlock(scanner);
    readStatements(scanner, "", body);
    return { block: { is: "block", parameters, body, source } };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return { block: { is: "block", parameters, body, source }, error: error.message };
  }
}

export function skipSeparators(scanner: Scanner): void {
  do skipLines(scanner);
  while (scanner.eat(";"));
}

function readStatements(scanner: Scanner, closer: string, body: Node[] = []): Node[] {
  for (skipSeparators(scanner); scanner.next !== closer; skipSeparators(scanner)) {
    if (scanner.next === "") scanner.fail(`${closer} is missing`);
    body.push(readStatement(scanner));
    const endsInBrace = scanner.text[scanner.at - 1] === "}";
    skipSpace(scanner);
    if (!scanner.eat("&") && !endsInBrace && !scanner.sees(/[\n;)}]|$/y))
      scanner.fail(`${scanner.next} is out of place`);
  }
  scanner.eat(closer);
  return body;
}

/** The statements after an opening parenthesis. */
export function readGroup(scanner: Scanner): Node[] {
  return scanner.nested(() => readStatements(scanner, ")"));
}

function open(scanner: Scanner, opener: string): void {
  skipLines(scanner);
  scanner.expect(opener);
}

export function readCondition(scanner: Scanner): Node {
  open(scanner, "(");
  return { is: "group", body: readGroup(scanner) };
}

export function readBlock(scanner: Scanner): Block {
  open(scanner, "{");
  const start = scanner.at;
  return scanner.nested(() => {
    const parameters = readParamBlock(scanner);
    const body = readStatements(scanner, "}");
    return { is: "block", parameters, body, source: scanner.text.slice(start, scanner.at - 1) };
  });
}

export function readStatement(scanner: Scanner): Node {
  skipLines(scanner);
  scanner.take(/:\w+\s+|\[\w+\([^\]]{0,200}\]\s*(?=(?:class|enum) )/iy);
  const keyword = scanner.take(KEYWORD)?.toLowerCase();
  switch (keyword) {
    case undefined:
      return readChain(scanner);
    case "if":
      return readIf(scanner);
    case "foreach":
      return readForeach(scanner);
    case "for":
    case "while":
      return {
        is: "loop",
        body: [
          { is: "assign", target: NOTHING, operator: "", value: readCondition(scanner) },
          ...readBlock(scanner).body,
        ],
      };
    case "do": {
      const { body } = readBlock(scanner);
      if (!takeAfterLines(scanner, /while|until/iy)) scanner.fail("while is missing");
      return { is: "loop", body: [...body, { is: "if", branches: [{ test: readCondition(scanner), body: [] }] }] };
    }
    case "switch":
      return scanner.nested(() => readSwitch(scanner));
    case "try":
      return readTry(scanner);
    case "trap":
      readAttributes(scanner);
      return { is: "perhaps", body: readBlock(scanner).body };
    case "function":
    case "filter":
    case "workflow":
      return readFunction(scanner, keyword === "filter");
    case "class":
    case "enum":
      return scanner.nested(() => readClass(scanner));
    case "using":
      scanner.take(/[^\n;]*/y);
      return NOTHING;
    case "process":
      return { is: "process", block: readBlock(scanner) };
    case "return":
    case "throw":
    case "exit":
    case "break":
    case "continue": {
      skipSpace(scanner);
      if (keyword === "break" || keyword === "continue") scanner.take(/\w+[ \t]*/y);
      return {
        is: "jump",
        keyword,
        value: scanner.sees(/[\n;)}]|$/y) ? undefined : scanner.nested(() => readStatement(scanner)),
      };
    }
    default:
      return { is: "group", body: readBlock(scanner).body };
  }
}

function readIf(scanner: Scanner): Node {
  const branches: Branch[] = [];
  do branches.push({ test: readCondition(scanner), body: readBlock(scanner).body });
  while (takeAfterLines(scanner, /elseif\b/iy));
  if (takeAfterLines(scanner, /else\b/iy)) branches.push({ body: readBlock(scanner).body });
  return { is: "if", branches };
}

function readForeach(scanner: Scanner): Node {
  scanner.take(/\s+-parallel/iy);
  open(scanner, "(");
  readAttributes(scanner);
  const variable = readVariable(scanner)?.name ?? scanner.fail("the loop's variable is missing");
  if (!takeAfterLines(scanner, /in\b/iy)) scanner.fail("in is missing");
  return { is: "foreach", variable, items: { is: "group", body: readGroup(scanner) }, body: readBlock(scanner) };
}

function readSwitch(scanner: Scanner): Node {
  let options = "";
  for (let option = takeAfterLines(scanner, /-\w+/y); option; option = takeAfterLines(scanner, /-\w+/y))
    options += option;
  const readLabel = (): Node => (scanner.sees(/["'({$]/y) ? readValue(scanner) : readBareWord(scanner));
  skipLines(scanner);
  const items = readLabel();
  open(scanner, "{");
  const start = scanner.at;
  const operator = /-r/i.test(options) ? "-match" : /-w/i.test(options) ? "-like" : "-eq";
  const body: Node[] = [];
  const cases: Branch[] = [];
  for (skipSeparators(scanner); !scanner.eat("}"); skipSeparators(scanner)) {
    if (scanner.take(/default\b/iy)) {
      body.push({ is: "if", branches: [...cases.splice(0), { body: readBlock(scanner).body }] });
      continue;
    }
    const label = readLabel();
    const test: Node =
      label.is === "block"
        ? { is: "group", body: label.body }
        : { is: "operation", first: { is: "variable", name: "_" }, rest: [[operator, label]] };
    body.push({ is: "if", branches: [{ test, body: readBlock(scanner).body }] });
    cases.push({ test, body: [] });
  }
  return {
    is: "foreach",
    variable: "_",
    items,
    body: { is: "block", parameters: [], body, source: scanner.text.slice(start, scanner.at) },
  };
}

function readTry(scanner: Scanner): Node {
  const { body } = readBlock(scanner);
  const after: Node[] = [];
  while (takeAfterLines(scanner, /catch\b/iy)) {
    do readAttributes(scanner);
    while (scanner.eat(","));
    after.push({ is: "perhaps", body: readBlock(scanner).body });
  }
  if (takeAfterLines(scanner, /finally\b/iy)) after.push({ is: "group", body: readBlock(scanner).body });
  return { is: "try", body, after };
}
