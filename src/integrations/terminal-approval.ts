import { inspect } from "node:util";
import { displayText } from "../common/display.ts";
import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { confirm, hasTerminal } from "./confirm.ts";

const LONGEST_VALUE = 2_000;
const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };

let lastQuestion: Promise<unknown> = Promise.resolve();

/** A call's arguments, for the person who is asked about it. */
export function argumentLines(args: ToolCall["args"]): string[] {
  return Object.entries(args).map(
    ([name, value]) => `  ${displayText(`${name}: ${inspect(value, WHOLE)}`, LONGEST_VALUE)}`,
  );
}

function ask({ tool, args }: ToolCall, { reason }: Decision): Promise<boolean> | false {
  if (!hasTerminal()) return false;
  process.stderr.write(`${[reason, ...argumentLines(args)].join("\n")}\n`);
  return confirm(`Run ${displayText(tool)}?`);
}

/** An approval handler that asks on the terminal. With no terminal, the answer is no. */
export function terminalApproval(call: ToolCall, decision: Decision): Promise<boolean> {
  // Parallel calls wait their turn, or one "y" would answer them all.
  const answer = lastQuestion.then(() => ask(call, decision));
  lastQuestion = answer.catch(() => undefined);
  return answer;
}
