// Finds what a PowerShell command's name stands for, and calls it: a block, function, cmdlet, script or program.
import { LIMITS } from "../../common/limits.ts";
import { parentOf } from "../../common/paths.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { followScript } from "../code.ts";
import { expandHome } from "../locate.ts";
import { findCmdlet } from "./cmdlets/index.ts";
import { evaluate, parse, runStatements } from "./evaluate.ts";
import { type Argument, Call, type Declared, declare } from "./parameters.ts";
import { fullPath, runNative, spellings, windowsPath } from "./paths.ts";
import type { Session } from "./session.ts";
import type { Block, Command, Word } from "./syntax/tree.ts";
import { gather, isA, listOf, type Single, table, textOf, truthOf, type Value } from "./values.ts";

type Input = readonly Single[] | undefined;
const SCRIPT_VARIABLES = ["psscriptroot", "pscommandpath", "myinvocation"];
const DEEPEST_RECURSION = 2;

function argumentsOf(session: Session, { name, value: node, splat, adjacent }: Word): Argument[] {
  const value = node && evaluate(session, node);
  if (!splat) return [{ name, value, adjacent }];
  if (isA(value, "table")) return [...value.entries].map(([key, entry]) => ({ name: key, value: entry }));
  return listOf(value).map((each) => (typeof each === "string" ? argumentFrom(each) : { value: each }));
}

/** Reads one word of a command line, as `pwsh -File` does. */
export function argumentFrom(word: string): Argument {
  const [, name, value] = /^-([a-z][\w-]*)(?::(.*))?$/is.exec(word) ?? [];
  if (name === undefined) return { value: word };
  return { name, value: value?.toLowerCase() === "$false" ? false : value };
}

function wordsOf(args: readonly Argument[]): string[] {
  return args.flatMap(({ name, value }) => {
    if (name !== undefined) return [value === undefined ? `-${name}` : `-${name}:${textOf(value, ",")}`];
    return listOf(value).map((each) => textOf(each));
  });
}

export function runCommand(session: Session, command: Command, input: Input): Value {
  const target = evaluate(session, command.name);
  const { placeholders } = session.context;
  const args = command.words.flatMap((word) => argumentsOf(session, word));
  if (isA(target, "block")) return callBlock(session, target, args, input, command.dotted);
  const written = textOf(target);
  // A name that came from somewhere keeps its placeholder, so that this is reported.
  const names = placeholders.originsOf(written).length > 0 ? [written] : spellings(session.context, written);
  return gather(names, (name) => callByName(session, name, args, input, command.dotted));
}

export function callByName(
  session: Session,
  written: string,
  args: readonly Argument[],
  input: Input,
  dotted = false,
): Value {
  const { context } = session;
  context.analysis.step();
  if (written === "") return null;
  const spelled = session.aliases.get(written.toLowerCase()) ?? written;
  const name = spelled.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, "");
  const defined = session.functions.get(name);
  if (defined) return callBlock(session, defined, args, input, dotted);
  const found = findCmdlet(name, args);
  if (found) {
    const call = new Call(session, declare(found.parameters), args, input);
    context.emit({ kind: "run", program: name, args: wordsOf(args) });
    const isDryRun = truthOf(
      call.value("whatif") ?? (found.parameters.includes("path") && session.get("whatifpreference")),
    );
    if (isDryRun === true) return null;
    const output = found.run(call) ?? null;
    const kept = call.text("outvariable");
    if (kept !== undefined) session.set(kept, output);
    for (const filled of ["errorvariable", "warningvariable", "pipelinevariable"])
      for (const each of call.texts(filled)) session.set(each, UNKNOWN);
    return output;
  }
  const path = expandHome(context, spelled);
  if ((dotted && isKnown(path)) || name.endsWith(".ps1")) return runScript(session, path, args, input, dotted);
  const words = wordsOf(args);
  const stdin = input && context.analysis.produced(`${textOf(input, "\n")}\n`);
  // A cmdlet that is not known here most likely runs the blocks that it is given.
  const blocks = /^[a-z]+-\w+$/.test(name)
    ? args.flatMap(({ value }) => listOf(value).filter((each) => isA(each, "block")))
    : [];
  return [
    ...gather(blocks, (block) => callBlock(session, block, [], input)),
    ...linesOf(runNative(context, [path, ...words], stdin)),
  ];
}

function linesOf(output: string): string[] {
  return output === "" ? [] : output.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** Sets the variables by which a script finds itself. */
export function enterScript(session: Session, name: string): void {
  const path = fullPath(session.context, name);
  session.set("psscriptroot", parentOf(path));
  session.set("pscommandpath", path);
  session.set("myinvocation", table({ mycommand: table({ path, definition: path }) }));
}

/** A script shares its caller's process. When `dotted`, it shares the scope too. */
export function runScript(
  session: Session,
  written: string,
  args: readonly Argument[],
  input: Input,
  dotted: boolean,
): Value {
  const { environment, context } = session;
  const path = windowsPath(context, written);
  if (context.workspace.size(fullPath(context, path)) > LIMITS.scriptBytes) return context.runFile("powershell", path);
  const output = followScript(context, path, (inner, text) => {
    const outer = SCRIPT_VARIABLES.map((name) => [name, session.get(name)] as const);
    environment.context = inner;
    enterScript(session, path);
    const block = parse(session, text);
    const run = (): Value => callBlock(session, block, args, input, true);
    const result = dotted ? run() : session.scoped(run, true);
    for (const [name, value] of outer) session.set(name, value);
    environment.context = context.with({ cwd: session.context.cwd });
    return result;
  });
  session.unread ||= dotted && output === undefined;
  return output ?? UNKNOWN;
}

export function callBlock(
  session: Session,
  block: Block,
  args: readonly Argument[],
  input: Input,
  dotted = false,
): Value {
  if (session.calls.filter((running) => running === block).length >= DEEPEST_RECURSION) return UNKNOWN;
  const declared = block.parameters.map(
    ({ name, isSwitch }): Declared => ({ names: [name], takes: isSwitch ? "nothing" : "position" }),
  );
  const call = new Call(session, declared, args, input);
  const run = (): Value => {
    for (const { name, fallback, isSwitch, isMandatory } of block.parameters) {
      const given = call.value(name);
      if (given !== undefined) session.set(name, given);
      else session.set(name, fallback ? evaluate(session, fallback) : isSwitch ? false : isMandatory ? UNKNOWN : null);
    }
    if (!dotted || args.length > 0)
      session.set(
        "args",
        gather(call.rest, (arg) => (arg.name === undefined ? arg.value : wordsOf([arg]))),
      );
    if (!dotted || input) session.set("input", input ?? []);
    const passesWhatIf = call.rest.some(({ name, value }) => name?.toLowerCase() === "whatif" && value === undefined);
    if (passesWhatIf && /supportsshouldprocess/i.test(block.source)) session.set("whatifpreference", true);
    session.calls.push(block);
    const output = runStatements(session, block.body);
    session.calls.pop();
    // Even after `exit` the caller is followed, since a job or a script ends only itself.
    session.jumped = false;
    return output;
  };
  return dotted ? run() : session.scoped(run);
}
