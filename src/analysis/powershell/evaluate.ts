// Follows a PowerShell syntax tree. Commands are in commands.ts, and members in members.ts.

import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { noteUnknownCode, revealCode } from "../code.ts";
import { withSavesInDoubt } from "../copies.ts";
import { writeFile } from "../files.ts";
import { expandHome } from "../locate.ts";
import { runCommand } from "./commands.ts";
import { access, assignMember } from "./members.ts";
import { cast, operate, operateOnOne } from "./operators.ts";
import { spellings, windowsPath } from "./paths.ts";
import type { Session } from "./session.ts";
import { parseScript } from "./syntax/statements.ts";
import type { Block, Branch, Node, Stage } from "./syntax/tree.ts";
import {
  append,
  either,
  gather,
  instance,
  isA,
  isList,
  item,
  listOf,
  type Single,
  textOf,
  truthOf,
  unwrapped,
  type Value,
} from "./values.ts";

/** Only decides how finely a loop is followed: a listing that is not spelled out still stands for all its files. */
const MAY_CHANGE_FILES =
  /remove-|move|rename|delete|copy|(?:set|clear|add)-content|out-file|writeall|\b(?:rm|rmdir|del|erase|ri|rd|mv|mi|ren|cp)\b/i;

export function parse(session: Session, code: string): Block {
  const { block, error } = parseScript(code);
  if (error !== undefined) session.context.gap("syntax", `it is not valid PowerShell: ${error}`);
  return block;
}

/** Parses text that is about to run, after reporting any of it that came from a file, the network or a decoder. */
export function parseData(session: Session, data: string): Block {
  const { context } = session;
  const code = context.analysis.produced(revealCode(context, data));
  noteUnknownCode(context, code);
  session.unread ||= !isKnown(code);
  return parse(session, code);
}

export function runStatements(session: Session, body: readonly Node[]): Single[] {
  const output: Single[] = [];
  session.context.analysis.nested(() => {
    for (const node of body) {
      if (session.jumped) break;
      session.context.analysis.step();
      const value = evaluate(session, node);
      if (node.is !== "assign") append(output, value);
    }
  });
  return output;
}

/** The value of a node whose output is kept. Of an `if` that cannot be settled, that is either branch's. */
function storedValue(session: Session, node: Node): Value {
  const value = evaluate(session, node);
  if (!isList(value)) return value;
  if (node.is === "if") return value.length > 1 ? either(session.context, value) : unwrapped(value);
  return node.is === "command" || node.is === "pipeline" ? unwrapped(value) : value;
}

export function evaluate(session: Session, node: Node): Value {
  const { context } = session;
  switch (node.is) {
    case "constant":
      return node.value;
    case "text":
      return node.parts.map((part) => context.analysis.produced(textOf(evaluate(session, part)))).join("");
    case "variable":
      return session.get(node.name);
    case "list":
      return gather(node.items, (each) => evaluate(session, each));
    case "group": {
      const [only] = node.body;
      if (only && node.body.length === 1 && !node.array) return storedValue(session, only);
      const output = runStatements(session, node.body);
      return node.array ? output : unwrapped(output);
    }
    case "table": {
      const entries = node.entries.map(
        ([key, value]) => [textOf(evaluate(session, key)).toLowerCase(), storedValue(session, value)] as const,
      );
      return { is: "table", entries: new Map(entries) };
    }
    case "block":
      return node;
    case "type":
      return instance(node.name);
    case "cast":
      if (node.type === "ref") assign(session, node.operand, UNKNOWN);
      return cast(context, node.type, evaluate(session, node.operand));
    case "unary":
      return operateOnOne(context, node.operator, evaluate(session, node.operand));
    case "operation":
      return node.rest.reduce(
        (left, [operator, right]) => operate(context, operator, left, evaluate(session, right)),
        evaluate(session, node.first),
      );
    case "access":
      return access(session, node.target, node.steps);
    case "assign": {
      const given = storedValue(session, node.value);
      const value =
        node.operator === "" ? given : operate(context, node.operator, evaluate(session, node.target), given);
      assign(session, node.target, value);
      return value;
    }
    case "command":
      return runCommand(session, node, undefined);
    case "pipeline":
      return runPipeline(session, node.stages);
    case "if":
      return runIf(session, node.branches);
    case "foreach":
      return runForEach(session, node.variable, listOf(evaluate(session, node.items)), node.body);
    case "process":
      return runForEach(
        session,
        session.calls.at(-1)?.parameters.find(({ isPiped }) => isPiped)?.name ?? "_",
        pipedOrOnce(session),
        node.block,
      );
    case "loop":
      return runLoop(session, node.body);
    case "perhaps":
      return session.oneOf([() => runStatements(session, node.body), () => null]);
    case "try": {
      const output = runStatements(session, node.body);
      session.jumped = false;
      return append(output, runStatements(session, node.after));
    }
    case "function":
      session.functions.set(node.name, node.block);
      return null;
    case "jump": {
      const value = node.value ? evaluate(session, node.value) : null;
      // A trap or a preference can let a script go on after `throw`.
      if (node.keyword !== "throw") session.jumped = true;
      return node.keyword === "exit" ? null : value;
    }
  }
}

function pipedOrOnce(session: Session): readonly Single[] {
  const piped = listOf(session.get("input"));
  const parameter = session.calls.at(-1)?.parameters.find(({ isPiped }) => isPiped);
  const values = piped.length > 0 ? piped : listOf(parameter && session.get(parameter.name));
  return values.length > 0 ? values : [UNKNOWN];
}

function assign(session: Session, target: Node, value: Value): void {
  if (target.is === "variable") session.set(target.name, value);
  else if (target.is === "cast") assign(session, target.operand, cast(session.context, target.type, value));
  else if (target.is === "access") assignMember(session, target.target, target.steps, value);
  else if (target.is === "list") {
    const values = listOf(value);
    for (const [index, each] of target.items.entries())
      assign(session, each, values[index] ?? session.context.placeholders.derived(textOf(value)));
  }
}

function runPipeline(session: Session, stages: readonly Stage[]): Value {
  let flowing: readonly Single[] | undefined;
  for (const { node, redirects } of stages) {
    flowing = listOf(node.is === "command" ? runCommand(session, node, flowing) : evaluate(session, node));
    for (const { target, takesOutput, append: appends } of redirects) {
      const { context } = session;
      const path = windowsPath(context, expandHome(context, textOf(evaluate(session, target))));
      const data = takesOutput ? context.analysis.produced(`${textOf(flowing, "\n")}\n`) : UNKNOWN;
      writeFile(
        context,
        path,
        appends ? "append" : takesOutput && node.is === "variable" && flowing.length === 0 ? "truncate" : "replace",
        data,
      );
      if (takesOutput) flowing = [];
    }
  }
  return flowing ?? null;
}

function runIf(session: Session, branches: readonly Branch[]): Value {
  const open: (() => Value)[] = [];
  for (const { test, body } of branches) {
    const truth = test ? truthOf(evaluate(session, test)) : true;
    const isSettled = truth !== undefined && !(test && session.looping);
    if (isSettled && !truth) continue;
    const run = (): Value => whileSet(session, test, () => runStatements(session, body));
    if (isSettled) return open.length === 0 ? run() : session.oneOf([...open, run]);
    open.push(run);
  }
  return open.length === 0 ? null : session.oneOf([...open, () => null]);
}

/** Under `if ($env:NAME)`, a variable that the hook cannot see is at least not empty. */
function whileSet(session: Session, test: Node | undefined, run: () => Value): Value {
  const tested = test?.is === "group" ? test.body[0] : undefined;
  if (tested?.is !== "variable") return run();
  const { placeholders } = session.context;
  const before = session.get(tested.name);
  if (typeof before !== "string" || !placeholders.within(before).some(({ unseen }) => unseen)) return run();
  const present = placeholders.derived(before);
  session.set(tested.name, present);
  const output = run();
  if (session.get(tested.name) === present) session.set(tested.name, before);
  return output;
}

function runLoop(session: Session, body: readonly Node[]): Value {
  const { looping } = session;
  session.looping = true;
  const { cwd } = session.context;
  const turn = (): Single[] => session.oneOf([() => runStatements(session, body), () => null]);
  const output = turn();
  // A second turn sees what the first assigned. Inner loops get theirs from the outermost.
  if (!looping && session.context.cwd === cwd) turn();
  session.looping = looping;
  return output;
}

/** The separate values that one stands for, when it is a listing or the lines of a file. */
export function spelledOut(session: Session, value: Single): readonly Single[] {
  if (isA(value, "item")) return spellings(session.context, value.path).map(item);
  return typeof value === "string" ? spellings(session.context, value) : [value];
}

export function runForEach(session: Session, variable: string, values: readonly Single[], block: Block): Single[] {
  const each = MAY_CHANGE_FILES.test(block.source) ? gather(values, (value) => spelledOut(session, value)) : values;
  const output: Single[] = [];
  const outer = session.get("_");
  for (const value of each) {
    session.set(variable, value);
    // An unknown value may stand for any number of them.
    const run = isKnown(textOf(value)) ? runStatements : runLoop;
    // The values may have been through a filter that could not be worked out, so no file is surely moved or copied.
    append(
      output,
      withSavesInDoubt(session.context.analysis, () => run(session, block.body)),
    );
    session.jumped = false;
  }
  if (variable === "_") session.set("_", outer);
  return output;
}
