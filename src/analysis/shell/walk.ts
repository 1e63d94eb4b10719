// The abstract interpreter's walk over statements: lists, pipelines and conditionals.
import {
  type AndOr,
  type Case,
  type CompoundList,
  type If,
  type ParsedScript,
  type Pipeline,
  parse,
  type Statement,
} from "unbash";
import { globMatcher } from "../../common/glob-pattern.ts";
import { isKnown } from "../../common/unknown.ts";
import type { Analysis, SavingMark } from "../analysis.ts";
import { passOverStatus, withSavesInDoubt } from "../copies.ts";
import { followArithmetic } from "./arithmetic.ts";
import { assumeSuccess, forEachValue, not, oneOf, UNCHANGED, unreachable } from "./branches.ts";
import { runSimpleCommand } from "./command.ts";
import { evaluateCondition } from "./conditions.ts";
import { runForLoop, runWhileLoop } from "./loops.ts";
import { withRedirects } from "./redirects.ts";
import { type Shell, STATE, type Status, type Walker } from "./shell.ts";
import { givesUp, isSureToReach } from "./steady.ts";
import { expandPattern, expandText } from "./words.ts";
import { parseAsZsh, withoutClobberMarks } from "./zsh-syntax.ts";

type Node = Statement["command"] | CompoundList;
type UnsureSave = SavingMark & Pick<Analysis, "unchecked">;

export const WALKER: Walker = {
  script: runScript,
  source(shell, typed) {
    const code = typed.includes(">!") ? withoutClobberMarks(typed) : typed;
    const script = parse(code);
    return runScript(shell, (script.errors && parseAsZsh(shell.base, code)) ?? script);
  },
  node: runNode,
};

function runScript(shell: Shell, script: ParsedScript): Status {
  const [error] = script.errors ?? [];
  if (error) shell.base.gap("syntax", `of a shell syntax error: ${error.message}`);
  return runStatements(shell, script.commands);
}

function runStatements(shell: Shell, statements: readonly Statement[]): Status {
  const status = shell.base.analysis.nested(() => {
    let last: Status = "likely";
    for (const { command, background } of statements) {
      if (shell.jump) unreachable(shell, () => runNode(shell, command));
      else if (background) runInBackground(shell, command);
      else {
        if (shell.onSuccess && shell.isOn("errexit")) assumeSuccess(shell);
        last = runNode(shell, command);
      }
      if (shell.base.analysis.unchecked) passOverStatus(shell.base.analysis, shell.isOn("errexit"));
    }
    return last;
  });
  return status ?? "maybe";
}

function runInBackground(shell: Shell, node: Node): void {
  withSavesInDoubt(shell.base.analysis, () => forked(shell, () => shell.isolated(() => runNode(shell, node))));
}

function forked(shell: Shell, run: () => void): void {
  shell.forks++;
  run();
  shell.forks--;
  if (shell.base.analysis.unchecked) passOverStatus(shell.base.analysis, false);
}

function runNode(shell: Shell, node: Node): Status {
  shell.base.analysis.step();
  shell.onSuccess = undefined;
  switch (node.type) {
    case "Command":
      return forEachValue(shell, () => runSimpleCommand(shell, node));
    case "Pipeline":
      return runPipeline(shell, node);
    case "AndOr":
      return runAndOr(shell, node);
    case "CompoundList":
      return runStatements(shell, node.commands);
    case "BraceGroup":
      return runNode(shell, node.body);
    case "Subshell":
    case "Coproc":
      return shell.isolated(() => runNode(shell, node.body)) === "likely" ? "likely" : "maybe";
    case "Redirected":
      return forEachValue(shell, () => withRedirects(shell, node.redirects, () => runNode(shell, node.command)));
    case "If":
      return runIf(shell, node);
    case "Case":
      return forEachValue(shell, () => runCase(shell, node));
    case "For":
    case "Select":
    case "ArithmeticFor":
      return forEachValue(shell, () => runForLoop(shell, node));
    case "While":
      return runWhileLoop(shell, node);
    case "Function":
      shell.variables.set(STATE.function(node.name.value), [String(shell.functions.push(node) - 1)]);
      return "likely";
    case "TestCommand":
      return forEachValue(shell, () => evaluateCondition(shell, node.expression));
    case "ArithmeticCommand":
      followArithmetic(shell, node.expression);
      return "maybe";
  }
}

function runPipeline(shell: Shell, { commands, prefixes }: Pipeline): Status {
  const last = commands.at(-1);
  if (last === undefined) return "likely";
  if (commands.length === 1) {
    const status = runNode(shell, last);
    if (!prefixes.some(({ type }) => type === "Negation")) return status;
    shell.onSuccess = undefined;
    return not(status);
  }
  forked(shell, () => {
    const started = shell.base.analysis.steps;
    let data: string | undefined;
    for (const command of commands.slice(0, -1)) data = shell.capture(() => runNode(shell, command), data);
    shell.isolated(() => {
      shell.descriptors = new Map(shell.descriptors).set(0, { input: data });
      if (last.type === "Command") shell.pipedSince = started;
      runNode(shell, last);
      shell.pipedSince = undefined;
    });
  });
  return "likely";
}

/** An ordinary program is taken to succeed, so `mkdir x && cd x` leaves the shell in x. What follows `||` may run. */
function runAndOr(shell: Shell, { commands, operators }: AndOr): Status {
  const { variables } = shell;
  const { analysis } = shell.base;
  const savedAtStart = analysis.saved;
  let status: Status = "yes";
  let beforeUnsureSave: UnsureSave | undefined;
  let doubtedAt: number | undefined;
  const settleDoubt = (): void => {
    if (doubtedAt === undefined) return;
    shell.doubt--;
    variables.merge([variables.rewind(doubtedAt), UNCHANGED]);
    doubtedAt = undefined;
  };
  for (const [index, command] of commands.entries()) {
    const run = (): Status => runNode(shell, command);
    if (operators[index - 1] === "||") {
      settleDoubt();
      if (analysis.unchecked) passOverStatus(analysis, givesUp(command));
      if (beforeUnsureSave && !givesUp(command)) analysis.doubtSince(beforeUnsureSave);
      beforeUnsureSave = undefined;
      const mark = analysis.markSaved();
      // This side runs because something failed, so nothing that the list has saved can be counted on.
      analysis.saved = savedAtStart;
      status = runFallback(shell, status, run);
      analysis.doubtSince(mark);
    } else if (status === "no" || shell.jump) {
      unreachable(shell, run);
    } else {
      if (status === "maybe" && doubtedAt === undefined) {
        doubtedAt = variables.mark();
        shell.doubt++;
      }
      assumeSuccess(shell);
      const { saved, takenBack, unchecked } = analysis;
      const next = run();
      if (analysis.saved !== saved && !beforeUnsureSave && !isSureToReach(commands, index))
        beforeUnsureSave = { saved, takenBack, unchecked };
      const certain: boolean = status === "yes";
      status = certain ? next : next === "likely" || next === "yes" ? status : "maybe";
      if (shell.jump && !certain) [shell.jump, status] = [undefined, "maybe"];
    }
  }
  settleDoubt();
  if (beforeUnsureSave) countOnlyOnSuccess(shell, beforeUnsureSave);
  return status;
}

/** What a list saved after a command that can fail counts only for code that waits on the list's success. */
function countOnlyOnSuccess(shell: Shell, before: UnsureSave): void {
  const { analysis } = shell.base;
  const [{ saved }, { onSuccess }] = [analysis, shell];
  analysis.doubtSince(before);
  analysis.unchecked = before.unchecked;
  // `set -e` does not stop a script whose list fails half way.
  if (shell.isOn("errexit")) return;
  shell.onSuccess = () => {
    onSuccess?.();
    analysis.saved = saved;
  };
}

function runFallback(shell: Shell, before: Status, run: () => Status): Status {
  if (before === "no" && !shell.jump) return run();
  if (before === "yes" || shell.jump) {
    unreachable(shell, run);
    return before;
  }
  const { onSuccess } = shell;
  oneOf(shell, [() => onSuccess?.(), run]);
  return before;
}

function runIf(shell: Shell, node: If): Status {
  const branches: (() => void)[] = [];
  let decided = false;
  for (const arm of [node, ...node.elif]) {
    const runBody = (): Status => runNode(shell, arm.then);
    if (decided) {
      unreachable(shell, () => runNode(shell, arm.clause) && runBody());
      continue;
    }
    const status = runNode(shell, arm.clause);
    const { onSuccess } = shell;
    decided = status === "yes";
    if (status === "no") unreachable(shell, runBody);
    else {
      branches.push(() => {
        onSuccess?.();
        runBody();
      });
    }
  }
  const runElse = (): void => void (node.else && runNode(shell, node.else));
  if (decided) unreachable(shell, runElse);
  oneOf(shell, decided ? branches : [...branches, runElse]);
  return "likely";
}

function runCase(shell: Shell, { word, items }: Case): Status {
  const subject = expandText(shell, word);
  const branches: (() => void)[] = [];
  let decided = false;
  let fallsThrough = false;
  for (const item of items) {
    const runBody = (): Status => runNode(shell, item.body);
    const patterns = item.pattern.map((pattern) => expandPattern(shell, pattern));
    const certain = isKnown(subject) && patterns.every(isKnown);
    const matches = patterns.some((pattern) => pattern === "*" || (certain && globMatcher(pattern)(subject)));
    const runs: boolean = fallsThrough || (!decided && (matches || !certain));
    if (runs) branches.push(runBody);
    else unreachable(shell, runBody);
    fallsThrough = runs && item.terminator === ";&";
    decided ||= matches && item.terminator !== ";;&";
  }
  oneOf(shell, decided ? branches : [...branches, () => {}]);
  return "likely";
}
