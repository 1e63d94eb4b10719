import type { CodeRun } from "../code.ts";
import type { Context } from "../context.ts";
import { Batch } from "./cmd/batch.ts";
import { argumentFrom, callBlock, enterScript } from "./commands.ts";
import { parse } from "./evaluate.ts";
import { Session } from "./session.ts";
import { textOf } from "./values.ts";

/** Follows PowerShell source text, and returns what it prints. */
export function runPowerShell(context: Context, code: string, { name, args = [], stdin }: CodeRun): string | undefined {
  const session = new Session(context);
  if (name !== undefined) enterScript(session, name);
  const input = stdin === undefined ? undefined : [stdin];
  const output = textOf(callBlock(session, parse(session, code), args.map(argumentFrom), input, true), "\n");
  return output === "" ? "" : `${output}\n`;
}

/** Follows a cmd.exe command line, or a batch file when the run has a name, and returns what it prints. */
export function runCmd(context: Context, code: string, run: CodeRun): string | undefined {
  return new Batch(context, code, run).run();
}
