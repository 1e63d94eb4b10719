import { expand } from "brace-expansion";
import type { WordPart } from "unbash";
import { LIMITS } from "../../common/limits.ts";

/** Literal text as written, backslashes included, or any other part of a word. */
export type Atom = string | WordPart;

const MOST_BRACES = 200;

/** The words that braces make of one word, or undefined when that is past the limit. */
export function expandBraces(parts: readonly WordPart[]): Atom[][] | undefined {
  // Whatever the library must not look into is set aside, and a numbered marker stands in for it.
  const aside: Atom[] = [];
  const marker = (atom: Atom): string => `\0${aside.push(atom) - 1}\0`;
  const plain = (text: string): string => text.replace(/\\.|[$\0]/gs, marker);
  const template = (part: WordPart): string => {
    if (part.type === "Literal") return plain(part.text);
    if (part.type !== "BraceExpansion") return marker(part);
    return part.parts ? `{${part.parts.map(template).join("")}}` : plain(part.text);
  };
  const text = parts.map(template).join("");
  if (text.split("{").length > MOST_BRACES) return;
  // The library stops without a word at its limits, so they are set above ours.
  const words = expand(text, { max: LIMITS.words + 1, maxLength: 3 * LIMITS.commandCharacters });
  if (words.length > LIMITS.words || words.reduce((sum, word) => sum + word.length, 0) > LIMITS.commandCharacters)
    return;
  return words.map((word) =>
    word.split("\0").map((piece, at) => (at % 2 === 0 ? piece : (aside[Number(piece)] ?? ""))),
  );
}
