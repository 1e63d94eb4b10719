// Removes characters that a reader cannot see, except where a script or an emoji needs them. Changes nothing else.
import { describeFinding, type SanitizeFinding, type SanitizeKind } from "./finding.ts";
import { lazyPattern } from "./lazy-pattern.ts";

export interface Stripped {
  readonly text: string;
  /** One for each kind of character that was removed. */
  readonly findings: readonly SanitizeFinding[];
  /** Code points removed. */
  readonly strippedCount: number;
}

/** Controls, lone surrogates, annotation anchors and Unicode's default-ignorable code points. */
const HIDDEN =
  "\\0-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f\\xad\\u034f\\u061c\\u115f\\u1160\\u17b4\\u17b5\\u180b-\\u180f\\u200b-\\u200f" +
  "\\u202a-\\u202e\\u2060-\\u206f\\u3164\\ud800-\\udfff\\ufe00-\\ufe0f\\ufeff\\uffa0\\ufff0-\\ufffb" +
  "\\u{1bca0}-\\u{1bca3}\\u{1d173}-\\u{1d17a}\\u{e0000}-\\u{e0fff}";
const nextHidden = lazyPattern(`[${HIDDEN}]`, "gu");
const nextVisible = lazyPattern(`[^${HIDDEN}]`, "gu");

const JOINING =
  "[\\u0620-\\u08ff\\u0900-\\u0dff\\u0f00-\\u109f\\u1780-\\u18af\\u1a20-\\u1aaf\\u1b00-\\u1bff\\u2d30-\\u2d7f\\ua840-\\ua9df\\ufb50-\\ufdff\\ufe70-\\ufefc\\u{11000}-\\u{11fff}\\u{1e900}-\\u{1e95f}]";
const RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc]";
const UNSPACED = "[\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff]";
const PICTURE = "[\\p{Extended_Pictographic}\\p{Emoji_Modifier}]";
/** England, Scotland and Wales. Any other spelling shows as a plain black flag, and so hides its letters. */
const FLAG_TAGS =
  "\\u{e0067}\\u{e0062}(?:\\u{e0065}\\u{e006e}\\u{e0067}|\\u{e0073}\\u{e0063}\\u{e0074}|\\u{e0077}\\u{e006c}\\u{e0073})\\u{e007f}";

/** What may stay at the start of a hidden run, given the visible characters on each side. The first row to fit wins. */
const NEEDED: readonly (readonly [before: string, kept: string, after: string])[] = [
  [PICTURE, "\\ufe0f?\\u200d", PICTURE],
  [PICTURE, "[\\ufe0e\\ufe0f]", ""],
  ["[0-9#*]", "\\ufe0f", "\\u20e3"],
  ["\\u{1f3f4}", FLAG_TAGS, ""],
  [JOINING, "[\\u200c\\u200d]", ""],
  ["", "[\\u200c\\u200d]", JOINING],
  [RIGHT_TO_LEFT, "[\\u200e\\u200f\\u061c]", ""],
  ["", "[\\u200e\\u200f\\u061c]", RIGHT_TO_LEFT],
  [UNSPACED, "\\u200b", UNSPACED],
  // Registered glyph variants use only the first selectors; the later ones would carry a letter for each ideograph.
  ["\\p{Ideographic}", "[\\ufe00-\\ufe02\\u{e0100}-\\u{e011f}]", ""],
  [
    "[\\u1000-\\u109f\\u2018-\\u201d\\u2200-\\u22ff\\u2a00-\\u2aff\\u3001\\u3002\\uff01-\\uff0f\\uff1a-\\uff1f]",
    "[\\ufe00\\ufe01]",
    "",
  ],
  ["[\\u1820-\\u18aa]", "[\\u180b-\\u180d\\u180f]\\u180e?|\\u180e", ""],
];

let needed: RegExp | undefined;

function neededLength(text: string, runStart: number): number {
  needed ??= new RegExp(
    NEEDED.map(
      ([before, kept, after]) => `(?<=${before})(?:${kept})${after && `(?=[${HIDDEN}]{0,8}(?![${HIDDEN}])${after})`}`,
    ).join("|"),
    "uy",
  );
  needed.lastIndex = runStart;
  return needed.exec(text)?.[0].length ?? 0;
}

function kindOf(code: number): SanitizeKind {
  if (code <= 0x9f) return "control";
  if (code >= 0xd800 && code <= 0xdfff) return "surrogate";
  if (code >= 0xe0000 && code <= 0xe007f) return "tag_char";
  const isMark = code === 0x61c || code === 0x200e || code === 0x200f;
  return isMark || (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069)
    ? "bidi_override"
    : "zero_width";
}

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

export function stripHidden(text: string): Stripped {
  const findings = new Map<SanitizeKind, SanitizeFinding>();
  let result = "";
  let copied = 0;
  let strippedCount = 0;
  for (let start = search(nextHidden(), text, 0); start < text.length;) {
    const end = search(nextVisible(), text, start);
    const cut = start + neededLength(text, start);
    if (cut < end) {
      result += text.slice(copied, cut);
      copied = end;
    }
    for (let at = cut; at < end; strippedCount++) {
      const code = text.codePointAt(at) ?? 0;
      const kind = kindOf(code);
      if (!findings.has(kind)) findings.set(kind, describeFinding(kind, null, text.slice(at, end)));
      at += code > 0xffff ? 2 : 1;
    }
    start = search(nextHidden(), text, end);
  }
  return { text: result + text.slice(copied), findings: [...findings.values()], strippedCount };
}
