import { redact } from "../secrets/values.ts";
import { replaceUnknown } from "./unknown.ts";

/** Control and format characters, apart from the two joiners that emoji and Persian need. */
const UNPRINTABLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029]/gu;

/** One line that is safe to show or log: no secret, no control character, no placeholder, and not too long. */
export function displayText(text: string, longest = 400): string {
  // Redaction sees past the cut, so that a secret lying across it is still recognised.
  const line = redact(replaceUnknown(text.slice(0, longest + 4096), "…")).replace(UNPRINTABLE, (character) =>
    /\s/.test(character) ? " " : "\ufffd",
  );
  return line.length > longest ? `${line.slice(0, longest - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** "a", "a and b", "a, b and 3 more files". */
export function nameSome(names: readonly string[], noun = "file"): string {
  const [first, second, third] = names;
  if (names.length <= 2) return names.join(" and ");
  return names.length === 3
    ? `${first}, ${second} and ${third}`
    : `${first}, ${second} and ${names.length - 2} more ${noun}s`;
}
