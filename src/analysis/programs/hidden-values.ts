// Scripts that show the names in a file of settings, and not the values.

/** A substitution that takes away whatever follows the first `=`, as people do to list names and not values. */
const HIDES_VALUES =
  /(?:^|[;\s/])s([/|#,@])(?:(?!\1).){0,200}(?:[=:]\\?\)?\\?\(?|[=:] ?\*?)(?:\.\*|\.\\?\+|\[\^.{1,5}\][*+])\$?\1(?:(?!\1|&|\\[2-9]).){0,200}\1/;

const PRINTS_FIRST = /(?:^|[;{\n])[ \t]*(?:p\s*[;\n]|(?:print|say|warn)\b)/;

/** For sed and Perl, which spell a substitution alike. */
export function hidesValues(script: string): boolean {
  const at = script.search(HIDES_VALUES);
  return at >= 0 && !PRINTS_FIRST.test(script.slice(0, at + 1));
}
