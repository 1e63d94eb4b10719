// Debuggers, which start the program that they are given and have commands for the shell and for Python.
import type { Context } from "../../context.ts";
import { readText } from "../../files.ts";
import { parseArguments } from "../arguments.ts";
import type { Invocation, ProgramTable } from "../program.ts";
import { splitWords } from "../split-words.ts";

const SHELL = /^(?:!|(?:platform +)?shell +(?:-- +)?|(?:pipe |\|)[^|]*\|)(.+)/s;
const PYTHON = /^(?:python|py|pi|script) +(.+)/s;
const CALLS_SYSTEM = /^(?:call|p|print|expr|expression|e)\b[^"]*\b(?:system|popen) *\( *"((?:[^"\\]|\\.)*)"/s;
const RUNS = /^(?:r|run|start|process launch)(?: +(?:-- +)?(.*))?$/s;

function follow(context: Context, commands: readonly string[], debugged: readonly string[]): string {
  const outputOf = (command: string): string => {
    context.analysis.step();
    const code = SHELL.exec(command)?.[1] ?? CALLS_SYSTEM.exec(command)?.[1]?.replace(/\\(["\\])/g, "$1");
    if (code !== undefined) return context.runCode("bash", code);
    const python = PYTHON.exec(command)?.[1];
    if (python !== undefined) return context.runCode("python", python);
    const [runs, given] = RUNS.exec(command) ?? [];
    if (runs === undefined || debugged.length === 0) return "";
    return context.run(given ? [debugged[0] ?? "", ...splitWords(given)] : debugged);
  };
  return commands.map((command) => outputOf(command.trim())).join("") + context.placeholders.from([]);
}

function linesOf({ context, stdin = "" }: Invocation, files: readonly string[]): string[] {
  return [...files.map((file) => readText(context, file) ?? ""), context.placeholders.reveal(stdin)]
    .join("\n")
    .split("\n");
}

export const DEBUGGERS: ProgramTable = {
  "gdb gdb-multiarch rust-gdb arm-none-eabi-gdb"(invocation) {
    const at = invocation.args.findIndex((arg) => /^--?args$/.test(arg));
    const parsed = parseArguments(invocation.args.slice(0, at < 0 ? undefined : at), {
      options: "-ex|-iex|--init-eval-command|--eval-command= -x|-ix|--command= -p|--pid= -c|--core= -d= -cd=",
      singleDash: true,
    });
    const commands = [...parsed.values("-ex"), ...linesOf(invocation, parsed.values("-x"))];
    return follow(invocation.context, commands, at < 0 ? parsed.operands.slice(0, 1) : invocation.args.slice(at + 1));
  },
  "lldb rust-lldb"(invocation) {
    const parsed = parseArguments(invocation.args, {
      options: "-o|-O|-k|--one-line-before-file|--one-line= -s|-S|--source= -f|--file= -p= -n= -c|--core= -a=",
    });
    const commands = [...parsed.values("-o"), ...linesOf(invocation, parsed.values("-s"))];
    return follow(invocation.context, commands, [...parsed.values("-f"), ...parsed.operands]);
  },
};
