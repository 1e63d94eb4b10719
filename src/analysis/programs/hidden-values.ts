// Scripts that show the names in a file of settings, and not the values.
import { SECRET_WORD } from "../../secrets/variables.ts";
import type { Context } from "../context.ts";

/** A slice this short identifies a secret without giving it away. */
export const LONGEST_HINT = 12;

/** Whether a slice takes only the first few characters, or the last few. */
export function isHint(from: unknown, to: unknown): boolean {
  const length = from === 0 ? to : to === undefined && typeof from === "number" ? -from : undefined;
  return typeof length === "number" && length > 0 && length <= LONGEST_HINT;
}

/** A substitution that takes away whatever follows the first `=`, as people do to list names and not values. */
const HIDES_VALUES =
  /(?:^|[;\s/])s([/|#,@])(?:(?!\1).){0,200}(?:[=:]\\?\)?\\?\(?|[=:] ?\*?)(?:\.\*|\.\\?\+|\[\^.{1,5}\][*+])\$?\1(?:(?!\1|&|\\[2-9]).){0,200}\1/;

/** The first few characters of a value, which may stay. */
const KEPT_HINT = /=\\?\)?\\?\(?(?:\.\\?\{(?:0,)?(?:\d|1[0-2])\\?\}|\.{2,12}(?!\*))\\?\)?(?=\.\*)/g;

const PRINTS_FIRST = /(?:^|[;{\n])[ \t]*(?:p\s*[;\n]|(?:print|say|warn)\b)/;

/** The same for a language that takes the pattern and its replacement as arguments. */
export function replacementHidesValues(pattern: string, replacement: string): boolean {
  return hidesValues(`s#${pattern}#${replacement.replace(/\$(?=\d)/g, "\\")}#`);
}

const SUBSTITUTE_CALL = /\bg?sub!?\(\s*\/([^/]{1,200})\/\s*,\s*(["'])(.{0,200}?)\2\s*\)/;

/** For awk and Ruby, whose `sub` changes the current line. */
export function callHidesValues(script: string): boolean {
  const call = SUBSTITUTE_CALL.exec(script);
  if (call === null || /\b(?:print|puts)/.test(script.slice(0, call.index))) return false;
  return replacementHidesValues(call[1] ?? "", call[3] ?? "");
}

/** What is left of the input. A script that picks settings by name leaves the other lines of a file as they are. */
export function withValuesHidden({ placeholders }: Context, input: string, script: string): string {
  const sought = [...script.matchAll(/(?:^|[;\s/])s([/|#,@])(.{0,200}?)\1/g)].map((match) => match[2] ?? "");
  if (!sought.every((pattern) => SECRET_WORD.test(pattern))) return placeholders.opaque(input);
  const files = placeholders.from(placeholders.originsOf(input).filter(({ kind }) => kind === "file"));
  const pattern = (sought.join(" ").match(/[a-z]{3,}/gi) ?? []).join("|");
  return placeholders.opaque(input) + placeholders.filtered(files, { pattern, ignoreCase: true, inverted: true });
}

/** For sed and Perl, which spell a substitution alike. */
export function hidesValues(script: string): boolean {
  if (/^s\/\.\/[^&\\/]\/g$/.test(script)) return true;
  const at = script.replace(KEPT_HINT, "=").search(HIDES_VALUES);
  return at >= 0 && !PRINTS_FIRST.test(script.slice(0, at + 1));
}
