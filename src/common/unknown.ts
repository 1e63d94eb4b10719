/**
 * Text that cannot be worked out is one placeholder character from Unicode's last private-use plane. Values therefore
 * stay plain strings, and what is known of a placeholder survives concatenation and nested parsers.
 */
export const FIRST_PLACEHOLDER = 0x100000;
export const PLACEHOLDER_COUNT = 0xfffe;

/** Unknown text that came from nowhere of interest. */
export const UNKNOWN = "\u{100000}";

export const PLACEHOLDERS: RegExp = /[\uDBC0-\uDBFF][\uDC00-\uDFFF]/g;
const PLACEHOLDER_START = /[\uDBC0-\uDBFF]/;

export function isKnown(text: string): boolean {
  return !PLACEHOLDER_START.test(text);
}

export function knownPrefix(text: string): string {
  const at = text.search(PLACEHOLDER_START);
  return at < 0 ? text : text.slice(0, at);
}

export function replaceUnknown(text: string, replacement: string): string {
  return isKnown(text) ? text : text.replace(PLACEHOLDERS, () => replacement);
}

/** For text from outside, which must not be able to pose as a placeholder with a history. */
export function admit(text: string): string {
  return replaceUnknown(text, UNKNOWN);
}
