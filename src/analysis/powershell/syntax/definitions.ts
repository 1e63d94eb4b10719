// PowerShell's functions, classes and parameter lists.
import type { Scanner } from "../scanner.ts";
import { readExpression } from "./expressions.ts";
import { readBlock, readCondition, skipSeparators } from "./statements.ts";
import { NOTHING, type Node, type Parameter } from "./tree.ts";
import { readBrackets, readVariable, skipLines, takeAfterLines } from "./words.ts";

export function readAttributes(scanner: Scanner): string[] {
  const attributes: string[] = [];
  for (skipLines(scanner); scanner.next === "["; skipLines(scanner)) attributes.push(readBrackets(scanner));
  return attributes;
}

export function readParamBlock(scanner: Scanner): Parameter[] {
  const start = scanner.at;
  readAttributes(scanner);
  if (scanner.take(/param\s*\(/iy)) return readParameters(scanner);
  scanner.at = start;
  return [];
}

function readParameters(scanner: Scanner): Parameter[] {
  const parameters: Parameter[] = [];
  while (!takeAfterLines(scanner, /\)/y)) {
    const attributes = readAttributes(scanner);
    const name = readVariable(scanner)?.name.toLowerCase() ?? scanner.fail("a parameter's name is missing");
    const fallback = takeAfterLines(scanner, /=/y) ? readExpression(scanner, false) : undefined;
    const has = (pattern: RegExp): boolean => attributes.some((attribute) => pattern.test(attribute));
    parameters.push({
      name,
      fallback,
      isSwitch: has(/^switch$/i),
      isPiped: has(/valuefrompipeline/i),
      isMandatory: has(/mandatory(?!\s*=\s*\$false)/i),
    });
    takeAfterLines(scanner, /,/y);
  }
  return parameters;
}

export function readFunction(scanner: Scanner, isFilter: boolean): Node {
  const name = takeAfterLines(scanner, /[^\s({]+/y) ?? scanner.fail("the function's name is missing");
  const parameters = takeAfterLines(scanner, /\(/y) ? readParameters(scanner) : undefined;
  const block = readBlock(scanner);
  return {
    is: "function",
    name: name.toLowerCase().replace(/^\w+:/, ""),
    block: {
      ...block,
      parameters: parameters ?? block.parameters,
      body: isFilter ? [{ is: "process", block }] : block.body,
    },
  };
}

/** Calls to a class's methods are not traced, so each method is taken to run, with arguments unknown. */
export function readClass(scanner: Scanner): Node {
  scanner.until("{");
  const body: Node[] = [];
  for (skipSeparators(scanner); !scanner.eat("}"); skipSeparators(scanner)) {
    if (scanner.next === "[") readBrackets(scanner);
    else if (scanner.eat("=")) body.push(readExpression(scanner));
    else if (scanner.eat("(")) {
      const parameters = readParameters(scanner).map((parameter) => ({ ...parameter, isMandatory: true }));
      if (takeAfterLines(scanner, /:\s*base/iy)) readCondition(scanner);
      body.push({ is: "command", name: { ...readBlock(scanner), parameters }, dotted: false, words: [] });
    } else if (!scanner.take(/\$?\w+/y)) scanner.fail("} is missing");
  }
  return { is: "assign", target: NOTHING, operator: "", value: { is: "perhaps", body } };
}
