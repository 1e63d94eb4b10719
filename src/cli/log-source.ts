// What `log` and `ui` share: the filters, and opening the log and the trajectory model.

import fs from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { listArchives, liveFile } from "../audit/log-files.ts";
import { errorMessage } from "../common/errors.ts";
import { DEFAULT_TRAJECTORY_MODEL, type TrajectoryModel } from "../measure/trajectory/model.ts";
import { loadTrajectoryModel, trajectoryModelPath } from "../measure/trajectory/store.ts";
import type { Verdict } from "../model/decision.ts";
import { type Config, describeProblem } from "../policy/index.ts";
import { VERDICTS } from "../report/call.ts";
import { type Filter, parseSince } from "../report/filter.ts";
import type { LogSource } from "../report/source.ts";
import { counted } from "../report/words.ts";
import { followLinks } from "../storage/files.ts";
import { printError } from "./terminal.ts";

export interface FilterOptions extends Omit<Filter, "verdicts" | "projects"> {
  readonly verdict?: readonly Verdict[];
  readonly project?: string;
}

function verdicts(typed: string, earlier: readonly Verdict[] = []): Verdict[] {
  const named = typed.split(",").flatMap((each) => {
    const word = each.trim().toLowerCase();
    const found = VERDICTS.filter((verdict) => (word === "stopped" ? verdict !== "allow" : verdict === word));
    if (found.length === 0) throw new InvalidArgumentError("Use allow, ask, deny or stopped.");
    return found;
  });
  return [...earlier, ...named];
}

function since(typed: string): number {
  const time = parseSince(typed);
  if (time === undefined) throw new InvalidArgumentError("Use an age such as 30m, 2h or 7d, today, or YYYY-MM-DD.");
  return time;
}

export function withFilters(command: Command): Command {
  return command
    .option("--verdict <list>", "only allow, ask, deny or stopped (ask and deny)", verdicts)
    .option("--rule <id>", "only this rule or family; * is a wildcard")
    .option("--session <id>", "only sessions whose id starts with this")
    .option("--tool <name>", "only this tool; * is a wildcard")
    .option("--project <dir>", "only calls made in this folder or below it")
    .option("--since <time>", "only calls since 30m, 2h, 7d, today or a date", since)
    .option("--text <text>", "only calls whose command, path or reason holds this");
}

export function filterFrom({ verdict, project, rule, session, tool, since, text }: FilterOptions): Filter {
  const folder = project === undefined ? undefined : path.resolve(project);
  const projects = folder ? [folder, followLinks(folder)].map((each) => each.replaceAll(path.sep, "/")) : undefined;
  return { verdicts: verdict, projects, rule, session, tool, since, text };
}

export function logExists(file: string): boolean {
  const real = followLinks(file);
  return liveFile(real) !== undefined || listArchives(real).length > 0;
}

/** A log that is named must exist. The configured one need not yet. */
export function logPath(named: string | undefined, config: Config): string {
  if (named === undefined) for (const problem of config.problems) printError(describeProblem(problem));
  const file = path.resolve(named ?? config.audit.path);
  if (named !== undefined && !logExists(file)) throw new Error(`There is no log at ${file}.`);
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile() === false) throw new Error(`${file} is not a file.`);
  return file;
}

/** Evidence is only advice, so a model that cannot be read does not hide the log. */
export function modelFor(home: string): TrajectoryModel {
  try {
    return loadTrajectoryModel(trajectoryModelPath(home)) ?? DEFAULT_TRAJECTORY_MODEL;
  } catch (error) {
    printError(`${errorMessage(error)}. The built-in model is used. To replace it, run agent-shield log --train.`);
    return DEFAULT_TRAJECTORY_MODEL;
  }
}

export function reportDamage({ damagedLines, firstDamage }: LogSource): void {
  if (damagedLines === 0) return;
  const where = `${damagedLines === 1 ? "at" : "one at"} ${firstDamage}`;
  printError(`Skipped ${counted(damagedLines, "unreadable line")}, ${where}.\nagent-shield audit verify says more.`);
}
