// Reads a settings file in any of JSON's dialects into one kind of tree, which knows where each value stands.
import { type AnyNode, parseExpressionAt, tokenizer } from "acorn";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { Dialect, JsonObject } from "../harness.ts";

interface Reading {
  readonly root?: Node;
  readonly fault?: { readonly offset: number; readonly problem: string };
}

const SCRIPT = { ecmaVersion: 2019 } as const;

/** In the shape of acorn's own errors. */
const notData = (pos: number): Error => Object.assign(new SyntaxError("not data"), { pos });

function scalarOf(source: AnyNode): unknown {
  if (source.type === "Literal" && source.regex === undefined) return source.value;
  if (source.type === "Identifier" && ["Infinity", "NaN"].includes(source.name)) return Number(source.name);
  if (source.type === "UnaryExpression" && ["+", "-"].includes(source.operator))
    return Number(`${source.operator}1`) * Number(scalarOf(source.argument));
  throw notData(source.start);
}

function asTree(source: AnyNode, parent?: Node): Node {
  const place = { offset: source.start, length: source.end - source.start, parent };
  const branch = (type: Node["type"], parts: readonly (AnyNode | null)[]): Node => {
    const children: Node[] = [];
    const node = { ...place, type, children };
    for (const part of parts) {
      if (part === null) throw notData(source.start);
      children.push(asTree(part, node));
    }
    return node;
  };
  if (source.type === "ObjectExpression") return branch("object", source.properties);
  if (source.type === "ArrayExpression") return branch("array", source.elements);
  if (source.type === "Property" && !source.computed) return branch("property", [source.key, source.value]);
  const isBareKey = source.type === "Identifier" && parent?.type === "property" && parent.children?.length === 0;
  const value = isBareKey ? source.name : scalarOf(source);
  return { ...place, type: value === null ? "null" : (typeof value as Node["type"]), value };
}

/** JSON5 is a subset of JavaScript's expressions. Nothing is evaluated. */
function readJson5(text: string): Reading {
  try {
    const source = parseExpressionAt(text, 0, SCRIPT);
    const [extra] = tokenizer(text.slice(source.end), SCRIPT);
    if (extra !== undefined) throw notData(source.end + extra.start);
    return { root: asTree(source) };
  } catch (error) {
    // The parser's own message may quote a secret.
    return { fault: { offset: (error as { pos?: number }).pos ?? 0, problem: "not valid JSON5" } };
  }
}

function read(marked: string, dialect: Dialect): Reading {
  // A space keeps the offsets that a byte order mark takes up.
  const text = marked.replace(/^\ufeff/, " ");
  if (dialect === "json5") return readJson5(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: dialect === "json" });
  const [first] = errors;
  if (first === undefined) return { root };
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  return { fault: { offset: first.offset, problem: `not valid JSON (${cause.toLowerCase()})` } };
}

export function treeOf(text: string, dialect: Dialect): Node {
  const { root } = read(text, dialect);
  if (root === undefined) throw new Error("The settings could not be edited. Nothing was changed.");
  return root;
}

/** Editors and the harness would disagree about which of two equal keys counts. */
function repeatedKey(node: Node | undefined): Node | undefined {
  const seen = new Set<unknown>();
  const keys = node?.type === "object" ? (node.children ?? []).map((property) => property.children?.[0]) : [];
  return keys.find((key) => seen.size === seen.add(key?.value).size);
}

/** Throws an error that gives the line when the text is not one object. */
export function parseSettings(text: string, file: string, dialect: Dialect = "json"): JsonObject {
  const refuse = (offset: number, problem: string): never => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new Error(
      `${file}, line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${problem}. Nothing was changed.`,
    );
  };
  const notUtf8 = text.search(/[\0\ufffd]/);
  if (notUtf8 >= 0) refuse(notUtf8, "the file is not UTF-8 text");
  const { root, fault } = read(text, dialect);
  if (fault !== undefined) refuse(fault.offset, fault.problem);
  if (root?.type !== "object") return refuse(root?.offset ?? 0, "the settings are not a JSON object");
  const edited = [root, findNodeAtLocation(root, ["hooks"]), findNodeAtLocation(root, ["plugins"])];
  for (const repeated of edited.map(repeatedKey)) {
    if (repeated !== undefined) refuse(repeated.offset, `the key ${repeated.value} is given twice`);
  }
  return getNodeValue(root);
}
