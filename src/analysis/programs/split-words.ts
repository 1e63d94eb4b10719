import { parse } from "shell-quote";

/** The parser throws on a `${` that names no variable, so such a dollar is hidden from it. */
const STRAY_DOLLAR = /\$(?=\{(?!\w+\}))/g;

/** Splits one line of arguments as a shell would, for programs that do that themselves. */
export function splitWords(line: string, variable: (name: string) => string = (name) => `$${name}`): string[] {
  return parse(line.replace(STRAY_DOLLAR, "\0"), variable)
    .flatMap((word) => (typeof word === "string" ? word : "pattern" in word ? word.pattern : []))
    .map((word) => word.replaceAll("\0", "$"));
}
