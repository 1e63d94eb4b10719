import fs from "node:fs";
import type { Command } from "commander";
import { AuditLog, auditOptions } from "../audit/index.ts";
import { rotateSigningKey } from "../audit/signing.ts";
import { displayText } from "../common/display.ts";
import { errorMessage } from "../common/errors.ts";
import { describeProblem, loadConfig } from "../policy/index.ts";
import { counted } from "../report/words.ts";
import { DAY_MS, sweepState } from "../storage/sweep.ts";
import { ownStateFolder } from "./audit.ts";
import { print, printError, printJson } from "./terminal.ts";

const KEY_DAYS = 365;

interface Options {
  readonly rotate?: boolean;
  readonly rotateKey?: boolean;
  readonly dryRun?: boolean;
  readonly quiet?: boolean;
  readonly json?: boolean;
}

interface Report {
  readonly log: string;
  readonly dryRun: boolean;
  rotatedLog: boolean;
  prunedLogs: readonly string[];
  rotatedKey: boolean;
  removedState: readonly string[];
  readonly errors: string[];
}

function rotateKeyIfDue(key: string | undefined, { rotateKey, dryRun }: Options): boolean {
  if (key === undefined) {
    if (rotateKey)
      throw new Error("There is no key to rotate. Run agent-shield audit keygen, and set audit.signing_key.");
    return false;
  }
  const isDue = rotateKey || Date.now() - fs.statSync(key).mtimeMs > KEY_DAYS * DAY_MS;
  if (isDue && !dryRun) rotateSigningKey(key);
  return isDue;
}

/** One task's failure does not stop the others. */
function runTasks(options: Options): Report {
  const { dryRun = false, rotate } = options;
  const config = loadConfig();
  const errors = config.problems.map((problem) => `${describeProblem(problem)} No log is pruned until this is fixed.`);
  const report: Report = {
    log: config.audit.path,
    dryRun,
    rotatedLog: false,
    prunedLogs: [],
    rotatedKey: false,
    removedState: [],
    errors,
  };
  const attempt = (task: () => void): void => {
    try {
      task();
    } catch (error) {
      errors.push(errorMessage(error));
    }
  };
  const log = new AuditLog({ ...auditOptions(config, process.env), onWarning: (message) => errors.push(message) });
  attempt(() => {
    report.rotatedKey = rotateKeyIfDue(config.audit.signingKey, options);
  });
  // State goes before the log, which needs a little free space to record what it prunes.
  attempt(() => {
    report.removedState = sweepState(ownStateFolder(), { dryRun });
  });
  attempt(() => {
    // Pruning a damaged stretch would hide the damage, so it is reported first.
    const { status, fault } = log.verify();
    if (status === "tampered") errors.push(`The audit log was tampered with: ${fault?.file}: ${fault?.reason}.`);
    ({ rotated: report.rotatedLog, pruned: report.prunedLogs } = log.maintain({ rotate, dryRun }));
  });
  return report;
}

function describe({ log, dryRun, rotatedLog, prunedLogs, rotatedKey, removedState }: Report): string[] {
  const [rotated, removed] = dryRun ? ["Would rotate", "Would remove"] : ["Rotated", "Removed"];
  return [
    ...(rotatedKey ? [`${rotated} the signing key. Copies of earlier public keys still verify the log.`] : []),
    ...(rotatedLog ? [`${rotated} ${log}`] : []),
    ...prunedLogs.map((file) => `${removed} ${file}`),
    ...(removedState.length > 0 ? [`${removed} ${counted(removedState.length, "expired item")} of other state.`] : []),
  ].map((line) => displayText(line));
}

function maintain(options: Options): void {
  const report = runTasks(options);
  process.exitCode = report.errors.length > 0 ? 1 : 0;
  if (options.json) {
    printJson(report);
    return;
  }
  const lines = describe(report);
  if (lines.length === 0 && report.errors.length === 0) lines.push("Nothing is due.");
  if (lines.length > 0 && !options.quiet) print(...lines);
  for (const error of report.errors) printError(error);
}

export function register(program: Command): void {
  program
    .command("maintain")
    .description("verify, rotate and prune the audit log, rotate its key, and remove expired state")
    .option("--rotate", "rotate the log now, whatever its size and age")
    .option("--rotate-key", "replace the signing key now, whatever its age")
    .option("--dry-run", "say what is due, and do none of it")
    .option("--quiet", "print only errors")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExits 0, or 1 if a task failed or the log was tampered with.")
    .action(maintain);
}
