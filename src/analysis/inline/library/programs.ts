// Starting other programs, and running text as code.
import { UNKNOWN } from "../../../common/unknown.ts";
import { noteUnknownCode, revealCode } from "../../code.ts";
import type { Context } from "../../context.ts";
import { absolutePath } from "../../locate.ts";
import { isA, stream, textOf, type Value } from "../values.ts";
import type { Call, Handler } from "./call.ts";

const BARE_SHELL =
  /^(?:exec )?(?:[\w/]*\/)?(?:(?:ba|z|da|k|a)?sh|cmd|powershell|pwsh)(?:\.exe)?(?: -[il]+)*(?:$| \d?[<>])/;

function contextFor(call: Call): Context {
  const [cwd, env] = [call.option("cwd", "chdir"), call.option("env")];
  const context =
    cwd === undefined || cwd === false
      ? call.context
      : call.context.with({ cwd: absolutePath(call.context, textOf(cwd)) });
  return isA("dictionary", env)
    ? context.withEnv(new Map([...env.entries].map(([name, value]) => [name, textOf(value)])))
    : context;
}

/** Follows a command line or a list of words, and returns the output. */
export function start(call: Call, command: string | readonly string[], stdin?: string): string {
  const input = call.option("input", "stdin_data", "stdin");
  const given = stdin ?? (input === undefined ? call.process.stdin.text : textOf(input));
  if (BARE_SHELL.test(typeof command === "string" ? command : command.join(" "))) call.process.startsShell = true;
  const context = contextFor(call);
  const piped = given === UNKNOWN ? undefined : given;
  return typeof command === "string" ? context.runCode("bash", command, { stdin: piped }) : context.run(command, piped);
}

/** One string is for the shell, and several are a program with its arguments. */
export function commandOf(call: Call): string | string[] {
  const words = call.words();
  return words.length === 1 ? (words[0] ?? "") : words;
}

/** A running program: reading gives its output, and what is written is its input. */
export function child(call: Call, command: string | readonly string[], isPrinted: boolean): Value {
  const follow = (stdin?: string): string => {
    const output = start(call, command, stdin);
    if (isPrinted) call.process.print(output);
    return isPrinted ? UNKNOWN : output;
  };
  return stream(follow(), follow);
}

/** The program shares the script's output. */
export const running: Handler = (call) => call.process.print(start(call, commandOf(call)));
export const capturing: Handler = (call) => start(call, commandOf(call));

/** `eval` and its kin. */
export const evaluating: Handler = (call) => {
  const { context } = call;
  const code = call.text(0);
  const text = revealCode(context, code);
  noteUnknownCode(context, text);
  return call.runner.runSource(text);
};

/** For loaders such as `pickle`, which run whatever their data tells them to. */
export const loadingObjects: Handler = (call) => {
  const origins = call.context.placeholders.originsOf(call.text(0)).filter(({ kind }) => kind === "network");
  if (origins.length > 0) call.context.emit({ kind: "execute", origins });
  return call.taint.derived(call.args[0]);
};
