// What the verbs share for talking to a person.
import { styleText } from "node:util";
import { displayText } from "../common/display.ts";
import type { Verdict } from "../model/decision.ts";

export { confirm, hasTerminal } from "../integrations/confirm.ts";

type Style = "bold" | "dim" | "red" | "yellow" | "green" | "cyan";

const VERDICT_STYLES: Readonly<Record<Verdict, Style>> = { deny: "red", ask: "yellow", allow: "green" };
const LONGEST_LINE = 2_000;

/** Colours text when stdout is a terminal, honouring NO_COLOR and FORCE_COLOR. */
export function paint(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

export function paintVerdict(verdict: Verdict, text: string = verdict): string {
  return paint(VERDICT_STYLES[verdict], text);
}

/** Text that came from outside must go through `displayText` first. */
export function print(...lines: readonly string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function printError(message: string): void {
  const lines = message.split("\n").map((line) => displayText(line, LONGEST_LINE));
  process.stderr.write(`agent-shield: ${lines.join("\n")}\n`);
}
