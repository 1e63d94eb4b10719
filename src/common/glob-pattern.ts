// Shell patterns, as text. A backslash makes the next character plain.
import picomatch from "picomatch";
import { LimitError } from "./limits.ts";
import { lineage } from "./paths.ts";
import { matchesSequence } from "./sequence.ts";
import { replaceUnknown } from "./unknown.ts";

/** An escaped character, a set in brackets, or any other one character. */
const PART = /\\.|\[[!^]?\]?(?:\[:\w{1,8}:\]|\\.|(?!\[:\w{1,8}:\])[^\]\\]){0,256}\]|./gsu;
/** A pattern with groups becomes a regular expression, whose time grows as a power of this. */
const MOST_REPEATS_WITH_GROUPS = 8;
const LONGEST_WITH_GROUPS = 2_000;

export function hasGlob(pattern: string): boolean {
  return /[*?]|[+@!]\(|^[^[]*\[.+\]/s.test(pattern.replace(/\\./gs, "_"));
}

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]()]/g, "\\$&");
}

export function unescapeGlob(pattern: string): string {
  return pattern.replace(/\\(.)/gs, "$1");
}

/** Matches as `case` and `find -path` do: against the whole text, with `*` crossing slashes and matching dots. */
export function globMatcher(pattern: string, ignoreCase = false): (text: string) => boolean {
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  if (!/[?[(\\]/.test(pattern)) {
    const pieces = fold(pattern).split("*");
    return (text) => holdsInOrder(fold(text), pieces);
  }
  const plain = pattern.replace(/\\./gs, "_");
  if (/[?*+@!]\(/.test(plain)) {
    if (plain.length > LONGEST_WITH_GROUPS || plain.split(/\*|[+!]\(/).length - 1 > MOST_REPEATS_WITH_GROUPS)
      throw new LimitError("limit", "a pattern in it is too intricate to match");
    return regexMatcher(pattern, ignoreCase);
  }
  const parts = pattern.match(PART) ?? [];
  const tests = new Map([...new Set(parts)].map((part) => [part, characterTest(part)]));
  function characterTest(part: string): (character: string) => boolean {
    if (part === "?") return () => true;
    if (part.length > 2 && part[0] === "[") return regexMatcher(part, ignoreCase);
    const literal = fold(unescapeGlob(part));
    return (character) => fold(character) === literal;
  }
  return (text) => matchesSequence(parts, [...text], "*", (part, character) => tests.get(part)?.(character) === true);
}

function regexMatcher(pattern: string, ignoreCase: boolean): (text: string) => boolean {
  // picomatch reads paths, so slashes are disguised, and a first letter keeps "" and ".." from being special.
  const flatten = (text: string): string => `x${text.replaceAll("/", "\u2215").replaceAll("\n", "\u2424")}`;
  const literalGroups = flatten(pattern).replace(/\\.|[?*+@!]\([^)]*\)|[()|]/g, (part) =>
    part.length > 1 ? part : `\\${part}`,
  );
  const matches = picomatch(literalGroups, {
    dot: true,
    nocase: ignoreCase,
    nobrace: true,
    posix: true,
    windows: false,
    literalBrackets: false,
  });
  return (text) => matches(flatten(text));
}

/** A pattern of stars alone needs no regular expression, which many stars would make exponential. */
function holdsInOrder(text: string, pieces: readonly string[]): boolean {
  const [first = ""] = pieces;
  const last = pieces.at(-1) ?? "";
  if (pieces.length === 1) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** A path with unknown parts, as a pattern in which each may be anything. */
export function unknownAsGlob(path: string): string {
  return replaceUnknown(escapeGlob(path), "*");
}

/** Matches paths as git's pathspecs do: a folder takes in all that it holds, and `*` crosses slashes. */
export function matchesPathspec(specs: readonly string[]): (path: string) => boolean {
  const plain = new Set(specs);
  const patterns = specs
    .map((spec) => replaceUnknown(spec, "*"))
    .filter(hasGlob)
    .map((pattern) => globMatcher(pattern));
  return (path) => lineage(path).some((each) => plain.has(each) || patterns.some((matches) => matches(each)));
}
