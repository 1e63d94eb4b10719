// The command lines of the interpreters. The analysers are reached only through the context, so that they load late.
import type { LineFilter } from "../../model/origin.ts";
import type { InlineLanguage } from "../code.ts";
import { noteLoaded, readInputs, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { type Arguments, parseArguments } from "../programs/arguments.ts";
import { callHidesValues, hidesValues } from "../programs/hidden-values.ts";
import type { Invocation, Program, ProgramTable } from "../programs/program.ts";

const PYTHON_OPTIONS = "-c= -m= -W= -X= -Q= --check-hash-based-pycs= -V|--version -h|--help";
const NODE_OPTIONS = `-e|--eval= -p|--print -r|--require= --import= --loader|--experimental-loader= --input-type= --run=
  -C|--conditions= --env-file= --env-file-if-exists= --title= --watch-path= --test-reporter= --test-name-pattern=
  --tsconfig= -P|--project= -O|--compiler-options= -c|--check -v|--version -h|--help`;
const RUBY_OPTIONS = "-e= -r= -I= -C= -E= -F=? -i=? -x=? -W=? -K=? --version -h|--help";
const PERL_OPTIONS = "-e|-E= -I= -M|-m=? -F=? -i=? -x=? -C=? -d=? -D=? -V=? -v|--version -h|--help";

const PRINT_IF = /^(?:print|say|puts)(?: \$[_1&]| "\$[_1&](?:\\n)?")? if \/((?:[^\\/]|\\.)+)\/(i?);?$/;
const MATCH_AND_PRINT = /^\/((?:[^\\/]|\\.)+)\/(i?) (?:and|&&) print;?$/;
/** Variables, and pattern syntax that JavaScript reads otherwise. */
const NOT_PORTABLE = /[$@#][\w{]|\\[^\Wdswb]|\[:|\(\?|[+*?]\+/;

/** Runs the script that the first operand names, or else the code on standard input. */
function runScript({ context, stdin }: Invocation, language: InlineLanguage, parsed: Arguments): string | undefined {
  const [script, ...args] = parsed.operands;
  if (parsed.has("--version", "--help")) return;
  if (script !== undefined && script !== "-" && script !== "/dev/stdin")
    return context.runFile(language, script, { args, stdin });
  return stdin === undefined ? undefined : context.runCode(language, stdin, { args, name: script });
}

const python: Program = (invocation) => {
  const { context, stdin } = invocation;
  // `-c` and `-m` end Python's own options, and the Windows launcher takes a version first.
  const args = invocation.args.filter((arg, index) => index > 0 || !/^-[23][\d.-]*$/.test(arg));
  const codeAt = args.findIndex((arg) => /^-[bBdEiIOPqsSuv]*[cm]/.test(arg));
  const end = codeAt < 0 ? args.length : codeAt + (/^-[bBdEiIOPqsSuv]*[cm]$/.test(args[codeAt] ?? "") ? 2 : 1);
  const parsed = parseArguments(args.slice(0, end), { options: PYTHON_OPTIONS, stopAtOperand: true });
  const rest = args.slice(end);
  parsed.operands.push(...rest);
  const [code, module] = [parsed.value("-c"), parsed.value("-m")];
  if (code !== undefined) return context.runCode("python", code, { args: rest, stdin });
  if (module === "json.tool") {
    const [input = "-", output] = parseArguments(rest, { options: "--indent=" }).operands;
    const data = context.placeholders.derived(readInputs(context, [input], stdin));
    return output === undefined ? data : writeFile(context, output, "replace", data);
  }
  if (module !== undefined) {
    const file = `${module.replaceAll(".", "/")}.py`;
    const own = context.workspace.kind(absolutePath(context, file))
      ? context.runFile("python", file, { args: rest, stdin })
      : "";
    return own + context.run([module === "django" ? "django-admin" : module, ...rest], stdin);
  }
  if (/(?:^|[\\/])manage\.py$/.test(parsed.operands[0] ?? ""))
    return context.run(["django-admin", ...parsed.operands.slice(1)], stdin);
  return runScript(invocation, "python", parsed);
};

const node: Program = (invocation) => {
  const { context, stdin } = invocation;
  const parsed = parseArguments(invocation.args, { options: NODE_OPTIONS, stopAtOperand: true });
  const script = parsed.value("--run");
  if (script !== undefined)
    return context.run(["npm", "run", "--ignore-scripts", script, "--", ...parsed.operands], stdin);
  if (parsed.has("--check")) return;
  for (const path of parsed.values("--require", "--import")) if (/^[./]/.test(path)) noteLoaded(context, path);
  const printsResult = parsed.has("--print");
  const code =
    parsed.value("--eval") ?? parsed.value("--print") ?? (printsResult ? parsed.operands.shift() : undefined);
  if (code === undefined) return runScript(invocation, "javascript", parsed);
  const program = printsResult ? printingResultOf(code) : code;
  return context.runCode("javascript", program, { args: parsed.operands, stdin });
};

/** The test of a program that only prints the lines that match, as `grep` does. */
function filterOf(code: string): LineFilter | undefined {
  const [, pattern, flags] = PRINT_IF.exec(code.trim()) ?? MATCH_AND_PRINT.exec(code.trim()) ?? [];
  return pattern === undefined || NOT_PORTABLE.test(pattern)
    ? undefined
    : { pattern, ignoreCase: flags === "i", inverted: false };
}

/** Ruby and Perl, whose `-n` and `-p` put a loop over the input round the code. */
const lineProcessor =
  (language: "ruby" | "perl", options: string): Program =>
  (invocation) => {
    const { context, stdin } = invocation;
    const parsed = parseArguments(invocation.args, { options, stopAtOperand: true });
    const lines = parsed.values("-e");
    // With `-c` the code is only checked for syntax.
    if (parsed.has("-c")) return;
    if (lines.length === 0) return runScript(invocation, language, parsed);
    const isPerl = language === "perl";
    const fields = !parsed.has("-a", "-F") ? "" : isPerl ? "@F = split;" : "$F = $_.split;";
    const body = `${fields}\n${lines.join("\n")}\n;${parsed.has("-p") ? "print($_)" : ""}`;
    const loops = parsed.has("-n", "-p") || (isPerl && fields !== "");
    const code = !loops ? body : isPerl ? `while (<>) {${body}}` : `while gets;${body};end`;
    const output = context.runCode(language, code, { args: parsed.operands, stdin });
    if (!parsed.has("-i") || parsed.operands.length === 0) {
      if (parsed.has("-p") && !parsed.has("-0") && (isPerl ? hidesValues : callHidesValues)(lines.join("\n")))
        return context.placeholders.opaque(output);
      const filter = parsed.has("-n") && !parsed.has("-p", "-0") ? filterOf(lines.join("\n")) : undefined;
      return filter ? context.placeholders.filtered(output, filter) : output;
    }
    // What each file gets is its own lines, so the other files' origins are left out.
    const added = context.placeholders.from(
      context.placeholders.originsOf(output).filter(({ kind }) => kind !== "file"),
    );
    for (const file of parsed.operands) writeFile(context, file, "edit", added);
    return "";
  };

export const INTERPRETERS: ProgramTable = {
  "python python2 python3 py pypy pypy3": python,
  "node nodejs tsx ts-node": node,
  ruby: lineProcessor("ruby", RUBY_OPTIONS),
  perl: lineProcessor("perl", PERL_OPTIONS),
};

/** JavaScript that prints the value of `code`, as `node -p` does. */
export function printingResultOf(code: string): string {
  return `console.log(eval(${JSON.stringify(code)}))`;
}
