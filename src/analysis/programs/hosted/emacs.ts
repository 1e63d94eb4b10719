// Emacs, as far as the Lisp on its command line starts programs or deletes files.
import { UNKNOWN } from "../../../common/unknown.ts";
import { noteUnknownCode } from "../../code.ts";
import type { Context } from "../../context.ts";
import { noteLoaded, removePaths, writeFile } from "../../files.ts";
import { expandHome } from "../../locate.ts";
import { parseArguments } from "../arguments.ts";
import type { ProgramTable } from "../program.ts";

const TOKEN = /"(?:[^"\\]|\\.)*"?|;[^\n]*|\?\\?.|[()]|[^\s()";]+/gs;
const SHELL_CALL = /^(?:(?:async-|e|call-process-)?shell-command(?:-to-string)?|compile)$/;

/** `args` are texts, with `nil` as an empty one. */
function call(context: Context, [name = "", ...args]: readonly string[]): string {
  const [first = UNKNOWN] = args;
  if (SHELL_CALL.test(name)) return context.runCode("bash", first);
  if (name === "start-process-shell-command") return context.runCode("bash", args[2] ?? "");
  if (name === "call-process" || name === "process-file") return context.run([first, ...args.slice(4)]);
  if (name === "start-process") return context.run(args.slice(2));
  if (name === "process-lines") return context.run(args);
  if (name === "getenv") return context.variable(first);
  if (name === "concat") return args.join("");
  if (name === "expand-file-name" && args.length === 1) return first;
  if (/^(?:princ|print|prin1|message)$/.test(name)) context.print(args.join(""));
  if (name === "delete-file" || name === "delete-directory")
    removePaths(context, [expandHome(context, first)], { recursive: name === "delete-directory" && Boolean(args[1]) });
  return UNKNOWN;
}

/** Every call is taken to run, innermost first. */
function evaluate(context: Context, code: string): void {
  noteUnknownCode(context, code);
  const open: string[][] = [];
  for (const [token] of code.matchAll(TOKEN)) {
    context.analysis.step();
    const form = open.at(-1);
    if (token === "(") open.push([]);
    else if (token === ")") {
      const result = call(context, open.pop() ?? []);
      open.at(-1)?.push(context.analysis.produced(result));
    } else if (token[0] === '"') form?.push(token.slice(1, -1).replace(/\\(["\\])/g, "$1"));
    else if (token[0] !== ";") form?.push(form.length === 0 ? token : token === "nil" ? "" : UNKNOWN);
  }
}

export const EMACS: ProgramTable = {
  "emacs emacsclient"({ name, args, context }) {
    const isClient = name === "emacsclient";
    const parsed = parseArguments(args, {
      options: isClient
        ? "-e|--eval -s|--socket-name= -a|--alternate-editor= -f="
        : "--execute|--eval= -l|--script|--load= -f|--funcall= -L|--directory= --chdir=",
      singleDash: !isClient,
    });
    const takesCode = isClient && parsed.has("--eval");
    for (const file of parsed.values("--load")) noteLoaded(context, file, true);
    for (const code of takesCode ? parsed.operands : parsed.values("--eval")) evaluate(context, code);
    for (const path of takesCode ? [] : parsed.operands) if (!path.startsWith("+")) writeFile(context, path, "edit");
  },
};
