import { parse } from "shell-quote";

/** Splits one line of arguments as a shell would, for programs that do that themselves. */
export function splitWords(line: string, variable: (name: string) => string = (name) => `$${name}`): string[] {
  return parse(line, variable).flatMap((word) =>
    typeof word === "string" ? word : "pattern" in word ? word.pattern : [],
  );
}
