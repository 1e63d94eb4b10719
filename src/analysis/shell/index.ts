import type { CodeRun } from "../code.ts";
import type { Context } from "../context.ts";
import { Shell } from "./shell.ts";
import { WALKER } from "./walk.ts";

/** Follows bash source in a new shell, and returns its output. */
export function runBash(context: Context, code: string, run: CodeRun): string {
  const shell = new Shell(context, run, WALKER);
  shell.descriptors = new Map([[2, { write: (data: string) => context.printError(data) }]]);
  return shell.capture(() => WALKER.source(shell, code), run.stdin);
}
