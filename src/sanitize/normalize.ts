// The part of NFKC that is safe to apply. All of it would turn 10⁶ into 106 and rewrite emoji, Hindi, Thai and CJK text.
import { lazyPattern } from "./lazy-pattern.ts";

/** Odd spaces, ligatures, and squared and mathematical letters. */
const STYLED =
  "\\xa0\\u0132\\u0133\\u017f\\u2000-\\u200a\\u202f\\u205f\\ufb00-\\ufb06\\u{1d400}-\\u{1d7ff}\\u{1f130}-\\u{1f149}";
/** Letter-like, Roman, circled and full-width forms, without the emoji among them. CJK text uses these as a matter of course. */
const EAST_ASIAN =
  "\\u2100-\\u2121\\u2123-\\u2138\\u213a-\\u2149\\u2160-\\u217f\\u2460-\\u24c1\\u24c3-\\u24ea\\uff10-\\uff19\\uff21-\\uff3a\\uff41-\\uff5a";

const styled = lazyPattern(`[${STYLED}]`, "gu");
const styledOrEastAsian = lazyPattern(`[${STYLED}${EAST_ASIAN}]`, "gu");
const cjk = lazyPattern(
  "[\\u1100-\\u11ff\\u3001-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\uff61-\\uffdc\\u{20000}-\\u{3ffff}]",
  "u",
);
// Bounded, because putting a long run of accents in order takes quadratic time.
const ACCENTED = /[A-Za-z\xc0-\u024f\u1e00-\u1eff][\u0300-\u036f]{1,8}(?![\u0300-\u036f])/g;

export function hasCjk(text: string): boolean {
  return cjk().test(text);
}

function plainForm(character: string): string {
  const plain = character.normalize("NFKC");
  return /^[A-Za-z0-9 ]+$/.test(plain) ? plain : character;
}

export function normalize(text: string, isCjk: boolean): string {
  return text
    .replace(isCjk ? styled() : styledOrEastAsian(), plainForm)
    .replace(ACCENTED, (letter) => letter.normalize("NFC"));
}
