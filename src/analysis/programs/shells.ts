// Shells and other programs whose job is to run code.
import { isKnown } from "../../common/unknown.ts";
import { parseArguments } from "./arguments.ts";
import type { Invocation, Program, ProgramTable } from "./program.ts";

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;

function shell({ name: program, args, stdin, context: outer }: Invocation): string | undefined {
  const context = outer.with({ shell: program });
  const words = args.map((arg, at) =>
    /^\+[a-zA-Z]+$/.test(arg) && !args.slice(0, at).includes("-c") ? `-${arg.slice(1).replace("n", "")}` : arg,
  );
  const parsed = parseArguments(words, { options: "-o= -O= --rcfile|--init-file= -c|--command", stopAtOperand: true });
  if (parsed.has("-n", "--version", "--help")) return;
  const [first, ...rest] = parsed.operands;
  const strictness = ["e", "u", "x"].filter((letter) => parsed.has(`-${letter}`)).map((letter) => `set -${letter}\n`);
  if (parsed.has("-c")) {
    const [code = "", name, ...scriptArgs] = first === "--" ? rest : parsed.operands;
    return context.runCode("bash", strictness.join("") + code, { name, args: scriptArgs, stdin });
  }
  if (first !== undefined && !parsed.has("-s") && !STANDARD_INPUT.test(first))
    return context.runFile("bash", first, { args: rest, stdin });
  const output = context.runCode("bash", stdin ?? "", { args: parsed.has("-s") ? parsed.operands : rest });
  const isOpen = parsed.has("-i") || !isKnown(context.placeholders.reveal(stdin ?? ""));
  return isOpen ? output + context.placeholders.create({ origins: [], fromOpenShell: true }) : output;
}

/** An interpreter whose language has no analyser of its own. */
const otherLanguage: Program = ({ args, stdin, context }) => {
  const parsed = parseArguments(args, { options: "-e|-c=", stopAtOperand: true });
  const [file, ...rest] = parsed.operands;
  if (parsed.has("-e")) return context.runCode("other", parsed.values("-e").join("\n"), { stdin });
  return file === undefined || STANDARD_INPUT.test(file)
    ? context.runCode("other", stdin ?? "")
    : context.runFile("other", file, { args: rest, stdin });
};

export const SHELLS: ProgramTable = {
  "sh bash zsh dash ksh mksh ash rbash": shell,
  // Their grammars differ from bash's, but a plain command reads the same.
  "fish csh tcsh nu": shell,
  "lua luajit osascript rscript julia groovy elixir": otherLanguage,
};
