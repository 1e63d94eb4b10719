// What a text looks like to a reader, for matching only: no accents, styles, joiners or look-alike letters.
import type { Span } from "./finding.ts";
import { lazyPattern } from "./lazy-pattern.ts";

/** Cyrillic, Greek, Armenian, Cherokee and small-capital letters, and punctuation, by the ASCII that they pass for. */
const LOOK_ALIKES: Readonly<Record<string, string>> = {
  a: "аАαΑɑᴀᎪ",
  b: "вВьЬΒʙᏴ",
  c: "сСϲϹᴄᏟ",
  d: "ԁᴅđᎠ",
  e: "еЕεΕᴇᎬ",
  f: "ꜰϜƒ",
  g: "ɡɢԌցᏀ",
  h: "һҺНнΗʜհᎻ",
  i: "іІӀιΙıɪɩᎥ",
  j: "јЈϳȷᴊᎫ",
  k: "кКκΚᴋᏦ",
  l: "ӏʟłᏞ",
  m: "мМΜᴍᎷ",
  n: "пηΝɴո",
  o: "оОοΟσᴏøØօՕ",
  p: "рРρΡᴘᏢ",
  q: "ԛԚ",
  r: "гʀᎡᏒ",
  s: "ѕЅꜱՏᏚ",
  t: "тТτΤᴛᎢ",
  u: "υᴜսՍ",
  v: "ѵѴνᴠᏙ",
  w: "ԝԜωᴡᎳ",
  x: "хХχΧ",
  y: "уУүҮγΥʏ",
  z: "ΖᴢᏃ",
  "<": "‹〈⟨˂ᐸ❮",
  ">": "›〉⟩˃ᐳ❯",
  "/": "⁄∕⧸",
  "|": "ǀ∣│",
  ":": "꞉∶ː։",
  "-": "‐‒–—−",
  _: "▁",
  "'": "‘’ʼ",
  '"': "“”",
  "[": "【⟦",
  "]": "】⟧",
  " ": "\u2800\u1680",
  "\n": "\u2028\u2029",
};
/** Where the enclosed alphabets that have no decomposition start. */
const ENCLOSED_ALPHABETS = [0x1f150, 0x1f170, 0x1f1e6];
const LONGEST_EXPANSION = 4;

const unseen = lazyPattern("[\\p{M}\\p{Default_Ignorable_Code_Point}]", "gu");
let lookAlikes: Map<string, string> | undefined;

export function lookAlikeOf(character: string): string | undefined {
  lookAlikes ??= new Map(
    Object.entries(LOOK_ALIKES).flatMap(([plain, forms]) => [...forms].map((form) => [form, plain])),
  );
  return lookAlikes.get(character);
}

function fold(code: number): string {
  const alphabet = ENCLOSED_ALPHABETS.find((first) => code >= first && code < first + 26);
  if (alphabet) return String.fromCharCode(0x61 + code - alphabet);
  const character = String.fromCodePoint(code);
  const parts = lookAlikeOf(character) ?? character.normalize("NFKD").replace(unseen(), "");
  if (parts.length > LONGEST_EXPANSION) return character;
  return Array.from(parts, (part) => lookAlikeOf(part) ?? lookAlikeOf(part.toLowerCase()) ?? part.toLowerCase()).join(
    "",
  );
}

export interface Skeleton {
  readonly text: string;
  /** The part of the original that a part of the skeleton came from. */
  locate(start: number, end: number): Span;
}

export function skeletonOf(original: string): Skeleton {
  if (!/[\x80-\uffff]/.test(original)) return { text: original, locate: (start, end) => [start, end] };
  const folded = new Map<number, string>();
  const origins: number[] = [];
  let text = "";
  let copied = 0;
  for (let at = 0; at < original.length;) {
    const code = original.codePointAt(at) ?? 0;
    if (code < 0x80) {
      origins.push(at++);
      continue;
    }
    const plain = folded.get(code) ?? fold(code);
    folded.set(code, plain);
    for (let unit = 0; unit < plain.length; unit++) origins.push(at);
    text += original.slice(copied, at) + plain;
    at += code > 0xffff ? 2 : 1;
    copied = at;
  }
  return {
    text: text + original.slice(copied),
    locate(start, end) {
      let next = end;
      while (origins[next] === origins[end - 1]) next++;
      return [origins[start] ?? 0, origins[next] ?? original.length];
    },
  };
}
