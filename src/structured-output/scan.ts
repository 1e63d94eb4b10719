// What JSON.parse does not tell: which keys repeat, and where a value ends.
import { createScanner } from "jsonc-parser";
import type { JsonPath } from "./result.ts";

/** The path of each key that its object already has, however it is escaped. `json` must be valid JSON. */
export function* duplicateKeys(json: string): Generator<JsonPath, undefined> {
  const scanner = createScanner(json, true);
  const path: (string | number)[] = [];
  const seen: (Set<string> | undefined)[] = [];
  let previous: string | undefined;
  for (scanner.scan(); scanner.getTokenOffset() < json.length; scanner.scan()) {
    const token = json[scanner.getTokenOffset()];
    const last = path.length - 1;
    const step = path[last];
    if (token === "{" || token === "[") {
      path.push(token === "[" ? 0 : "");
      seen.push(undefined);
    } else if (token === "}" || token === "]") {
      path.pop();
      seen.pop();
    } else if (typeof step === "number") {
      if (token === ",") path[last] = step + 1;
    } else if (token === '"' && step !== undefined && previous !== ":") {
      const key = scanner.getTokenValue();
      path[last] = key;
      // An object's first key cannot repeat, and many objects have no second.
      if (previous === ",") {
        const keys = seen[last] ?? new Set([step]);
        seen[last] = keys;
        if (keys.has(key)) yield [...path];
        keys.add(key);
      }
    }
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
