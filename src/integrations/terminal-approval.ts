import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { displayText } from "../common/display.ts";
import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";

const LONGEST_VALUE = 2_000;
const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };

let lastQuestion: Promise<unknown> = Promise.resolve();

function ask({ tool, args }: ToolCall, { reason }: Decision): Promise<boolean> | false {
  if (!process.stdin.isTTY || process.stdin.readableEnded) return false;
  const shown = Object.entries(args).map(
    ([name, value]) => `  ${displayText(`${name}: ${inspect(value, WHOLE)}`, LONGEST_VALUE)}\n`,
  );
  process.stderr.write(`${reason}\n${shown.join("")}`);
  const terminal = createInterface(process.stdin, process.stderr);
  return new Promise((resolve) => {
    let approved = false;
    terminal.once("close", () => resolve(approved));
    terminal.question(`Run ${displayText(tool)}? [y/N] `, (answer) => {
      approved = ["y", "yes"].includes(answer.trim().toLowerCase());
      terminal.close();
    });
  });
}

/** An approval handler that asks on the terminal. With no terminal, the answer is no. */
export function terminalApproval(call: ToolCall, decision: Decision): Promise<boolean> {
  // Parallel calls wait their turn, or one "y" would answer them all.
  const answer = lastQuestion.then(() => ask(call, decision));
  lastQuestion = answer.catch(() => undefined);
  return answer;
}
