// `export`, `local` and their kin.
import { isKnown } from "../../common/unknown.ts";
import { parseArguments } from "../programs/arguments.ts";
import { type Shell, STATE, type Status } from "./shell.ts";
import type { Value } from "./variables.ts";

export const DECLARATIONS: ReadonlySet<string> = new Set(["export", "local", "declare", "typeset", "readonly"]);

/** `assigned` holds the arguments that the parser already read as assignments. */
export function declare(
  shell: Shell,
  [name, ...args]: readonly string[],
  assigned: ReadonlyMap<string, Value>,
): Status {
  const { variables, base } = shell;
  const parsed = parseArguments(args);
  if (parsed.has("-f", "-F")) return "likely";
  if (parsed.operands.length === 0 && assigned.size === 0) {
    if (name !== "local") shell.write(base.placeholders.from([{ kind: "environment" }]));
    return "likely";
  }
  if (parsed.has("-p")) {
    for (const variable of parsed.operands) shell.write(`${variable}=${shell.text(variable)}\n`);
    return "likely";
  }
  const declared = new Map<string, Value | undefined>(assigned);
  for (const operand of parsed.operands) {
    const cut = operand.indexOf("=");
    const variable = cut < 0 ? operand : operand.slice(0, cut);
    if (isKnown(variable)) declared.set(variable, cut < 0 ? undefined : [operand.slice(cut + 1)]);
  }
  const scope = name === "export" || name === "readonly" || parsed.has("-g") ? undefined : shell.calls.at(-1);
  for (const [variable, given] of declared) {
    const value = given && parsed.has("-n") && name !== "export" ? variables.get(given[0] ?? "") : given;
    if (scope) scope.restore.push(variables.shadow(variable, value ?? []));
    else if (value) variables.set(variable, value);
    if (name === "export" || parsed.has("-x")) variables.set(STATE.exported(variable), []);
  }
  return "likely";
}
