// The format of a catalogue entry, and the program that reads one. An entry is plain data until its program runs.
import { nameSome } from "../../../common/display.ts";
import type { Subject } from "../../../model/effect.ts";
import { type Arguments, parseArguments, type Syntax } from "../arguments.ts";
import type { Invocation, Program, ProgramTable } from "../program.ts";
import { matchWords, wordMatches } from "./patterns.ts";
import { notePlainLoss } from "./plain-words.ts";
import { followRemoteCommand } from "./remote-commands.ts";

/** A run of a program, once its subcommand is known. */
export interface Call extends Invocation {
  readonly options: Arguments;
  /** The words that make up the subcommand, as they were typed. */
  readonly command: readonly string[];
  /** The operands after the subcommand. */
  readonly operands: readonly string[];
}

export type Handler = (call: Call) => ReturnType<Program>;

/**
 * Tests apart by spaces, of which one must hold. `+` joins tests that must all hold, and `!` turns one round. A test is
 * `--flag`, `--option=pattern`, or a pattern for any operand: `"--volumes -a+!--filter --dry-run=client|server all"`.
 */
export type Condition = string | ((call: Call) => boolean);

export interface Row {
  /** Options of this subcommand alone. They win over the program's. */
  readonly options?: string;
  /** Options end at this operand after the subcommand, counting from 1. */
  readonly stopAtOperand?: number;
  readonly when?: Condition;
  readonly unless?: Condition;
  /**
   * The consequence, as a sentence. `{}` names the operands, `{1}` the first, `{--name}` an option's value and
   * `{command}` the subcommand. One that is absent is left out, or gives way to the text after a bar: `{|everything}`.
   */
  readonly does?: string;
  readonly subject?: Subject;
  readonly instead?: string;
  /** The output is this credential: "the GitHub token". */
  readonly prints?: string;
  readonly run?: Handler;
}

/** A sentence stands for `{ does }` and a function for `{ run }`. */
export type Rows = string | Handler | Row | readonly Row[];

export interface Cli extends Pick<Syntax, "options" | "singleDash" | "abbreviations"> {
  /** Apart by spaces, in lower case. */
  readonly names: string;
  /**
   * Those of its names that its makers publish, by registry. `npx` and the like run these unasked. Any other name may
   * be a stranger's package.
   */
  readonly packages?: Readonly<Partial<Record<"npm" | "pypi" | "gem", string>>>;
  /** What its rows alter, unless they say otherwise. */
  readonly subject: Subject;
  readonly instead?: string;
  /** The domain that the credentials it prints belong to. */
  readonly issuer?: string;
  readonly dryRun?: Condition;
  /**
   * Rows by the words that start the operands; the first that applies is used, and `""` fits any run. In a word, `a|b`
   * gives aliases, `*` is any text and `rem[ove]` may be cut short. A last `?` makes it optional, and `**` is any words.
   */
  readonly commands: Readonly<Record<string, Rows>>;
  /** Whole commands that must be stopped, and that must pass. The tests run them. */
  readonly stops: readonly string[];
  readonly passes: readonly string[];
}

/** A row that has no effect, and keeps the rows after it from applying. */
export const HARMLESS: Row = {};

/** How many operands at the start may turn out to be the values of options that an entry does not list. */
const DOUBTFUL_OPERANDS = 6;

const HOLDS_DATA: readonly Subject[] = ["database", "infrastructure", "container", "storage"];

export function defineClis(clis: readonly Cli[]): ProgramTable {
  return Object.fromEntries(clis.map((cli): [string, Program] => [cli.names, (invocation) => runCli(cli, invocation)]));
}

function runCli(cli: Cli, invocation: Invocation): ReturnType<Program> {
  const found = findRow(cli, invocation) ?? findRowPastUnlistedOptions(cli, invocation);
  if (!found) {
    noteUnlistedCommand(cli, invocation);
    // With no input there is nothing to add to the output of another entry of the same name.
    return invocation.stdin === undefined ? undefined : invocation.context.placeholders.opaque(invocation.stdin);
  }
  const { row, call } = found;
  if (asksForHelp(call, `${cli.options} ${row.options}`) || (cli.dryRun && holds(cli.dryRun, call))) return;
  const { context } = call;
  if (row.does) context.alter(row.subject ?? cli.subject, fill(row.does, call), row.instead ?? cli.instead);
  const output = row.run?.(call);
  if (!row.prints) return output;
  return context.placeholders.from([{ kind: "credential", name: fill(row.prints, call), issuer: cli.issuer }]);
}

/** No entry lists every subcommand, and programs gain new ones. One that has no row is taken at its word. */
function noteUnlistedCommand(cli: Cli, invocation: Invocation): void {
  if (!HOLDS_DATA.includes(cli.subject)) return;
  const call = callOf(invocation, parseArguments(invocation.args, cli), 0);
  const hasRow = Object.keys(cli.commands).some((pattern) => matchWords(pattern, call.operands));
  if (hasRow || (cli.dryRun && holds(cli.dryRun, call))) return;
  if (cli.subject === "infrastructure" || cli.subject === "container") followRemoteCommand(call);
  notePlainLoss(
    call.context,
    call.name,
    call.operands,
    call.args,
    cli.subject === "infrastructure" ? "platform" : "unknown",
  );
}

function findRow(cli: Cli, invocation: Invocation): { row: Row; call: Call } | undefined {
  const parsed = parseArguments(invocation.args, cli);
  if (parsed.operands[0] === "help") return { row: HARMLESS, call: callOf(invocation, parsed, 1) };
  for (const [pattern, rows] of Object.entries(cli.commands)) {
    const length = matchWords(pattern, parsed.operands);
    if (length === undefined) continue;
    for (const row of listOf(rows)) {
      const stopAtOperand = row.stopAtOperand && length + row.stopAtOperand;
      const own = { ...cli, options: `${cli.options ?? ""} ${row.options ?? ""}`, stopAtOperand };
      const call = callOf(
        invocation,
        row.options || stopAtOperand ? parseArguments(invocation.args, own) : parsed,
        length,
      );
      if ((!row.when || holds(row.when, call)) && !(row.unless && holds(row.unless, call))) return { row, call };
    }
  }
}

/** An option that the entry does not list may take a value, which must not hide the subcommand after it. */
function findRowPastUnlistedOptions(cli: Cli, invocation: Invocation): ReturnType<typeof findRow> {
  let { args } = invocation;
  for (let index = 0, tries = 0; tries < DOUBTFUL_OPERANDS; tries++) {
    const { operands } = parseArguments(args, { ...cli, stopAtOperand: index + 1 });
    if (operands.length <= index + 1) return;
    const at = args.length - operands.length + index;
    const before = args[at - 1] ?? "";
    if (/^--?\w[^=]*$/.test(before) && !isListed(before, cli.options)) {
      args = args.toSpliced(at - 1, 2);
      const found = findRow(cli, { ...invocation, args });
      // The word taken out may have been an operand after all, so a row that the whole command rules out stays out.
      const whole = found && { ...found.call, options: parseArguments(invocation.args, cli) };
      if (found && whole && !asksForHelp(whole, cli.options) && !(cli.dryRun && holds(cli.dryRun, whole))) {
        return found.row.unless && holds(found.row.unless, whole) ? undefined : found;
      }
    } else index++;
  }
}

function callOf(invocation: Invocation, options: Arguments, length: number): Call {
  return {
    ...invocation,
    options,
    command: options.operands.slice(0, length),
    operands: options.operands.slice(length),
  };
}

function listOf(rows: Rows): readonly Row[] {
  if (typeof rows === "string") return [{ does: rows }];
  return typeof rows === "function" ? [{ run: rows }] : [rows].flat();
}

function isListed(option: string, options = ""): boolean {
  return options.split(/[\s|=?]+/).includes(option);
}

function asksForHelp({ options, args }: Call, listed: string | undefined): boolean {
  return ["--help", "-help", "-h"].some((flag) => args.includes(flag) && options.has(flag) && !isListed(flag, listed));
}

function holds(condition: Condition, call: Call): boolean {
  if (typeof condition === "function") return condition(call);
  return condition.split(" ").some((tests) => tests.split("+").every((test) => passes(test, call)));
}

function passes(test: string, call: Call): boolean {
  if (test.startsWith("!")) return !passes(test.slice(1), call);
  if (!test.startsWith("-")) return call.operands.some((operand) => wordMatches(test, operand));
  const cut = test.indexOf("=");
  if (cut < 0) return call.options.has(test);
  return call.options.values(test.slice(0, cut)).some((value) => wordMatches(test.slice(cut + 1), value));
}

function fill(sentence: string, { operands, options, command, name }: Call): string {
  return sentence.replace(/( ?)\{([^{}|]*)\|?([^{}]*)\}/g, (_, space: string, field: string, fallback: string) => {
    let text = operands[Number(field) - 1];
    if (field === "") text = nameSome(operands, "item");
    else if (field === "command") text = [name, ...command].join(" ");
    else if (field.startsWith("-")) text = nameSome(options.values(field), "item");
    return text || fallback ? space + (text || fallback) : "";
  });
}
