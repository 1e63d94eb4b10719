import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { structuredPatch } from "diff";
import { displayText } from "../common/display.ts";
import { errorMessage } from "../common/errors.ts";
import { OLDEST_NODE } from "../common/node-version.ts";
import type { Harness } from "../harness/harness.ts";
import { HARNESSES, harnessNamed, isPresent } from "../harness/index.ts";
import { DEFAULT_HARNESS, enableCommand } from "../harness/install/command.ts";
import { statusOf, tryHook } from "../harness/install/health.ts";
import { survivesUpgrades } from "../harness/install/node-path.ts";
import {
  carryOut,
  changesNothing,
  launchFor,
  type Plan,
  planDisable,
  planEnable,
  type Target,
} from "../harness/install/plan.ts";
import { confirm, hasTerminal, paint, print, printError, printJson } from "./terminal.ts";

interface Options {
  readonly harness?: string;
  readonly project?: string;
  readonly managed?: boolean;
  readonly resident?: boolean;
  readonly yes?: boolean;
  readonly force?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

const EXIT_ERROR = 2;
const LONGEST_LINE = 4_000;
const STATE_STYLES = { enabled: "green", partial: "yellow", disabled: "red" } as const;

const shown = (text: string): string => displayText(text, LONGEST_LINE);

type Say = typeof print;

/** With --json, stdout holds only the status. */
const sayerFor = ({ json }: Options): Say => (json ? (...lines) => console.error(lines.join("\n")) : print);

function targetOf(harness: Harness, { project, managed, resident }: Options): Target {
  if (project !== undefined && !fs.statSync(project, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`--project needs a folder, and "${project}" is not one.`);
  }
  const wiring = managed ? harness.managed : harness.wiring;
  if (wiring === undefined) throw new Error(`${harness.wiring.title} has no managed wiring.`);
  if (managed && project !== undefined) throw new Error("Give --managed or --project, not both.");
  // Every user must be able to read what an administrator installs.
  if (managed) process.umask(0o022);
  const scope = { env: process.env, project: project && path.resolve(project), managed, resident };
  // This file is built into a folder just below dist/.
  return { ...harness, wiring, scope, dist: path.join(import.meta.dirname, "..") };
}

function showPlan({ file, before = "", after = "", writes, removals, registration }: Plan, say: Say): void {
  if (registration) showPlan(registration, say);
  const { hunks } = structuredPatch(file, file, before, after, undefined, undefined, { context: 2 });
  if (hunks.length > 0) say(paint("bold", shown(`--- ${file}`)), paint("bold", shown(`+++ ${file}`)));
  for (const { oldStart, oldLines, newStart, newLines, lines } of hunks) {
    say(paint("cyan", `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`));
    for (const line of lines)
      say(
        paint(line[0] === "+" ? "green" : line[0] === "-" ? "red" : "dim", shown(line.replace("\ufeff", "").trimEnd())),
      );
  }
  for (const each of writes.keys()) say(shown(`write ${each}`));
  for (const each of removals) say(shown(`remove ${each}`));
}

function showManualStep(step: string | undefined, say: Say): void {
  if (step !== undefined) say(paint("yellow", shown(`Left for you to do: ${step}`)));
}

/** Shows the plan, and carries it out if the user agrees. Returns whether it did. */
async function offer(plan: Plan, target: Target, options: Options, check?: () => void): Promise<boolean> {
  const say = sayerFor(options);
  showPlan(plan, say);
  if (options.dryRun) {
    say("Dry run: nothing was written.");
    return false;
  }
  if (!options.yes && !options.force) {
    if (!hasTerminal())
      throw new Error("There is no terminal to ask in, so nothing was written. Add --yes to agree to this change.");
    if (!(await confirm("Make this change?"))) {
      say("Nothing was written.");
      process.exitCode = 1;
      return false;
    }
  }
  const backup = carryOut(plan, target, check);
  if (backup !== undefined) say(shown(`The earlier settings are in ${backup}`));
  return true;
}

async function enable(target: Target, options: Options): Promise<void> {
  const say = sayerFor(options);
  const plan = planEnable(target);
  const launch = launchFor(target);
  const check = (): void => {
    const problem = tryHook(target, launch, true);
    if (problem !== undefined) throw new Error(`${problem} The settings were not changed.`);
  };
  const already = changesNothing(plan);
  if (already && !options.dryRun) check();
  if (!already && !(await offer(plan, target, options, check))) return;
  say(shown(`agent-shield is ${already ? "already " : ""}enabled for ${target.wiring.title} in ${plan.file}`));
  if (launch.inProject)
    say(
      `Commit the settings and ${path.posix.dirname(launch.script)}/ together. Teammates need Node ${OLDEST_NODE} or later on PATH.`,
    );
  if (!survivesUpgrades(launch.node))
    say(shown(`The hook runs on ${launch.node}. Run enable again before you remove that Node.`));
  const step = target.wiring.manualStep?.(target.scope);
  for (const obstacle of target.wiring.obstacles(target.scope).filter((each) => each !== step))
    say(paint("yellow", shown(`Warning: ${obstacle}`)));
  showManualStep(step, say);
}

async function disable(target: Target, options: Options): Promise<void> {
  const say = sayerFor(options);
  const plan = planDisable(target);
  const already = changesNothing(plan);
  if (already || (await offer(plan, target, options))) {
    say(shown(`agent-shield is ${already ? "already " : ""}disabled for ${target.wiring.title} in ${plan.file}`));
  }
}

function status(target: Target, options: Options): void {
  const found = statusOf(target);
  process.exitCode = found.state === "disabled" ? 1 : 0;
  if (options.json) {
    printJson(found);
    return;
  }
  const command = shown(enableCommand(target, found.launch));
  const faults = found.problems.filter((problem) => problem !== found.manualStep);
  print(
    `${paint(STATE_STYLES[found.state], found.state)}: ${shown(found.settings)}`,
    ...faults.map((problem) => `  ${shown(problem)}`),
  );
  if (faults.length > 0) print(`To repair the install, run: ${command}`);
  else if (found.outdated) print(`The installed hook is from another build. To update it, run: ${command}`);
  showManualStep(found.manualStep, print);
}

/** Only a person who will be asked about each one is offered every harness that is found. */
function targetsOf(options: Options): Target[] {
  const offers = options.harness === undefined && hasTerminal() && !options.yes && !options.force && !options.json;
  const fits = (harness: Harness): boolean =>
    isPresent(harness, process.env) && (options.project === undefined || harness.wiring.projectScript !== undefined);
  const found = offers && !options.managed && !options.resident ? HARNESSES.filter(fits) : [];
  const chosen = found.length > 0 ? found : [harnessNamed(options.harness ?? DEFAULT_HARNESS)];
  return chosen.map((harness) => targetOf(harness, options));
}

/** With several harnesses, a fault in one does not stop the rest, and declining some is no failure. */
async function forEach(options: Options, act: (target: Target, options: Options) => unknown): Promise<void> {
  const targets = targetsOf(options);
  if (targets.length > 1) print(`Found ${targets.map(({ wiring }) => wiring.title).join(", ")}.`);
  const codes: number[] = [];
  for (const target of targets) {
    if (targets.length > 1) print("", paint("bold", target.wiring.title));
    process.exitCode = 0;
    try {
      await act(target, options);
      if (options.json && act !== status) printJson(statusOf(target));
      codes.push(Number(process.exitCode));
    } catch (error) {
      printError(errorMessage(error));
      codes.push(EXIT_ERROR);
    }
  }
  process.exitCode = codes.includes(EXIT_ERROR) ? EXIT_ERROR : Math.min(...codes);
}

export function register(program: Command): void {
  const plugin = program
    .command("plugin")
    .description("wire the guard into a harness, or take it out")
    .option("--harness <name>", `one of ${HARNESSES.map(({ protocol }) => protocol.name).join(", ")}`)
    .option("--project <dir>", "use this project's settings instead of the user's")
    .option("--managed", "use the managed settings, for every user of this machine (needs an administrator)")
    .option("-y, --yes", "write without asking")
    .option("--force", "the same as --yes")
    .option("--dry-run", "show the change, and write nothing")
    .option("--json", "print the resulting status as JSON, and all else on stderr")
    .enablePositionalOptions(false)
    .configureHelp({ showGlobalOptions: true });
  plugin
    .command("enable")
    .description("install the hook and add it to the settings")
    .option("--resident", "have Claude Code keep the hook running between calls")
    .action((own: Pick<Options, "resident">) => forEach({ ...plugin.opts(), ...own }, enable));
  plugin
    .command("disable")
    .description("take the hook out of the settings")
    .action(() => forEach(plugin.opts(), disable));
  plugin
    .command("status")
    .description("say whether the hook is wired and working")
    .action(() => forEach(plugin.opts(), status));
}
