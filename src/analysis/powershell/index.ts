import type { CodeRun } from "../code.ts";
import type { Context } from "../context.ts";

export function runPowerShell(_context: Context, _code: string, _run: CodeRun): string | undefined {
  return;
}

export function runCmd(_context: Context, _code: string, _run: CodeRun): string | undefined {
  return;
}
