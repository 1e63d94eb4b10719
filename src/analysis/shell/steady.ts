// Whether a list of commands gets as far as a backup, stash or commit. In `npm test && cp a b; rm a` it may well not.
import type { AndOr } from "unbash";

type Node = AndOr["commands"][number];

const SELDOM_FAILS =
  /^(?:cd|pushd|mkdir|cp|mv|rm|touch|chmod|tar|rsync|sed|echo|printf|cat|ls|pwd|date|export|set|true|git (?:-C \S+ )?(?:add|status|log|diff|checkout|restore|show|branch|config|rev-parse)) /;

function wordsOf(node: Node | undefined): string[] {
  if (node?.type === "TestCommand" && node.expression.type === "TestUnary")
    return ["test", node.expression.operator, node.expression.operand.text];
  return node?.type === "Command" ? [node.name ?? [], node.args].flat().map(({ text }) => text) : [];
}

function isSteady(node: Node, copier: readonly string[]): boolean {
  const words = wordsOf(node);
  const [name, operator = "", operand] = words;
  if (name === undefined) return node.type === "Command";
  // A file that is not there needs no backup.
  if (name === "[" || name === "test")
    return /^-[efds]$/.test(operator) && operand === copier.slice(1).find((word) => !word.startsWith("-"));
  return SELDOM_FAILS.test(`${words.join(" ")} `) && !words.some((word) => /^--(?:quiet|exit-code)$/.test(word));
}

export function isSureToReach(commands: readonly Node[], index: number): boolean {
  const copier = wordsOf(commands[index]);
  return commands.slice(0, index).every((node) => isSteady(node, copier));
}

export function givesUp(node: Node): boolean {
  if (node.type === "BraceGroup")
    return node.body.commands.some(({ command }) => command.type === "Command" && givesUp(command));
  return /^(?:exit|return)$/.test(wordsOf(node)[0] ?? "");
}
