// What JSON.parse does not tell: which keys repeat, and where a value ends.
import { createScanner } from "jsonc-parser";
import type { JsonPath } from "./result.ts";

function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return json.length;
}

/**
 * The path of each key that its object already has, however it is escaped. `json` must be valid JSON.
 * A tokenizer would decode every value, which is most of the cost on a large message.
 */
export function* duplicateKeys(json: string): Generator<JsonPath, undefined> {
  const path: (string | number)[] = [];
  const seen: (Set<string> | undefined)[] = [];
  let previous: string | undefined;
  for (let at = 0; at < json.length; at++) {
    const token = json[at];
    const last = path.length - 1;
    if (token === '"') {
      const end = endOfString(json, at);
      const step = path[last];
      if (typeof step === "string" && previous !== '"') {
        const raw = json.slice(at + 1, end);
        const key: string = raw.includes("\\") ? JSON.parse(`"${raw}"`) : raw;
        path[last] = key;
        // An object's first key cannot repeat, and many objects have no second.
        if (previous === ",") {
          const keys = seen[last] ?? new Set([step]);
          seen[last] = keys;
          if (keys.has(key)) yield [...path];
          keys.add(key);
        }
      }
      at = end;
    } else if (token === "{" || token === "[") {
      path.push(token === "[" ? 0 : "");
      seen.push(undefined);
    } else if (token === "}" || token === "]") {
      path.pop();
      seen.pop();
    } else if (token === ",") {
      const step = path[last];
      if (typeof step === "number") path[last] = step + 1;
    } else continue;
    previous = token;
  }
}

/** The first repeated key in valid JSON, at any depth. Parsers disagree on which of the two values counts. */
export function findDuplicateKey(json: string): JsonPath | undefined {
  return duplicateKeys(json).next().value;
}

/** Where the bracket at `start` is closed, or undefined when it never is. */
export function endOfBrackets(text: string, start: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(start);
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text[scanner.getTokenOffset()];
    if (token === "{" || token === "[") depth++;
    else if ((token === "}" || token === "]") && --depth === 0) return scanner.getPosition();
  }
  return undefined;
}
