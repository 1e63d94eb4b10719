// Tcl and expect, as far as they start programs, type into a shell or delete files.
import { hostOf } from "../../../common/hosts.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import { followScript, noteUnknownCode, revealCode } from "../../code.ts";
import type { Context } from "../../context.ts";
import { removePaths } from "../../files.ts";
import { expandHome } from "../../locate.ts";
import { parseArguments } from "../arguments.ts";
import type { ProgramTable } from "../program.ts";
import { SSH_OPTIONS } from "../remote.ts";

const PIECE = /\\.|\$(?:::)?env\((\w+)\)|\$\{?(\w+)\}?|\[/gs;
const BARE_WORD = /(?:[^\s;\\[]|\\[^\n])*/y;
const QUOTED_WORD = /"((?:[^"\\]|\\.)*)"?/sy;
const BETWEEN_WORDS = /(?:[ \t\r]|\\\n)*/y;
const ESCAPES: Readonly<Record<string, string>> = { r: "\n", n: "\n", t: "\t" };
/** Their braces hold code. A pattern in braces is read as code too, and comes to nothing. */
const HOLDS_CODE = /^(?:if|while|for|foreach|catch|try|proc|expect\w*|switch|eval|time|timeout|eof|default|-re)$/;

/** The place of the bracket that closes the one at `start`. */
function closing(code: string, start: number): number {
  const [open, close] = code[start] === "{" ? "{}" : "[]";
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    if (code[at] === "\\") at++;
    else if (code[at] === open) depth++;
    else if (code[at] === close && --depth === 0) return at;
  }
  return code.length;
}

class Tcl {
  output = "";
  private readonly context: Context;
  private readonly variables = new Map<string, string>();
  /** Where typed lines run, while the spawned program is a shell. */
  private terminal: Context | undefined;

  constructor(context: Context) {
    this.context = context;
  }

  /** Returns the last command's result. `inBody` is set inside braces, where a pattern may come before more code. */
  run(code: string, inBody = false): string {
    return this.context.analysis.nested(() => this.commands(code, inBody)) ?? UNKNOWN;
  }

  private commands(code: string, inBody: boolean): string {
    let [at, result] = [0, ""];
    let words: string[] = [];
    let bodies: string[] = [];
    const take = (pattern: RegExp): RegExpExecArray | null => {
      pattern.lastIndex = at;
      const match = pattern.exec(code);
      at += match?.[0].length ?? 0;
      return match;
    };
    while (at <= code.length) {
      this.context.analysis.step();
      take(BETWEEN_WORDS);
      if (words.length === 0) take(/#[^\n]*/y);
      const first = code[at] ?? "\n";
      if (first === "\n" || first === ";") {
        const isPatterns = inBody && !/^(?:puts|set|send\w*|exec|spawn|system)$/.test(words[0] ?? "");
        if (isPatterns || HOLDS_CODE.test(words[0] ?? "")) for (const body of bodies) this.run(body, true);
        else if (words.length > 0) result = this.command(words);
        if (isPatterns && words[0] === "file") this.command(words);
        [words, bodies, at] = [[], [], at + 1];
      } else if (first === "{" || first === "[") {
        const inner = code.slice(at + 1, closing(code, at));
        at += inner.length + 2;
        if (first === "{") bodies.push(inner);
        words.push(first === "{" ? inner : this.run(inner));
        at = Math.min(at, code.length);
      } else {
        const start = at;
        words.push(this.substitute(take(QUOTED_WORD)?.[1] ?? take(BARE_WORD)?.[0] ?? ""));
        if (at === start) at++;
      }
    }
    return result;
  }

  private substitute(word: string): string {
    let [text, done] = ["", 0];
    for (const { 0: piece, 1: inherited, 2: name, index } of word.matchAll(PIECE)) {
      if (index < done) continue;
      text += word.slice(done, index);
      done = piece === "[" ? closing(word, index) + 1 : index + piece.length;
      if (piece === "[") text += this.run(word.slice(index + 1, done - 1));
      else if (inherited !== undefined) text += this.context.variable(inherited);
      else if (name !== undefined) text += this.context.analysis.produced(this.variables.get(name) ?? UNKNOWN);
      else text += ESCAPES[piece.slice(1)] ?? piece.slice(1);
    }
    return text + word.slice(done);
  }

  private command([name, ...args]: readonly string[]): string {
    const { context } = this;
    const { operands } = parseArguments(args, { options: "-i= -ignore=", singleDash: true, stopAtOperand: true });
    if (name === "exec") return context.run(operands);
    if (name === "set" && args.length === 2) this.variables.set(args[0] ?? "", args[1] ?? "");
    else if (name === "puts" || name === "send_user") this.output += operands.at(-1) ?? "";
    else if (name === "system") this.output += context.runCode("bash", args.join(" "));
    else if (name === "spawn") this.spawn(operands);
    else if (name === "send" || name === "exp_send") this.type(operands.join(" "));
    else if (name === "file" && args[0] === "delete") {
      const paths = args.slice(1).flatMap((arg) => (arg.startsWith("-") ? [] : expandHome(context, arg)));
      removePaths(context, paths, { recursive: args.includes("-force") });
    }
    return UNKNOWN;
  }

  private spawn(words: readonly string[]): void {
    const { context } = this;
    const [program = "", ...args] = words;
    const { operands } = parseArguments(args, { options: program === "ssh" ? SSH_OPTIONS : "", stopAtOperand: 2 });
    const isLocal = /(?:^|\/)(?:ba|z|da)?sh$/.test(program) && operands.length === 0;
    const isRemote = program === "ssh" && operands.length === 1;
    this.terminal = isRemote ? context.on({ host: hostOf(operands[0] ?? "") }) : isLocal ? context : undefined;
    this.output += context.run(words);
  }

  /** Keys may be a password or an answer, so they count only when they read as a known command. */
  private type(keys: string): void {
    const [program = ""] = keys.trim().split(/\s/, 1);
    if (this.terminal && keys.endsWith("\n") && (program === "cd" || this.context.knows(program)))
      this.output += this.terminal.runCode("bash", keys);
  }
}

export function runTcl(context: Context, code: string): string {
  const tcl = new Tcl(context);
  tcl.run(code);
  return tcl.output + UNKNOWN;
}

export const TCL: ProgramTable = {
  "expect tclsh"({ args, stdin = "", context }) {
    const parsed = parseArguments(args, { options: "-c= -f|-b=", stopAtOperand: true });
    const file = parsed.value("-f") ?? parsed.operands[0];
    const isFile = file !== undefined && file !== "-";
    const code = revealCode(context, [...parsed.values("-c"), isFile || parsed.has("-c") ? "" : stdin].join("\n"));
    noteUnknownCode(context, code);
    return runTcl(context, code) + ((isFile && followScript(context, file, runTcl)) || "");
  },
};
