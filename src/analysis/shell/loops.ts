// Loops. One over known items is unrolled while that stays cheap. Any other is followed once, for all of its turns.
import type { ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { UNKNOWN } from "../../common/unknown.ts";
import { followArithmetic } from "./arithmetic.ts";
import { not, oneOf, unreachable } from "./branches.ts";
import { type Shell, STATE, type Status } from "./shell.ts";
import { expandWords } from "./words.ts";

const MOST_UNROLLED_STEPS = 2_000;

/** Runs one turn, and says whether the loop goes on. */
function runTurn(shell: Shell, body: CompoundList): boolean {
  shell.walk.node(shell, body);
  const { jump } = shell;
  if (jump === "break" || jump === "continue") shell.jump = undefined;
  return jump === undefined || jump === "continue";
}

function runAnyTurn(shell: Shell, body: CompoundList): void {
  const { prunes } = shell;
  // A branch that this turn skips, a later one may take.
  shell.prunes = false;
  oneOf(shell, [() => runTurn(shell, body), () => {}]);
  shell.prunes = prunes;
}

export function runForLoop(shell: Shell, node: For | Select | ArithmeticFor): Status {
  const { variables, base } = shell;
  if (node.type === "ArithmeticFor") {
    for (const expression of [node.initialize, node.test, node.update]) followArithmetic(shell, expression);
    runAnyTurn(shell, node.body);
    return "likely";
  }
  const items = node.wordlist ? expandWords(shell, node.wordlist) : variables.get(STATE.arguments);
  const start = base.analysis.steps;
  for (const [index, item] of items.entries()) {
    if (base.analysis.steps - start > MOST_UNROLLED_STEPS) {
      variables.set(node.name.value, [base.placeholders.anyLineOf(items.slice(index).join("\n"))]);
      runAnyTurn(shell, node.body);
      break;
    }
    variables.set(node.name.value, [item]);
    if (!runTurn(shell, node.body) && node.type === "For") break;
  }
  if (items.length === 0) {
    variables.set(node.name.value, [UNKNOWN]);
    unreachable(shell, () => runTurn(shell, node.body));
  }
  return "likely";
}

export function runWhileLoop(shell: Shell, { kind, clause, body }: While): Status {
  const { analysis } = shell.base;
  const start = analysis.steps;
  for (let turn = 0; ; turn++) {
    const tested = shell.walk.node(shell, clause);
    const status = kind === "until" ? not(tested) : tested;
    if (status === "no") {
      if (turn === 0) unreachable(shell, () => runTurn(shell, body));
      break;
    }
    // Lines of input are unrolled until `read` itself hands over the rest.
    const reads = (shell.descriptors.get(0)?.linesRead ?? 0) > turn;
    if (status !== "yes" || (!reads && analysis.steps - start > MOST_UNROLLED_STEPS)) {
      runAnyTurn(shell, body);
      break;
    }
    if (!runTurn(shell, body)) break;
  }
  return "likely";
}
