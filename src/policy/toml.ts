import { parse, TomlError } from "smol-toml";
import type { KeyPath } from "./file.ts";
import type { Parsed } from "./source.ts";

const KEY = /"([^"]*)"|'([^']*)'|[\w$-]+/g;

export function parseToml(text: string): Parsed {
  try {
    return { data: parse(text, { maxDepth: 32 }), lineOf: (at) => lineOf(text.split("\n"), at) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = (error.message.split("\n")[0] ?? "").replace("Invalid TOML document: ", "");
    return {
      error: `Invalid TOML: ${cause}.${likelyFix(cause, text.split("\n")[error.line - 1] ?? "")}`,
      line: error.line,
    };
  }
}

function likelyFix(cause: string, line: string): string {
  if (cause.includes("redefine")) return " This is a duplicate: keep one of the two.";
  if (/[\u2018\u2019\u201c\u201d]/.test(line)) return " Replace the curly quotes with straight ones.";
  if (/[\u00a0\u200b\ufeff]/.test(line)) return " The line holds an invisible character: type it again.";
  if (line.startsWith("```")) return " Remove the Markdown fence.";
  if (line.includes("\\")) return " Put text that holds backslashes in 'single quotes'.";
  if (/^\s*[\w.-]+\s*:/.test(line)) return " Write key = value, not key: value.";
  return cause.includes("invalid value") ? " Put text in quotes, and write true and false in lower case." : "";
}

const keysOf = (text: string): string[] =>
  [...text.matchAll(KEY)].map(([bare, double, single]) => double ?? single ?? bare);

/** The parser keeps no positions, so this finds the header or key that leads furthest along `at`. */
function lineOf(lines: readonly string[], at: KeyPath): number | undefined {
  const lastEntry = new Map<string, number>();
  let table: KeyPath = [];
  let best = { depth: 0, index: -1 };
  lines.forEach((line, index) => {
    const header = /^\s*(\[\[?)([^\]]+)\]\]?\s*(?:#.*)?$/.exec(line);
    if (header) {
      const keys = keysOf(header[2] ?? "");
      const [first = "", ...rest] = keys;
      if (header[1] === "[[" && rest.length === 0) lastEntry.set(first, (lastEntry.get(first) ?? -1) + 1);
      const entry = lastEntry.get(first);
      table = entry === undefined ? keys : [first, entry, ...rest];
    }
    const path = header ? table : [...table, ...keysOf(/^([^=#{[]*)=/.exec(line)?.[1] ?? "")];
    const depth = Math.min(path.length, at.length);
    if (depth > best.depth && path.slice(0, depth).every((key, place) => key === at[place])) best = { depth, index };
  });
  if (best.index < 0) return;
  // The rest of the path may lie in an inline table, on this line or one below it.
  const last = at.slice(best.depth).findLast((key) => typeof key === "string");
  const isInline = last !== undefined && !lines[best.index]?.trimStart().startsWith("[");
  const inner = isInline ? lines.findIndex((line, index) => index >= best.index && keysOf(line).includes(last)) : -1;
  return Math.max(best.index, inner) + 1;
}
