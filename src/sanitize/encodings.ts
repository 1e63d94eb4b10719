// Text that may say something other than it shows. It is flagged, never decoded.
import type { Match } from "./finding.ts";
import { lookAlikeOf } from "./skeleton.ts";

const BASE64_RUN = /(?<![\w+/-])[\w+/-]{40}[\w+/-]*={0,2}/g;
const DIGEST = /(?:^|[/_-])(?:0x)?[\da-f]{40}[\da-f]*$|^sha(?:256-.{43}=|384-.{64}|512-.{86}==)$/i;
/** A data URI, or the path or fragment of a link, where opaque ids are ordinary. A query is still checked. */
const URI_HEAD = /data:[\w.+/;=%-]{0,100};base64,$|https?:[^\s?"'<>()]*$/i;
const URI_REST = /[\w+/%=-]*/y;
const GREEK_OR_CYRILLIC = /[\u0386-\u052f]/;
const WORD = /[A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0386-\u052f]+/g;

function count(text: string, others: RegExp): number {
  return text.replace(others, "").length;
}

/** Paths, slugs and identifiers use the same alphabet, but with few capitals or many separators. */
function looksEncoded(run: string): boolean {
  if (/^[a-z]+$/i.test(run) || DIGEST.test(run)) return false;
  const capitals = count(run, /[^A-Z]+/g);
  const small = count(run, /[^a-z]+/g);
  return capitals >= run.length * 0.22 && small >= run.length * 0.1 && count(run, /[^/_-]+/g) <= run.length * 0.12;
}

/** Greek letters that pass for no Latin one are units and symbols, as in "μs" and "ΔT". */
function mixesScripts(word: string): boolean {
  if (!/[a-z]/i.test(word) || !GREEK_OR_CYRILLIC.test(word)) return false;
  return (
    /[\u0400-\u052f]/.test(word) || [...word].some((letter) => GREEK_OR_CYRILLIC.test(letter) && lookAlikeOf(letter))
  );
}

export function findEncodings(text: string): Match[] {
  const found: Match[] = [];
  let uriEnd = 0;
  for (const { 0: run, index } of text.matchAll(BASE64_RUN)) {
    if (index < uriEnd) continue;
    if (URI_HEAD.test(text.slice(Math.max(0, index - 120), index))) {
      URI_REST.lastIndex = index;
      uriEnd = index + (URI_REST.exec(text)?.[0].length ?? 0);
    } else if (looksEncoded(run)) {
      found.push({ kind: "encoded_blob", span: [index, index + run.length] });
    }
  }
  if (!GREEK_OR_CYRILLIC.test(text)) return found;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    // The "n" of an escaped line break is not part of the word after it.
    if (mixesScripts(text[index - 1] === "\\" ? word.slice(1) : word)) {
      found.push({ kind: "mixed_script", span: [index, index + word.length] });
    }
  }
  return found;
}
