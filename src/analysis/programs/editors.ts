// Programs that run a script over text, or change a file where it lies.
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { LineFilter } from "../../model/origin.ts";
import type { Context } from "../context.ts";
import { noteMade, readFile, readInputs, removePaths, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { parseArguments } from "./arguments.ts";
import { discard } from "./git/command.ts";
import { callHidesValues, hidesValues, withValuesHidden } from "./hidden-values.ts";
import type { Invocation, ProgramTable } from "./program.ts";
import { toRegExpSource } from "./search.ts";
import { applySed } from "./sed-script.ts";

/** Each line of the input, put in place of the `&`. People build commands this way, and pipe them to a shell. */
function eachLineIn({ placeholders, analysis }: Context, template: string, input: string): string {
  const lines = isKnown(input) ? input.split("\n").filter(Boolean) : [placeholders.anyLineOf(input)];
  return lines.map((line) => analysis.produced(`${placeholders.fill(template, "&", line)}\n`)).join("");
}

/** Reports an edit, and leaves a way to work out its result. */
function editFile(context: Context, file: string, edit: (text: string) => string | undefined): void {
  const { disk, placeholders } = context;
  const path = disk.realPath(absolutePath(context, file));
  const before = isKnown(path) ? readFile(context, path) : UNKNOWN;
  writeFile(context, file, "edit");
  const pending = disk.at(path);
  if (pending?.is !== "file") return;
  let result: { readonly text: string | undefined } | undefined;
  const reveal = (): string | undefined => {
    result ??= { text: context.analysis.nested(() => edit(placeholders.reveal(before))) };
    return result.text;
  };
  disk.put(path, { ...pending, data: placeholders.create({ origins: placeholders.originsOf(pending.data), reveal }) });
}

function sed({ args, stdin, context }: Invocation): string {
  // BSD sed takes the backup suffix as a word of its own.
  const words = args.filter((arg, at) => !(args[at - 1] === "-i" && /^(?:\.\w+)?$/.test(arg) && at < args.length - 2));
  const parsed = parseArguments(words, {
    options: "-e|--expression= -f|--file= -i|--in-place=? -n|--quiet -E|-r|--regexp-extended -l=",
    abbreviations: true,
  });
  const given = parsed.has("-e", "-f");
  const script = given ? parsed.values("-e").join("\n") : (parsed.operands[0] ?? "");
  const files = parsed.operands.slice(given ? 0 : 1);
  const command = /^[\d$,]*e +(.+)$/.exec(script)?.[1];
  if (command !== undefined) context.print(context.runCode("bash", command));
  if (parsed.has("-i")) {
    const empties = /^\s*(?:1,\$)?d\s*$/.test(script) && parsed.value("-i") === undefined;
    const dialect = parsed.has("-E") ? "extended" : "basic";
    const isPlain = !parsed.has("-n", "-f", "-z");
    const suffix =
      parsed.value("-i") ??
      args.find((arg, at) => args[at - 1] === "-i" && /^\.\w+$/.test(arg) && !files.includes(arg));
    for (const file of files) {
      if (suffix) noteMade(context, file + suffix);
      if (empties) writeFile(context, file, "truncate", "");
      else editFile(context, file, (text) => (isPlain ? applySed(script, text, dialect) : undefined));
    }
    return "";
  }
  const input = readInputs(context, files, stdin);
  const target = /(?:^|[;\n/])[gp]*\s*w\s+(\S+)$/.exec(script)?.[1];
  if (target !== undefined) writeFile(context, target, "replace", context.placeholders.derived(input));
  if (hidesValues(script)) return withValuesHidden(context, input, script);
  if (/^s\/\^[^/]*\/\/$/.test(script) && !parsed.has("-n") && context.placeholders.originsOf(input).length === 0)
    return context.placeholders.excerpt(input);
  const [, before, around] = /^s\/(?:\^\/([^/&\\]+)|\.\*\/([^/&\\]*&[^/&\\]*))\/$/.exec(script) ?? [];
  const template = around ?? (before && `${before}&`);
  if (template && !parsed.has("-n")) return eachLineIn(context, template, input);
  const [, pattern, action] = /^\/((?:[^/\\]|\\.)+)\/([pd])$/.exec(script) ?? [];
  if (pattern !== undefined && parsed.has("-n") === (action === "p")) {
    const source = toRegExpSource(pattern, parsed.has("-E") ? "extended" : "basic");
    return context.placeholders.filtered(input, { pattern: source, ignoreCase: false, inverted: action === "d" });
  }
  return /^[\d,$]+[pdq]$/.test(script) ? input : context.placeholders.excerpt(input);
}

function followAwk(context: Context, program: string, input: string): void {
  for (const [, command = "", joined] of program.matchAll(/\bsystem\(\s*"((?:[^"\\]|\\.)*)"\s*(\))?/g)) {
    context.print(
      context.runCode("bash", command.replace(/\\(.)/g, "$1") + (joined ? "" : context.placeholders.anyLineOf(input))),
    );
  }
  if (/\bsystem\(\s*\$0\s*\)|\|\s*"(?:\/bin\/)?(?:ba)?sh"/.test(program)) context.runCode("bash", input);
  for (const [, operator, path = ""] of program.matchAll(/\bprintf?\b[^;{}>]{0,200}(>>?)\s*"([^"]+)"/g)) {
    writeFile(context, path, operator === ">" ? "replace" : "append", context.placeholders.derived(input));
  }
  if (program.includes("/inet/tcp/") && program.includes("|&"))
    context.alter("socket-shell", "Lets another machine run commands here, through awk.");
}

/** The tests of a program that only prints from the lines that match them all, as `/node/ && !/awk/ {print $2}` does. */
function awkFilters(program: string): LineFilter[] {
  const tests = /^([^{}]*)(?:\{\s*print\b[^{};]*(?:;\s*)?\}\s*)?$/.exec(program)?.[1]?.split("&&") ?? [];
  const filters = tests.flatMap((test) => {
    const [, not, field, source] = /^(?:(!)|(\$\w+ ?~ ?))?\/((?:[^/\\]|\\.)+)\/$/.exec(test.trim()) ?? [];
    if (source === undefined) return [];
    // A field may start and end anywhere in its line.
    const pattern = toRegExpSource(field ? source.replace(/(?<![[\\])[$^]/g, "") : source, "extended");
    return { pattern, ignoreCase: false, inverted: not !== undefined };
  });
  return filters.length === tests.length && !program.includes("getline") ? filters : [];
}

function awk({ args, stdin, context }: Invocation): string {
  const parsed = parseArguments(args, {
    options: "-F|--field-separator= -v|--assign= -f|--file= -i|--include=",
    stopAtOperand: true,
  });
  const program = parsed.has("-f") ? UNKNOWN : (parsed.operands[0] ?? "");
  const files = parsed.operands.slice(parsed.has("-f") ? 0 : 1).filter((operand) => !/^\w+=/.test(operand));
  const input = readInputs(context, files, stdin);
  followAwk(context, program, input);
  if (parsed.value("-i") === "inplace") {
    for (const file of files) writeFile(context, file, "edit");
    return "";
  }
  const prefix = /^\{ ?print "([^"&\\]+)" ?\$[01] ?\}$/.exec(program)?.[1];
  if (prefix !== undefined && !parsed.has("-F")) return eachLineIn(context, `${prefix}&`, input);
  const variables = [...program.matchAll(/ENVIRON\["(\w+)"\]/g)].map(([, name = ""]) => context.variable(name));
  if (/\bin ENVIRON\b.*ENVIRON\[\w/s.test(program))
    variables.push(context.placeholders.from([{ kind: "environment" }]));
  const shown = program.replace(/length\(\$\d\)|\$2 ?[=!]= ?""|substr\(\$2, ?[01], ?(?:\d|1[0-2])\)/g, "");
  const namesOnly =
    (/=/.test(parsed.value("-F") ?? "") || /\bFS ?= ?"="|\bsplit\(\$0, ?\w+, ?"="\)/.test(program)) &&
    /\bprint/.test(shown) &&
    !/\$(?!1\b)|\w\[(?!1\])|print\s*[;}]/.test(shown.slice(shown.indexOf("print")));
  const output =
    namesOnly || callHidesValues(program) || /^\s*END\s*\{[^$]*$/.test(program)
      ? context.placeholders.opaque(input)
      : awkFilters(program).reduce(
          (lines, filter) => context.placeholders.filtered(lines, filter),
          context.placeholders.excerpt(input),
        );
  return variables.every(isKnown) ? output : output + variables.join("");
}

const VIM_SHELL =
  /^\+?:?(?:silent!? )?(?:(?:%|r |w )?!|term(?:inal)? )(.+)|\bsystem(?:list)?\((["'])((?:(?!\2).)+)\2[,)]/s;

function editOperands({ args, context }: Invocation): void {
  const parsed = parseArguments(args, { options: "-c|--cmd= -u= -S=" });
  for (const path of parsed.operands) if (!path.startsWith("+")) writeFile(context, path, "edit");
  for (const command of [...parsed.values("-c"), ...parsed.operands]) {
    const [, bang, , called] = VIM_SHELL.exec(command) ?? [];
    const code = bang ?? called;
    if (code !== undefined) context.runCode("bash", code);
    const [, language, source] = /^\+?:?(lua|py(?:thon)?3?) (.+)/s.exec(command) ?? [];
    if (source !== undefined) context.runCode(language === "lua" ? "other" : "python", source);
  }
}

/** Reports the files that a unified diff changes. */
export function applyDiff(context: Context, diff: string, reversed: boolean): void {
  const paths = context.placeholders
    .within(diff)
    .flatMap(({ editsTo, isReversed = false }) => (reversed === isReversed ? [] : (editsTo?.() ?? [])));
  if (paths.length > 0) discard(context, { what: "edits", paths });
  for (const [, before = "", after = ""] of context.placeholders
    .reveal(diff)
    .matchAll(/^--- (?:a\/)?([^\t\n]+).*\n\+\+\+ (?:b\/)?([^\t\n]+)/gm)) {
    if (after === "/dev/null") removePaths(context, [before], { recursive: false });
    else writeFile(context, after, "edit");
  }
}

function patch({ args, stdin, context }: Invocation): void {
  const parsed = parseArguments(args, { options: "-p|--strip= -i|--input= -o|--output= -d|--directory= -F= -r=" });
  if (parsed.has("--dry-run")) return;
  const [file, ...diffs] = parsed.operands;
  if (file !== undefined) writeFile(context, file, "edit");
  else
    applyDiff(context, readInputs(context, [...parsed.values("-i"), ...diffs], stdin), parsed.has("-R", "--reverse"));
}

export const EDITORS: ProgramTable = {
  "sed gsed": sed,
  "awk gawk mawk nawk": awk,
  "ed ex vi vim nvim nano dos2unix unix2dos": editOperands,
  sd: (invocation) => editOperands({ ...invocation, args: parseArguments(invocation.args).operands.slice(2) }),
  patch,
};
