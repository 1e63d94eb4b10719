import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { displayText } from "../common/display.ts";
import { configFolder } from "../harness/claude-code-files.ts";
import { policyNamed } from "../measure/player.ts";
import { type ReplayReport, type RuleStops, replaySessions } from "../measure/replay.ts";
import { type Reading, sessionsAt } from "../measure/transcripts.ts";
import { counted, number } from "../report/words.ts";
import { createWorkspace } from "../workspace/index.ts";
import { POLICY_OR_LEVEL } from "./policy-help.ts";
import { paint, paintVerdict, print, printError, printJson } from "./terminal.ts";
import { wholeNumber } from "./whole-number.ts";

interface Options {
  readonly policy?: string;
  readonly examples: number;
  readonly json?: boolean;
}

const TODAYS_DISK =
  "Files and git state are today's, not those at the time of each call, so rules about unsaved work can differ.";
const CLEAR_LINE = "\r\u001b[K";
const BAR_WIDTH = 20;
const REDRAW_MS = 100;

function progressBar(files: readonly string[], reading: Reading): (calls: number) => void {
  const sizeOf = (file: string): number => (fs.existsSync(file) ? fs.statSync(file).size : 0);
  const total = files.reduce((sum, file) => sum + sizeOf(file), 0);
  let drawn = 0;
  return (calls) => {
    if (Date.now() - drawn < REDRAW_MS) return;
    drawn = Date.now();
    const share = Math.min(1, reading.bytes / total);
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    const line = `${bar} ${Math.floor(share * 100)}% ${counted(calls, "call")}`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  };
}

function describeRule({ rule, ask, deny, examples }: RuleStops): string[] {
  const counts = [
    ...(deny > 0 ? [paintVerdict("deny", `${number(deny)} denied`)] : []),
    ...(ask > 0 ? [paintVerdict("ask", `${number(ask)} asked`)] : []),
  ];
  return [
    "",
    `${paint("bold", rule)}  ${counts.join(", ")}`,
    ...examples.flatMap(({ tool, target, reason, time, cwd }) => [
      `  ${tool}  ${displayText(target, 160)}`,
      `    ${reason}`,
      paint("dim", `    ${`${time.slice(0, 10)} ${cwd}`.trim()}`),
    ]),
  ];
}

function describe({ calls, sessions, sessionsWithStops, totals, rules, missingProjects }: ReplayReport): string[] {
  const share = ((100 * (totals.ask + totals.deny)) / calls).toFixed(2);
  return [
    `${counted(calls, "call")} in ${counted(sessions, "session")}.`,
    rules.length === 0
      ? "None would have been stopped."
      : `${number(totals.deny)} would have been denied and ${number(totals.ask)} asked about (${share}%), in ${counted(sessionsWithStops, "session")}.`,
    ...rules.flatMap(describeRule),
    "",
    TODAYS_DISK,
    ...(missingProjects > 0 ? [`No longer on this disk: ${counted(missingProjects, "project")}.`] : []),
  ];
}

function replay(named: readonly string[], options: Options): void {
  const [env, cwd] = [process.env, process.cwd()];
  const places =
    named.length > 0 ? named.map((each) => path.resolve(each)) : [path.join(configFolder(env), "projects")];
  const absent = places.find((place) => !fs.existsSync(place));
  if (absent) throw new Error(`There is nothing at ${absent}. Name a Claude Code transcript, or a folder of them.`);
  const policy = options.policy === undefined ? undefined : policyNamed(options.policy, createWorkspace({ cwd }).home);
  const reading: Reading = { bytes: 0, damagedLines: 0, unreadable: [] };
  const sessions = sessionsAt(places, reading);
  const onCall = process.stderr.isTTY ? progressBar(sessions.flat(), reading) : undefined;
  const report = replaySessions(sessions, reading, { env, cwd, policy, examples: options.examples, onCall });
  if (onCall) process.stderr.write(CLEAR_LINE);

  const { damagedLines, firstDamage } = reading;
  const unreadable = reading.unreadable.map((file) => displayText(file));
  for (const problem of report.configProblems) printError(problem);
  for (const file of unreadable) printError(`Could not read ${file}.`);
  if (damagedLines > 0) printError(`Skipped ${counted(damagedLines, "damaged line")}, starting at ${firstDamage}.`);
  if (options.json) printJson({ ...report, damagedLines, unreadable, note: TODAYS_DISK });
  else if (report.calls === 0) print(`No Claude Code tool calls were found in ${displayText(places.join(", "))}.`);
  else print(...describe(report));
}

export function register(program: Command): void {
  program
    .command("replay")
    .description("show what would have been stopped in your past Claude Code sessions; nothing is run or written")
    .argument("[path...]", "transcripts, or folders of them (default: all of yours)")
    .option("--policy <policy>", `in place of your config: ${POLICY_OR_LEVEL}`)
    .option("--examples <count>", "how many to show for each rule", wholeNumber(0, 1_000), 3)
    .option("--json", "print JSON")
    .action(replay);
}
