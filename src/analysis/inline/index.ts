// Python, JavaScript, Ruby, Perl and, loosely, others. `syntax/` reads each into one tree, `evaluate.ts` follows that tree, and
// `library/` says what each language's calls do.
import type { CodeRun, InlineLanguage } from "../code.ts";
import type { Context } from "../context.ts";
import { Evaluator } from "./evaluate.ts";
import type { Library } from "./library/call.ts";
import { JAVASCRIPT } from "./library/javascript.ts";
import { OTHER } from "./library/other.ts";
import { PERL } from "./library/perl.ts";
import { PYTHON } from "./library/python.ts";
import { RUBY } from "./library/ruby.ts";
import { Process } from "./process.ts";

const LIBRARIES: Readonly<Record<InlineLanguage | "other", Library>> = {
  python: PYTHON,
  javascript: JAVASCRIPT,
  ruby: RUBY,
  perl: PERL,
  other: OTHER,
};

/** A loop with nothing in it but a fork, outside any string. */
const FORK_BOMB =
  /^[^"'#]*(?:\bfork(?:\(\))? +while +(?:fork|1|true)\b|\b(?:while ?\(?(?:True|true|1)\)?|loop)\s*(?:[:{]|do)\s*(?:os\.)?fork\b)/;

/** Reports the effects of source text, and returns what it prints. */
export function runInline(context: Context, language: InlineLanguage | "other", code: string, run: CodeRun): string {
  if (FORK_BOMB.test(code.slice(0, 200))) context.alter("whole-machine", "Starts copies of itself without end.");
  const process = new Process(context, run);
  new Evaluator(process, LIBRARIES[language]).runSource(code);

  return process.exit();
}
