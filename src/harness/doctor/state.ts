// The checks that every harness shares: the configuration and the audit log.

import fs from "node:fs";
import { AuditLog, auditOptions, readRowsNewestFirst } from "../../audit/index.ts";
import { liveFile } from "../../audit/log-files.ts";
import { errorMessage } from "../../common/errors.ts";
import { lineage } from "../../common/paths.ts";
import { type Config, describeProblem } from "../../policy/index.ts";
import type { Environment } from "../harness.ts";
import { type Check, fail, ok, warn } from "./check.ts";

export function configChecks({ problems, warnings, monitor, guard, layers, level }: Config): Check[] {
  const files = layers.filter(({ kind }) => kind !== "environment").map(({ source }) => source);
  const where = layers.findLast(({ policy, mayLoosen }) => mayLoosen && policy.mode === "monitor")?.source;
  const enforce = `Set mode = "enforce" in ${where ?? "the configuration"}.`;
  const checks = [
    ...problems.map((each) => fail(describeProblem(each), "Correct the file. Until then, no call passes unasked.")),
    ...warnings.map((each) => warn(describeProblem(each), "Correct or remove that setting, which has no effect.")),
    monitor === "all" && fail("Monitor mode is on: calls are logged, and none is stopped.", enforce),
    monitor === "asks" && warn("Monitor mode is on in this project: only denials stop a call.", enforce),
    ["open", "observe"].includes(guard.errorPolicy) &&
      warn("A call that cannot be checked is let through.", 'Set error_policy = "ask" under [guard].'),
  ].filter((check) => check !== false);
  return checks.length > 0 ? checks : [ok(`Level ${level}, from ${files.join(", ") || "the defaults"}.`)];
}

function writeFault(file: string): string | undefined {
  try {
    fs.accessSync(lineage(file).find((each) => fs.existsSync(each)) ?? file, fs.constants.W_OK);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

export function auditChecks(config: Config, env: Environment): Check[] {
  const { enabled, path } = config.audit;
  if (!enabled)
    return [warn("The audit log is off, so real calls leave no trace.", "Set enabled = true under [audit].")];
  const unwritable = writeFault(path);
  if (unwritable) return [fail(`${path} cannot be written: ${unwritable}`, "Give your user write access to it.")];
  try {
    if (liveFile(path) === undefined) return [ok(`${path} has no rows yet.`)];
    const log = new AuditLog(auditOptions(config, env));
    const { fault, rows } = log.verify();
    if (fault !== null) {
      return [
        fail(
          `${fault.file}${fault.line === null ? "" : `:${fault.line}`}: ${fault.reason}`,
          `Restore the log from a backup, or move ${path}* elsewhere as evidence. The next call starts a new chain.`,
        ),
      ];
    }
    return [
      ok(`${path} is an unbroken chain of ${rows.toLocaleString("en")} row${rows === 1 ? "" : "s"}.`),
      ...(log.anchorGap ? [warn("The last receipt was not anchored.", "Check the [audit.anchor] destination.")] : []),
    ];
  } catch (error) {
    return [fail(errorMessage(error), "Correct the [audit] settings.")];
  }
}

/** When each of these harnesses last had a call judged. */
export function lastCalls({ audit }: Config, harnesses: readonly string[]): Map<string, string> {
  const found = new Map<string, string>();
  if (harnesses.length === 0) return found;
  try {
    for (const { details, ts } of readRowsNewestFirst(audit.path)) {
      const { harness = "" } = details;
      if (harnesses.includes(harness) && !found.has(harness)) found.set(harness, ts);
      if (found.size === harnesses.length) break;
    }
  } catch {
    // `auditChecks` reports a log that cannot be read.
  }
  return found;
}
