import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { AuditLog, auditOptions, verifyLog } from "../audit/index.ts";
import { displayText } from "../common/display.ts";
import { DEFAULT_TRAJECTORY_MODEL } from "../measure/trajectory/model.ts";
import { loadConfig } from "../policy/index.ts";
import { loadPolicy } from "../policy/load-policy.ts";
import { renderPage } from "../report/page/index.ts";
import { LogSource } from "../report/source.ts";
import { summarise } from "../report/summary.ts";
import { callsIn } from "../report/tally.ts";
import { counted } from "../report/words.ts";
import { followLinks, PRIVATE_FILE, writeAtomically } from "../storage/files.ts";
import { linesOfFile } from "../storage/lines.ts";
import { createWorkspace } from "../workspace/index.ts";
import {
  type FilterOptions,
  filterFrom,
  logExists,
  logPath,
  modelFor,
  reportDamage,
  withFilters,
} from "./log-source.ts";
import { print, printJson } from "./terminal.ts";

interface Options extends FilterOptions {
  readonly policy?: string;
  readonly out?: string;
  readonly json?: boolean;
}

/** A slip of the keyboard must not replace the log, or any file but an earlier report. */
function checkReplaceable(out: string): void {
  const stats = fs.statSync(out, { throwIfNoEntry: false });
  if (stats === undefined) return;
  const [first] = stats.isFile() ? linesOfFile(out) : [];
  if (!stats.isFile() || (first && !first.bytes.includes("<title>agent-shield report</title>")))
    throw new Error(`${out} exists and is not a report, so it was left alone. Name another file with --out.`);
}

function ui(named: string | undefined, options: Options): void {
  const config = loadConfig();
  const { home } = createWorkspace({ cwd: process.cwd() });
  const file = logPath(named, config);
  if (!logExists(file)) throw new Error(`Nothing has been logged yet at ${file}.`);
  const out = path.resolve(options.out ?? `${file.replace(/\.jsonl$/i, "")}.html`);
  checkReplaceable(out);

  const layers = options.policy === undefined ? [] : loadPolicy(options.policy, home).layers;
  const source = new LogSource(file, layers[0]?.policy.tools);
  const [filter, model] = [filterFrom(options), modelFor(home)];
  const summary = summarise(source, filter, model);
  // The configured anchors belong to the configured log.
  const isConfigured = followLinks(file) === followLinks(config.audit.path);
  const chain = isConfigured ? new AuditLog(auditOptions(config, process.env)).verify() : verifyLog(file);
  const page = renderPage(summary, {
    logPath: file.startsWith(home + path.sep) ? `~${file.slice(home.length)}` : file,
    chain,
    damagedLines: source.damagedLines,
    isFiltered: Object.values(filter).some((each) => each !== undefined),
    modelName: `${counted(model.sessions, "session")} ${model === DEFAULT_TRAJECTORY_MODEL ? "of public coding work" : "of your own"}`,
  });
  writeAtomically(out, page, { mode: PRIVATE_FILE });

  reportDamage(source);
  const { totals } = summary.tally;
  if (options.json) printJson({ path: out, totals, sessions: summary.sessionCount, chain: chain.status });
  else
    print(
      `${counted(callsIn(totals), "call")} in ${counted(summary.sessionCount, "session")}. The chain is ${chain.status}.`,
      displayText(pathToFileURL(out).href, 4_096),
    );
}

export function register(program: Command): void {
  const command = program
    .command("ui")
    .description("write a report on the log as one HTML file")
    .argument("[log]", "the log, if not the configured one")
    .option("--out <html>", "where to write it (default: beside the log)")
    .option("--policy <file>", "take tools' labels and classes from this policy too");
  withFilters(command).option("--json", "print JSON").action(ui);
}
