import { type ArithmeticExpression, forEachChild, type ParsedScript, type SyntaxNode } from "unbash";
import { UNKNOWN } from "../../common/unknown.ts";
import type { Shell } from "./shell.ts";

const ASSIGNS = /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)$/;

export function substitute(shell: Shell, script: ParsedScript | undefined): string {
  if (script !== undefined) return shell.capture(() => shell.walk.script(shell, script));
  shell.base.gap("limit", "a substitution in it is nested too deeply to read");
  return UNKNOWN;
}

/** Arithmetic is not worked out: the commands inside it are followed, and what it assigns becomes unknown. */
export function followArithmetic(shell: Shell, expression: ArithmeticExpression | undefined): void {
  const waiting: SyntaxNode[] = expression ? [expression] : [];
  for (const node of waiting) {
    if (node.type === "Script") {
      substitute(shell, node);
      continue;
    }
    if ((node.type === "ArithmeticBinary" || node.type === "ArithmeticUnary") && ASSIGNS.test(node.operator)) {
      const target = node.type === "ArithmeticBinary" ? node.left : node.operand;
      if (target.type === "ArithmeticWord") shell.variables.set(target.value, [UNKNOWN]);
    }
    forEachChild(node, (child) => waiting.push(child));
  }
}
