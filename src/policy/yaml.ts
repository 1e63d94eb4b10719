// YAML, and JSON as a part of it. No hook imports this.

import { isMap, isNode, isScalar, isSeq, LineCounter, parse, parseDocument } from "yaml";
import { errorMessage } from "../common/errors.ts";
import type { KeyPath } from "./file.ts";
import type { Parsed } from "./source.ts";

const FIXES: Readonly<Record<string, string>> = {
  DUPLICATE_KEY: "This is a duplicate: keep one of the two.",
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: "Keep one document in the file.",
  BAD_SCALAR_START: "Put the text in quotes, or remove a Markdown fence.",
  BLOCK_AS_IMPLICIT_KEY: "Check the indentation, and put text that holds a colon in quotes.",
};

export function parseYaml(text: string): Parsed {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const line = lineAt(error.pos[0]);
    const written = text.split("\n")[line - 1] ?? "";
    const guess = /[\u00a0\u200b]/.test(written)
      ? "The line holds an invisible character: type it again."
      : written.includes("*")
        ? "Put a pattern that starts with * in quotes."
        : "";
    const fix = FIXES[error.code] ?? guess;
    return { error: `Invalid YAML: ${error.message}. ${fix}`.trim(), line };
  }
  const lineOf = (at: KeyPath): number | undefined => {
    let node: unknown = document.contents;
    let offset: number | undefined;
    for (const key of at) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0];
    }
    return offset === undefined ? undefined : lineAt(offset);
  };
  try {
    return { data: document.toJS() ?? {}, lineOf };
  } catch (cause) {
    const alias = /: (\S+)$/.exec(errorMessage(cause))?.[1];
    const offset = alias === undefined ? -1 : text.indexOf(`*${alias}`);
    if (offset < 0) return { error: `Invalid YAML: ${errorMessage(cause)}.` };
    return {
      error: `Invalid YAML: *${alias} reads as an alias. Put a pattern that starts with * in quotes.`,
      line: lineAt(offset),
    };
  }
}

/** A tool's result as data, with every scalar as the text that it was written in. JSON is YAML too. */
export function readYamlData(text: string): unknown {
  return parse(text, { schema: "failsafe", logLevel: "error" });
}
