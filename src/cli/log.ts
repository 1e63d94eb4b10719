import { setTimeout as sleep } from "node:timers/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import { inertJson } from "../audit/row.ts";
import { displayText } from "../common/display.ts";
import { totalOf } from "../measure/trajectory/model.ts";
import { saveTrajectoryModel, trajectoryModelPath } from "../measure/trajectory/store.ts";
import { type Config, loadConfig } from "../policy/index.ts";
import { userConfigPath } from "../policy/load-config.ts";
import { rulesOf } from "../report/call.ts";
import { type Filter, matcherFor } from "../report/filter.ts";
import { trainOnLog } from "../report/histories.ts";
import { LogSource } from "../report/source.ts";
import { Questions } from "../report/suggestions.ts";
import { callsSince, type ExplainedCall, Tail } from "../report/tail.ts";
import { Tally } from "../report/tally.ts";
import { counted } from "../report/words.ts";
import { createWorkspace } from "../workspace/index.ts";
import { CallLines, countLines, suggestionLines } from "./log-lines.ts";
import {
  type FilterOptions,
  filterFrom,
  logExists,
  logPath,
  modelFor,
  reportDamage,
  withFilters,
} from "./log-source.ts";
import { print } from "./terminal.ts";

interface Options extends FilterOptions {
  readonly limit: number;
  readonly follow?: boolean;
  readonly full?: boolean;
  readonly counts?: boolean;
  readonly train?: boolean;
  readonly json?: boolean;
}

interface Request {
  readonly source: LogSource;
  readonly filter: Filter;
  readonly config: Config;
  readonly options: Options;
  readonly home: string;
}

const POLL_MS = 200;
const SUGGESTIONS = { withCalls: 2, withCounts: 10 };
/** With fewer, most transitions were never seen, and so nearly everything would look unusual. */
const FEWEST_TRAINING_CALLS = 200;

const here = (): ReturnType<typeof createWorkspace> => createWorkspace({ cwd: process.cwd(), deadlineMs: Infinity });
const printJson = (value: unknown): void => print(inertJson(value, 2));
const asJson = ({ call, trajectory }: ExplainedCall): object => ({ ...call.row, trajectory });

function whyEmpty({ source, filter, config }: Request): string {
  if (logExists(source.path))
    return Object.values(filter).some((each) => each !== undefined) ? "No call matches." : "The log holds no calls.";
  return config.audit.enabled
    ? "Nothing has been logged yet. To check the hooks, run agent-shield doctor."
    : "Nothing is logged, because audit.enabled is false in your config.";
}

function showRecent(request: Request): void {
  const { source, filter, config, options, home } = request;
  const questions = new Questions();
  const calls = new Tail(source, filter, modelFor(home)).last(options.limit, (call) => questions.add(call));
  if (options.json) {
    // One call a line, because a whole log would not fit in one string.
    print("[");
    for (const [at, call] of calls.entries()) print(inertJson(asJson(call)) + (at < calls.length - 1 ? "," : ""));
    print("]");
    return;
  }
  const lines = new CallLines(options.full === true);
  if (calls.length === 0) print(whyEmpty(request));
  for (const call of calls) print(...lines.of(call));
  const shownRules = new Set(calls.flatMap(({ call }) => rulesOf(call)));
  const suggestions = questions
    .suggestions(config, here(), SUGGESTIONS.withCounts)
    .filter(({ exception }) => shownRules.has(exception.rule))
    .slice(0, SUGGESTIONS.withCalls);
  if (suggestions.length > 0) print(...suggestionLines(suggestions, userConfigPath(home)));
}

async function follow({ source, filter, options, home }: Request): Promise<never> {
  const tail = new Tail(source, filter, modelFor(home));
  const lines = new CallLines(options.full === true);
  for (let calls = tail.last(options.limit), damaged = 0; ; calls = tail.added()) {
    for (const call of calls) print(...(options.json ? [inertJson(asJson(call))] : lines.of(call)));
    if (source.damagedLines > damaged) reportDamage(source);
    damaged = source.damagedLines;
    await sleep(POLL_MS);
  }
}

function showCounts({ source, filter, config, options, home }: Request): void {
  const [tally, questions, matches] = [new Tally(), new Questions(), matcherFor(filter)];
  for (const call of callsSince(source, filter.since)) {
    if (!matches(call)) continue;
    tally.add(call);
    questions.add(call);
  }
  const suggestions = questions.suggestions(config, here(), SUGGESTIONS.withCounts);
  if (options.json)
    printJson({ totals: tally.totals, rules: tally.rules, suggestions, damagedLines: source.damagedLines });
  else print(...countLines(tally), ...suggestionLines(suggestions, userConfigPath(home)));
}

function train({ source, filter, options, home }: Request): void {
  const model = trainOnLog(source, matcherFor(filter));
  const calls = Object.values(model.counts).reduce((sum, row) => sum + totalOf(row), 0);
  if (calls < FEWEST_TRAINING_CALLS)
    throw new Error(`Training needs ${FEWEST_TRAINING_CALLS} calls, and only ${calls} can be used. Nothing changed.`);
  const path = trajectoryModelPath(home);
  saveTrajectoryModel(path, model);
  if (options.json) printJson({ path, calls, sessions: model.sessions });
  else
    print(
      `Trained on ${counted(calls, "call")} in ${counted(model.sessions, "session")}: ${displayText(path)}`,
      "To go back to the built-in model, delete that file.",
    );
}

async function log(file: string | undefined, options: Options): Promise<void> {
  const config = loadConfig();
  const source = new LogSource(logPath(file, config));
  const request = { source, filter: filterFrom(options), config, options, home: here().home };
  await (options.follow ? follow : options.counts ? showCounts : options.train ? train : showRecent)(request);
  reportDamage(source);
}

function limit(typed: string): number {
  if (typed.toLowerCase() === "all") return Infinity;
  if (!/^\d+$/.test(typed)) throw new InvalidArgumentError("Use a whole number, or all.");
  return Number(typed);
}

export function register(program: Command): void {
  const command = program
    .command("log")
    .description("show recent decisions, or count them by rule")
    .argument("[file]", "the log, if not the configured one")
    .option("-n, --limit <count>", "how many calls to show, or all", limit, 20);
  withFilters(command)
    .option("-f, --follow", "keep printing calls as they are logged")
    .option("--full", "cut nothing short, and give each call's trajectory")
    .addOption(new Option("--counts", "count by rule, and suggest exceptions").conflicts("follow"))
    .addOption(
      // These would leave gaps in a session, and teach transitions that never happened.
      new Option("--train", "retrain the trajectory model on this log").conflicts([
        "follow",
        "counts",
        "verdict",
        "rule",
        "tool",
        "text",
      ]),
    )
    .option("--json", "print JSON; with --follow, one call a line")
    .action(log);
}
