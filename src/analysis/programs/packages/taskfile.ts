// Task, as far as a Taskfile can be read without evaluating it. Any template but a variable's name is unknown.
import { parentOf } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { absolutePath } from "../../locate.ts";
import { parseArguments } from "../arguments.ts";
import type { Invocation } from "../program.ts";
import { findAbove, followTask, inFolder, noteUnseenTasks, readManifest, runLine } from "./manifests.ts";
import { type Entry, entryAt, readOutline } from "./outline.ts";
import { variableExpander } from "./recipes.ts";

const OPTIONS = `-t|--taskfile= -d|--dir= -C|--concurrency= -I|--interval= -o|--output= --sort= -n|--dry -l|--list
  -a|--list-all -i|--init -h|--help`;
const RUNS_NOTHING = ["--dry", "--list", "--list-all", "--summary", "--status", "--init", "--help", "--version"];
const FILE_NAMES = ["", ".dist"].flatMap((kind) =>
  ["yml", "yaml"].flatMap((ending) => [`Taskfile${kind}.${ending}`, `taskfile${kind}.${ending}`]),
);

type Variables = ReadonlyMap<string, string>;

const entriesAt = (entry: Entry | undefined, key: string): Entry[] => entryAt(entry, key)?.entries ?? [];

/** A variable that a command works out, with `sh:`, is unknown. */
function variablesOf(entry: Entry | undefined): [string, string][] {
  return entriesAt(entry, "vars").map(({ key, value, entries }) => [
    key,
    entries.length > 0 || /^\{(?!\{)/.test(value) ? UNKNOWN : value,
  ]);
}

function filler(context: Context, variables: Variables): (text: string) => string {
  const expand = variableExpander(context);
  const fill = (text: string): string =>
    text.replace(/\{\{([^{}]*)\}\}/g, (_, template: string) => {
      const name = /^\.(\w+)$/.exec(template.trim())?.[1] ?? "";
      const value = variables.get(name);
      return value === undefined ? UNKNOWN : expand(name, () => fill(value));
    });
  return fill;
}

function findTaskfile(context: Context, named: string | undefined): string | undefined {
  const path = absolutePath(context, named ?? ".");
  return context.disk.kind(path) === "file" ? path : findAbove(context.with({ cwd: path }), FILE_NAMES);
}

function runTask(context: Context, file: string, taskfile: Entry, name: string, given: Variables): string {
  const task = entriesAt(taskfile, "tasks").find(
    (each) => each.key === name || entriesAt(each, "aliases").some(({ value }) => value === name),
  );
  if (task === undefined) return runIncluded(context, file, taskfile, name, given);
  const variables = new Map([...variablesOf(taskfile), ...given, ...variablesOf(task)]);
  const fill = filler(context, variables);
  return followTask(context, file, name, (inner) => {
    const call = (step: Entry): string =>
      runTask(
        inner,
        file,
        taskfile,
        fill(entryAt(step, "task")?.value ?? step.value),
        new Map([...given, ...variablesOf(step).map(([key, value]) => [key, fill(value)] as const)]),
      );
    const place = inFolder(inner, fill(entryAt(task, "dir")?.value ?? ""));
    const run = (step: Entry): string => {
      if (entryAt(step, "task")) return call(step);
      const line = (entryAt(step, "cmd") ?? entryAt(step, "defer") ?? step).value;
      // Lines that a template chooses between, or a mapping on one line, are not shell text.
      return /^\{ ?\w+:|\{\{-? ?(?:if|range|with)\b/.test(line) ? "" : runLine(place, fill(line));
    };
    const steps = [task, ...task.entries.filter(({ key }) => key === "-"), ...entriesAt(task, "cmds")];
    return [...entriesAt(task, "deps").map(call), ...steps.map(run)].join("");
  });
}

/** `db:reset` is the task `reset` of the file that is included as `db`. */
function runIncluded(context: Context, file: string, taskfile: Entry, name: string, given: Variables): string {
  const [space = "", ...rest] = name.split(":");
  const include = entryAt(entryAt(taskfile, "includes"), space);
  const here = inFolder(context, parentOf(file));
  const included = include && findTaskfile(here, (entryAt(include, "taskfile") ?? include).value);
  if (included === undefined || included === file) return "";
  const folder = entryAt(include, "dir")?.value;
  const outline = readOutline(readManifest(context, included));
  return (
    context.analysis.nested(() =>
      runTask(folder ? inFolder(here, folder) : context, included, outline, rest.join(":") || "default", given),
    ) ?? ""
  );
}

export function task({ args, context }: Invocation): string | undefined {
  const parsed = parseArguments(args, { options: OPTIONS });
  const file = findTaskfile(context, parsed.value("--taskfile") ?? parsed.value("--dir"));
  if (parsed.has(...RUNS_NOTHING)) return;
  if (file === undefined) noteUnseenTasks(context, parsed.operands);
  if (file === undefined) return;
  const words = parsed.operands.slice(0, parsed.dashesAt);
  const given = new Map([
    ["ROOT_DIR", parentOf(file)],
    ["CLI_ARGS", parsed.operands.slice(words.length).join(" ")],
  ]);
  const names = words.filter((word) => !word.includes("="));
  for (const [key = "", ...value] of words.map((word) => word.split("=")))
    if (value.length > 0) given.set(key, value.join("="));
  const place = inFolder(context, parsed.value("--dir") ?? parentOf(file));
  const taskfile = readOutline(readManifest(context, file));
  return (names.length > 0 ? names : ["default"]).map((name) => runTask(place, file, taskfile, name, given)).join("");
}
