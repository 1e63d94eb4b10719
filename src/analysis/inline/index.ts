import type { CodeRun, InlineLanguage } from "../code.ts";
import type { Context } from "../context.ts";

export function runInline(_context: Context, _language: InlineLanguage, _code: string, _run: CodeRun): string | undefined {
  return;
}
