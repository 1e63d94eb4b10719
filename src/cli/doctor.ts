import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { displayText } from "../common/display.ts";
import type { Check } from "../harness/doctor/check.ts";
import { examine, type HarnessReport, type Report } from "../harness/doctor/index.ts";
import { HARNESSES, harnessNamed } from "../harness/index.ts";
import { paint, print, printJson } from "./terminal.ts";

interface Options {
  readonly harness?: string;
  readonly project?: string;
  readonly json?: boolean;
}

const STYLES = { ok: "green", warn: "yellow", fail: "red" } as const;
const LONGEST_LINE = 2_000;

const shown = (text: string): string => displayText(text, LONGEST_LINE);

function linesOf(checks: readonly Check[], indent = "  "): string[] {
  return checks.flatMap((check) => [
    `${indent}${paint(STYLES[check.level], check.level.padEnd(4))}  ${shown(check.message)}`,
    ...(check.level === "ok" ? [] : [`${indent}      Fix: ${shown(check.fix)}`]),
  ]);
}

function describeHarness({ title, routes, checks }: HarnessReport): string[] {
  return [
    paint("bold", title),
    ...routes.flatMap(({ kind, place, resident, checks: own }) => [
      `  ${kind}${resident ? ", resident" : ""}: ${shown(place)}`,
      ...linesOf(own, "    "),
    ]),
    ...linesOf(checks),
  ];
}

function describe(report: Report): string[] {
  const guarded = report.harnesses.filter((each) => each.protected).map(({ title }) => title);
  return [
    ...report.harnesses.flatMap(describeHarness),
    paint("bold", "Configuration"),
    ...linesOf(report.config),
    paint("bold", "Audit log"),
    ...linesOf(report.audit),
    "",
    report.protected
      ? `${paint("green", "Protected")} in ${shown(report.folder)}: ${guarded.join(", ")}.`
      : `${paint("red", "Not protected")} in ${shown(report.folder)}. Fix each line marked fail.`,
  ];
}

function doctor({ harness, project, json }: Options): void {
  if (project !== undefined) {
    if (!fs.statSync(project, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`--project needs a folder, and "${project}" is not one.`);
    process.chdir(project);
  }
  const harnesses = harness === undefined ? HARNESSES : [harnessNamed(harness)];
  // This file is built into a folder just below dist/.
  const report = examine(harnesses, { env: process.env }, path.join(import.meta.dirname, ".."));
  process.exitCode = report.protected ? 0 : 1;
  if (json) printJson(report);
  else print(...describe(report));
}

export function register(program: Command): void {
  program
    .command("doctor")
    .description("prove that the guard is running, or say how to repair it")
    .option("--harness <name>", "examine only this harness, and fail if it is not wired")
    .option("--project <dir>", "examine this folder instead of the working one")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExits 0 if you are protected, 1 if you are not, and 2 for an error.")
    .action(doctor);
}
