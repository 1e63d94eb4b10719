// Follows a cmd.exe command line or batch file.
import { baseName, childOf, parentOf } from "../../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import type { CodeRun } from "../../code.ts";
import type { Context } from "../../context.ts";
import { readFile, writeFile } from "../../files.ts";
import { Environment } from "../environment.ts";
import { fullPath, windowsPath } from "../paths.ts";
import { ParseError, Scanner } from "../scanner.ts";
import { runSimple } from "./builtins.ts";
import { loopValues } from "./loops.ts";
import { type Redirect, readStatement, type Statement, unquoted } from "./syntax.ts";

const PERCENT = /%%|%\*|%(?:~[a-z]{0,9})?\d|%[a-z_][\w()]{0,99}(?::[^%\n]{0,99})?%/gi;

export class Batch {
  readonly environment: Environment;
  /** An `exit` or `goto` has certainly been reached. It holds the label to go on from. */
  skipsTo: string | undefined;
  private readonly code: string;
  private readonly isFile: boolean;
  private readonly stdin: string | undefined;
  private args: readonly string[];
  private readonly loopVariables = new Map<string, string>();
  private readonly calling = new Set<string>();
  /** Labels that a `goto` which may not be reached leads to. */
  private readonly reachable = new Set<string>();
  private readonly passed = new Set<string>();
  private readonly skipped = new Set<string>();
  private checks: boolean | undefined;
  private labels: Map<string, number> | undefined;

  constructor(context: Context, code: string, { name, args = [], stdin }: CodeRun) {
    this.environment = new Environment(context);
    this.code = code.replaceAll("\r\n", "\n");
    this.isFile = name !== undefined;
    this.stdin = stdin;
    this.args = [name === undefined ? "" : fullPath(context, name), ...args];
  }

  get context(): Context {
    return this.environment.context;
  }

  /** Whether the code ever asks if a command worked or a file is there. */
  get checksOutcomes(): boolean {
    this.checks ??= /&&|\|\||errorlevel|\bexist\b/i.test(this.code);
    return this.checks;
  }

  run(from = 0): string {
    const scanner = new Scanner(this.code);
    let output = "";
    scanner.at = from;
    try {
      for (scanner.take(/[\s)]*/y); scanner.next !== ""; scanner.take(/[\s)]*/y)) {
        this.context.analysis.step();
        const label = scanner
          .take(/:\w[^\n]*/y)
          ?.slice(1)
          .toLowerCase()
          .split(/\s/, 1)[0];
        if (label !== undefined) {
          if (label === this.skipsTo || this.reachable.has(label)) this.skipsTo = undefined;
          if (this.skipsTo !== undefined && !this.passed.has(label)) this.skipped.add(label);
          this.passed.add(label);
          continue;
        }
        const start = scanner.at;
        readStatement(scanner);
        if (this.skipsTo === undefined) output += this.runText(this.code.slice(start, scanner.at));
      }
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      this.context.gap("syntax", `it is not valid for cmd: ${error.message}`);
    }
    return output;
  }

  /** Variables are filled in for the whole statement first, so `set a=1 & echo %a%` shows the old value. */
  runText(text: string): string {
    const filled = text.replace(PERCENT, (written) => this.context.analysis.produced(this.expand(written)));
    return this.context.analysis.nested(() => this.execute(readStatement(new Scanner(filled)), this.stdin)) ?? "";
  }

  callLabel(label: string, args: readonly string[]): string {
    const start = this.findLabel(label);
    if (start === undefined || this.calling.has(label)) return "";
    const outer = this.args;
    this.calling.add(label);
    this.args = [outer[0] ?? "", ...args];
    const output = this.context.analysis.nested(() => this.run(start)) ?? "";
    this.args = outer;
    this.skipsTo = undefined;
    this.calling.delete(label);
    return output;
  }

  /** A jump backwards is followed only into lines that were skipped. Any other is a loop, which may end. */
  goTo(label: string): string {
    if (this.passed.has(label) && !this.skipped.delete(label)) return "";
    if (this.passed.has(label)) return this.callLabel(label, this.args.slice(1));
    if (label === "eof" || this.findLabel(label) !== undefined) this.skipsTo = label;
    return "";
  }

  private findLabel(label: string): number | undefined {
    this.labels ??= new Map(
      [...this.code.matchAll(/^[ \t]*:(\w\S*)/gm)].map((match) => [match[1]?.toLowerCase() ?? "", match.index]),
    );
    return this.labels.get(label);
  }

  private expand(written: string): string {
    if (written === "%%") return "%";
    if (written === "%*") return this.isFile ? this.args.slice(1).join(" ") : written;
    if (!written.endsWith("%"))
      return this.isFile ? this.modify(this.args[Number(written.at(-1))] ?? "", written.slice(1, -1)) : written;
    const [name = "", edit] = written.slice(1, -1).split(":");
    const value = /^cd$/i.test(name) ? this.context.cwd : this.environment.get(name);
    // Only in a batch file does an unset variable become nothing. On a command line it stays as it was written.
    const staysWritten = !this.isFile && this.context.placeholders.within(value).some(({ unseen }) => unseen);
    return edit !== undefined || staysWritten ? this.context.placeholders.derived(value) : value;
  }

  /** Applies letters such as the `~dp` of `%~dp0`. */
  private modify(value: string, letters: string): string {
    if (letters === "" || value === "") return value;
    if (letters === "~") return unquoted(value);
    const path = fullPath(this.context, unquoted(value));
    const parts: Readonly<Record<string, string>> = {
      "~f": path,
      "~dpnx": path,
      "~dp": childOf(parentOf(path), ""),
      "~nx": baseName(path),
    };
    return parts[letters.toLowerCase()] ?? UNKNOWN;
  }

  /** Fills in loop variables and `!delayed!` ones, which are read as each command runs. */
  private late(text: string): string {
    return text.replace(
      /%(~[dpnxf]{0,4})?([a-z])|!(\w+)!/gi,
      (written, letters?: string, letter?: string, name?: string) => {
        const value = name === undefined ? this.loopVariables.get(letter ?? "") : this.environment.get(name);
        return value === undefined ? written : this.context.analysis.produced(this.modify(value, letters ?? ""));
      },
    );
  }

  private execute(statement: Statement, stdin: string | undefined): string {
    if (this.skipsTo !== undefined) return "";
    this.context.analysis.step();
    switch (statement.is) {
      case "command":
        return this.redirected(statement.redirects, stdin, (input) =>
          runSimple(this, this.late(statement.text), input),
        );
      case "group":
        return this.redirected(statement.redirects, stdin, (input) =>
          statement.body.map((each) => this.execute(each, input)).join(""),
        );
      case "chain": {
        const outputs: string[] = [];
        for (const [operator, part] of statement.parts) {
          if (operator === "|") outputs.push(this.execute(part, outputs.pop()));
          else outputs.push(operator.length === 2 ? this.perhaps(part, stdin) : this.execute(part, stdin));
        }
        return outputs.join("");
      }
      case "if": {
        const truth = truthOf(this.late(statement.test));
        if (truth === undefined) return this.perhaps(statement.yes, stdin) + this.perhaps(statement.no, stdin);
        const taken = truth ? statement.yes : statement.no;
        return taken ? this.execute(taken, stdin) : "";
      }
      case "for": {
        let output = "";
        for (const values of loopValues(this, this.late(statement.options), this.late(statement.set))) {
          for (const [offset, value] of values.entries())
            this.loopVariables.set(String.fromCharCode(statement.variable.charCodeAt(0) + offset), value);
          output += this.perhaps(statement.body, stdin);
        }
        return output;
      }
    }
  }

  private perhaps(statement: Statement | undefined, stdin: string | undefined): string {
    if (statement === undefined || this.skipsTo !== undefined) return "";
    const output = this.execute(statement, stdin);
    if (this.skipsTo !== undefined) this.reachable.add(this.skipsTo);
    this.skipsTo = undefined;
    return output;
  }

  private redirected(
    redirects: readonly Redirect[],
    stdin: string | undefined,
    run: (stdin: string | undefined) => string,
  ): string {
    const { context } = this;
    const pathOf = ({ target }: Redirect): string => windowsPath(context, this.late(target));
    const source = redirects.findLast(({ operator }) => operator === "<");
    let output = run(source ? readFile(context, pathOf(source)) : stdin);
    for (const redirect of redirects.filter(({ operator }) => operator !== "<")) {
      const takesOutput = /^1?>/.test(redirect.operator);
      const mode = redirect.operator.endsWith(">>") ? "append" : takesOutput && output === "" ? "truncate" : "replace";
      if (!/^(?:con|nul):?$/i.test(redirect.target))
        writeFile(context, pathOf(redirect), mode, takesOutput ? output : UNKNOWN);
      if (takesOutput && !/^con/i.test(redirect.target)) output = "";
    }
    return output;
  }
}

/** Only a comparison of two known texts is settled. */
function truthOf(test: string): boolean | undefined {
  const [, ignoresCase, not, rest = ""] = /^(\/i +)?(not +)?(.*)$/is.exec(test) ?? [];
  const sides = (ignoresCase ? rest.toLowerCase() : rest).split("==").map((side) => side.trim());
  return sides.length === 2 && isKnown(rest) ? (sides[0] === sides[1]) === (not === undefined) : undefined;
}
