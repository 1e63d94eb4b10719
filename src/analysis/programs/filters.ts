// Programs that read files or standard input and print what they make of them.
import { isKnown } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { readFile, readInputs, WHOLE_TREE, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { type Arguments, parseArguments } from "./arguments.ts";
import { isHint } from "./hidden-values.ts";
import type { Program, ProgramTable } from "./program.ts";

type Transform = (input: string, context: Context, parsed: Arguments) => string;

/** All of the input, or some of its lines. */
const lines: Transform = (input) => input;
/** The input in another form that still shows it. */
const reshaped: Transform = (input, { placeholders }) => placeholders.derived(input);
/** A part picked out of the input, such as one field. */
const excerpt = (input: string, { placeholders }: Context): string => placeholders.excerpt(input);
export const decoded = (input: string, { placeholders }: Context): string =>
  placeholders.from([{ kind: "decoded" }, ...placeholders.originsOf(input)]);
/** Literal text that is scrambled on its way is being decoded. */
const scrambled: Transform = (input, context, parsed) =>
  isKnown(input) ? decoded(input, context) : reshaped(input, context, parsed);
const coder =
  (...decodeFlags: string[]): Transform =>
  (input, context, parsed) =>
    parsed.has(...decodeFlags) ? decoded(input, context) : reshaped(input, context, parsed);

interface Filter {
  readonly options?: string;
  /** How many operands come before the files. */
  readonly skip?: number;
  /** Options that name an input file, and an output file. */
  readonly input?: string;
  readonly output?: string;
  /** The second operand is an output file. */
  readonly outputOperand?: boolean;
}

function filter(transform: Transform, { options, skip = 0, input, output, outputOperand }: Filter = {}): Program {
  return ({ args, stdin, context }) => {
    const parsed = parseArguments(args, { options });
    const operands = parsed.operands.slice(skip);
    const target = output ? parsed.value(output) : outputOperand ? operands.splice(1)[0] : undefined;
    // An operand that names no file may be the value of an option that is not listed, and then the pipe is read.
    const isFile = (operand: string): boolean =>
      operand === "-" || context.disk.kind(absolutePath(context, operand)) !== undefined;
    if (stdin !== undefined && operands.length > 0 && !operands.some(isFile)) operands.push("-");
    const result = transform(
      readInputs(context, input ? [...parsed.values(input), ...operands] : operands, stdin),
      context,
      parsed,
    );
    if (target === undefined || target === "-") return result;
    writeFile(context, target, "replace", result);
    return "";
  };
}

const isShort = (length = ""): boolean => /^\d+$/.test(length) && isHint(0, Number(length));

const end: Transform = (input, context, parsed) =>
  !isKnown(input) && isShort(parsed.value("-c")) ? context.placeholders.opaque(input) : input;

/** Fills in the variables that the text names. */
const substituted: Transform = (input, context) =>
  context.placeholders.derived(
    input,
    ...[...context.placeholders.reveal(input).matchAll(/\$\{?(\w+)/g)].map(([, name = ""]) => context.variable(name)),
  );

const cut: Transform = (input, context, parsed) =>
  (/^[=:]$/.test(parsed.value("-d") ?? "") && parsed.value("-f") === "1") ||
  isShort(/^1?-(\d+)$/.exec(parsed.values("-c", "-b").join())?.[1])
    ? context.placeholders.opaque(input)
    : excerpt(input, context);

const translate: Transform = (input, context, parsed) =>
  parsed.operands.every((set) => /^(?:\\[nrt0]+|[\s,"']|\[:space:\])*$/.test(set))
    ? input
    : scrambled(input, context, parsed);

const query: Transform = (input, context, { operands: [program = "."] }) => {
  if (/(?:^|\|)\s*(?:keys(?:_unsorted)?(?:\[\])?|length|type|has\(.*\)|empty)\s*$/.test(program))
    return context.placeholders.opaque(input);
  const fromEnvironment = /\$ENV\b|(?:^|[\s(|])env\b(?!\s*:)/.test(program) && !/env\.\w/i.test(program);
  if (fromEnvironment) return context.placeholders.from([{ kind: "environment" }]);
  return program === "." ? context.placeholders.derived(input) : excerpt(input, context);
};

const jq: Program = ({ args, stdin, context, name }) => {
  const options = "--arg== --argjson== --slurpfile== --rawfile== --indent= -n|--null-input -i|--inplace -o= -p=";
  const parsed = parseArguments(name === "yq" && /^e(?:val)?(?:-all)?$/.test(args[0] ?? "") ? args.slice(1) : args, {
    options,
  });
  const files = parsed.operands.slice(1);
  const included = parsed
    .values("--slurpfile", "--rawfile")
    .flatMap((path, at) => (at % 2 === 1 ? readFile(context, path) : []));
  const input = parsed.has("-n") ? "" : readInputs(context, files, stdin);
  const result =
    query(input, context, parsed) + context.placeholders.derived(...included, ...parsed.values("--arg", "--argjson"));
  if (!parsed.has("-i")) return result;
  for (const file of files) writeFile(context, file, "edit");
  return "";
};

const diff: Program = ({ args, stdin, context }) => {
  const parsed = parseArguments(args, { options: "-q|--brief -r|--recursive -U= -C= -I= -x|--exclude= --label=" });
  if (parsed.has("-q")) return;
  const tree = parsed.has("-r") ? { ...WHOLE_TREE, exclude: parsed.values("-x") } : undefined;
  const inputs = parsed.operands.map((path) => (path === "-" ? stdin : readFile(context, path, tree)));
  // Two trees are compared for their code. A secret inside shows only if it differs.
  return tree ? context.placeholders.opaque(inputs.join("")) : context.placeholders.derived(...inputs);
};

const openssl: Program = ({ args: [command = "", ...args], stdin, context }) => {
  if (command === "s_client")
    return context.run(
      ["nc", parseArguments(args, { options: "-connect=", singleDash: true }).value("-connect") ?? ""],
      stdin,
    );
  const parsed = parseArguments(args, { options: "-in= -out= -keyout= -d|-decrypt", singleDash: true });
  const input = readInputs(context, parsed.values("-in"), stdin);
  const shows =
    command === "base64" ||
    (/^(?:enc|rsa|ec|pkey|pkcs8|pkcs12)$/.test(command) && !parsed.has("-pubout", "-noout", "-check"));
  const result = parsed.has("-d")
    ? decoded(input, context)
    : shows
      ? context.placeholders.derived(input)
      : context.placeholders.opaque(input);
  for (const path of parsed.values("-out", "-keyout")) writeFile(context, path, "replace", result);
  return parsed.has("-out") ? "" : result;
};

const encrypted: Transform = (input, context, parsed) =>
  parsed.has("-d") ? decoded(input, context) : context.placeholders.opaque(input);

/** What a compiler makes has the history of its sources. */
const converter: Program = ({ args, stdin, context }) => {
  const parsed = parseArguments(args, { options: "-o|--output= -I= -L= -l= -x= -D= -f=? -W=? -m=? -s=? -t=?" });
  const output = parsed.value("-o");
  if (output !== undefined && output !== "-")
    writeFile(context, output, "replace", context.placeholders.opaque(readInputs(context, parsed.operands, stdin)));
};

/** How many pieces there will be is not known, so the first round of names stands for all. */
const split: Program = ({ args, stdin, context }) => {
  const parsed = parseArguments(args, {
    options: "-b|--bytes= -l|--lines= -n|--number= -C= -a|--suffix-length= -d|--numeric-suffixes --additional-suffix=",
  });
  const [input = "-", prefix = "x"] = parsed.operands;
  const piece = context.placeholders.derived(readInputs(context, [input], stdin));
  const letters = parsed.has("-d") ? "0123456789" : "abcdefghijklmnopqrstuvwxyz";
  const length = Math.min(Number(parsed.value("-a")) || 2, 10);
  for (const last of letters) {
    const name = prefix + last.padStart(length, letters[0]) + (parsed.value("--additional-suffix") ?? "");
    writeFile(context, name, "append", piece);
  }
  return "";
};

const tee: Program = ({ args, stdin = "", context }) => {
  const parsed = parseArguments(args, { options: "-a|--append" });
  for (const path of parsed.operands) writeFile(context, path, parsed.has("-a") ? "append" : "replace", stdin);
  return stdin;
};

export const FILTERS: ProgramTable = {
  "cat gcat tac less more most bat batcat pv": filter(lines, { options: "-l|--language= --style= -r|--line-range=" }),
  "head ghead tail gtail": filter(end, { options: "-n|--lines= -c|--bytes= --pid=" }),
  "sort shuf": filter(lines, { options: "-k= -t= -S= -T= -o|--output=", output: "-o" }),
  uniq: filter(lines, { options: "-f= -s= -w=", outputOperand: true }),
  "comm pr col json.tool json_pp xmllint uuencode": filter(reshaped),
  "fold fmt": filter(reshaped, { options: "-w|--width=" }),
  "expand unexpand": filter(reshaped, { options: "-t|--tabs=" }),
  "hexdump hd strings": filter(reshaped, { options: "-n= -e= -s= -t=" }),
  od: filter(reshaped, { options: "-A= -t= -N= -j=" }),
  nl: filter(reshaped, { options: "-b= -n= -s= -v= -w= -i=" }),
  column: filter(reshaped, { options: "-s|--separator= -o= -c= -N=" }),
  paste: filter(reshaped, { options: "-d|--delimiters=" }),
  join: filter(reshaped, { options: "-t= -1= -2= -j= -a= -v= -o= -e=" }),
  "split gsplit": split,
  iconv: filter(reshaped, { options: "-f= -t= -o|--output=", output: "-o" }),
  envsubst: filter(substituted, { skip: 1 }),
  cut: filter(cut, { options: "-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes=" }),
  tr: filter(translate, { skip: 2 }),
  rev: filter(scrambled),
  "base64 base32 basenc": filter(coder("-d", "-D"), {
    options: "-d|--decode -w|--wrap= -b= -i|--input= -o|--output=",
    input: "-i",
    output: "-o",
  }),
  xxd: filter(coder("-r"), { options: "-c= -g= -l= -s= -ps", outputOperand: true }),
  uudecode: filter(decoded),
  "gpg gpg2 age sops": filter(encrypted, {
    options: "-d|--decrypt -o|--output= -r|--recipient= -i|--identity= -u= --passphrase= --passphrase-file=",
    output: "-o",
  }),
  "jq gojq jaq yq": jq,
  "diff sdiff colordiff": diff,
  openssl,
  tee,
  "cc gcc g++ c++ clang clang++ rustc pandoc": converter,
  sponge: (invocation) => void tee(invocation),
};
