// Tasks in a TOML table, as poe, PDM, Hatch, pixi and Pipenv keep them. Their keys differ, but never clash.
import { quote } from "shell-quote";
import { childOf, parentOf } from "../../../common/paths.ts";
import type { Context } from "../../context.ts";
import type { Call, Row } from "../catalogue/define.ts";
import { notePlainLoss } from "../catalogue/plain-words.ts";
import {
  type Fields,
  fieldsAt,
  findAbove,
  followTask,
  inFolder,
  isBeingFollowed,
  readToml,
  runLine,
  stringsOf,
} from "./manifests.ts";
import { whereRun } from "./rows.ts";

interface Runner {
  /** For each manifest's name, the dotted paths of its tables of tasks, apart by spaces. */
  readonly tables: Readonly<Record<string, string>>;
  /** A command may go on over several lines. Only a `shell` task is a script. */
  readonly wrapsLines?: boolean;
  /** `pre_NAME` and `post_NAME` run around a task. */
  readonly hasHooks?: boolean;
}

/** Shell text. A step of a list takes it only where it says `{args}`. */
interface Passed {
  readonly text: string;
  readonly isAppended: boolean;
}

const NOTHING: Passed = { text: "", isAppended: false };
const ARGS_FIELD = /\{args(?::([^{}]*))?\}/g;
const REFERENCE = /^([\w:.-]+)((?: [^;&|\n]*)?)$/;

function withArguments(line: string, { text, isAppended }: Passed): string {
  const filled = line.replace(ARGS_FIELD, (_, fallback = "") => text || fallback);
  return filled === line && isAppended && text !== "" ? `${line.trimEnd()} ${text}` : filled;
}

function followCalledTask(call: Call, runner: Runner, manifest: string, tasks: Fields): string {
  const {
    operands: [called = "", ...args],
    stdin,
  } = call;
  const isTask = (name: string): boolean =>
    Object.hasOwn(tasks, name) && !isBeingFollowed(call.context, manifest, name);

  const runCommand = (context: Context, written: string, passed: Passed): string => {
    const unwrapped = runner.wrapsLines ? written.replace(/(?:^|\s)#.*|\n/g, " ") : written;
    // Hatch marks a command that may fail with a dash.
    const line = withArguments(unwrapped.trim().replace(/^- /, ""), passed);
    const [, name = "", text = ""] = REFERENCE.exec(line) ?? [];
    return isTask(name) ? follow(context, name, { text, isAppended: true }) : runLine(context, line, [], stdin);
  };

  const runStep = (outer: Context, name: string, step: unknown, passed: Passed): string => {
    if (typeof step === "string") return runCommand(outer, step, passed);
    const detail = fieldsAt(step);
    const context = inFolder(outer, stringsOf(detail.cwd ?? detail.working_dir)[0]);
    const each = (steps: unknown, given: Passed): string[] =>
      [steps ?? []].flat().map((inner) => context.analysis.nested(() => runStep(context, name, inner, given)) ?? "");
    // A Python function is not followed.
    if (detail.script ?? detail.call) notePlainLoss(context, "the task", [name]);
    const listed = Array.isArray(step) ? step : (detail.sequence ?? detail.parallel ?? detail.switch);
    return [
      each(detail.deps ?? detail["depends-on"], NOTHING),
      each(listed, { ...passed, isAppended: false }),
      each(detail.composite ?? detail.ref ?? detail.task, passed),
      each(Array.isArray(detail.cmd) ? stringsOf(detail.cmd).join(" ") : detail.cmd, passed),
      stringsOf(detail.shell).map((script) => runLine(context, withArguments(script, passed), [], stdin)),
    ]
      .flat()
      .join("");
  };

  const follow = (context: Context, name: string, passed: Passed): string =>
    followTask(context.with({ cwd: parentOf(manifest) }), manifest, name, (inner) => {
      const hook = (full: string): string => (runner.hasHooks && isTask(full) ? follow(inner, full, NOTHING) : "");
      return hook(`pre_${name}`) + runStep(inner, name, tasks[name], passed) + hook(`post_${name}`);
    });
  return follow(call.context, called, { text: quote(args), isAppended: true });
}

/** Runs a task from the nearest manifest. Without such a task it runs the command of that name, if `orCommand`. */
export function runsTask(runner: Runner, orCommand = true): Row {
  return {
    stopAtOperand: 1,
    when: "*",
    run(call) {
      const context = whereRun(call);
      const [name = ""] = call.operands;
      for (const [file, tables] of Object.entries(runner.tables)) {
        const manifest = findAbove(context, [file]) ?? childOf(context.cwd, file);
        const fields = readToml(context, manifest);
        const tasks = tables
          .split(" ")
          .map((table) => fieldsAt(fields, ...table.split(".")))
          .find((each) => Object.hasOwn(each, name));
        if (tasks) return followCalledTask(call, runner, manifest, tasks);
      }
      return orCommand ? context.run(call.operands, call.stdin) : undefined;
    },
  };
}
