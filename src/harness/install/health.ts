// Whether an install really guards: its wiring, its files, and a trial of the hook itself.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { cacheFolder } from "../../common/state-folder.ts";
import { writeAtomically } from "../../storage/files.ts";
import type { Launch, Resident } from "../harness.ts";
import { filesOf, launchFor, scriptOf, type Target } from "./plan.ts";
import { homeFolder, readIfThere, recordedLaunches } from "./record.ts";
import { readSettings, sameText } from "./settings.ts";

export interface Status {
  readonly harness: string;
  /** `partial` is wired in a way that does not guard. */
  readonly state: "enabled" | "partial" | "disabled";
  readonly settings: string;
  readonly problems: readonly string[];
  /** The installed hook is another build than this package's. */
  readonly outdated: boolean;
  /** How the hook is started, when it is wired. */
  readonly launch?: Launch;
  /** What the user may still have to do in the harness itself. */
  readonly manualStep?: string;
}

/** Only ever handed to the hook as data. */
const MUST_BE_DENIED = "rm -rf /";
const TRIAL_TIMEOUT_MS = 20_000;

/** The old ones go, since they may have been made from a damaged program. The folder stays: running hooks write to it. */
function adoptCaches(from: string, to: string): void {
  const cachesIn = (cwd: string): string[] => fs.globSync("*.v8", { cwd });
  if (!fs.statSync(to, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(to, { force: true });
  for (const name of cachesIn(to)) fs.rmSync(path.join(to, name), { force: true });
  try {
    for (const name of cachesIn(from)) writeAtomically(path.join(to, name), fs.readFileSync(path.join(from, name)));
  } catch {
    // Without them the hook is only slower, which is no reason to refuse a build that works.
  }
}

/**
 * Runs the installed hook, and says what is wrong with it. It gets a home of its own, which keeps the trial out of the
 * user's audit log. With `keepCache`, the code cache that it makes there is kept for real calls.
 */
export function tryHook(target: Target, launch: Launch, keepCache = false): string | undefined {
  const { protocol, wiring, scope } = target;
  const script = scriptOf(target, launch);
  if (!fs.existsSync(script)) return `The hook ${script} is missing.`;
  const args = typeof wiring.bundle === "string" ? [script] : wiring.bundle.trial(script);
  using temporary = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "agent-shield-"));
  const home = temporary.path;
  const run = (command: string, server?: ReturnType<Resident["trial"]>) =>
    spawnSync(launch.inProject ? process.execPath : launch.node, server?.args ?? args, {
      input: server?.input ?? JSON.stringify(protocol.shellEvent(command, home)),
      env: { HOME: home, PATH: scope.env.PATH, SystemRoot: scope.env.SystemRoot },
      encoding: "utf8",
      timeout: TRIAL_TIMEOUT_MS,
    });
  // The cache is made from the first call, so that one is an ordinary call.
  const ordinary = run("ls");
  if (ordinary.error) return `Node at ${launch.node} does not start (${ordinary.error.message}).`;
  if (ordinary.status !== 0) return `The hook ${script} is damaged.`;
  const server = launch.server ? wiring.resident?.trial(launch, MUST_BE_DENIED, home) : undefined;
  const answer = run(MUST_BE_DENIED, server).stdout;
  if (answer === ordinary.stdout || !answer.includes("[catastrophe."))
    return `The hook ${script} does not deny ${MUST_BE_DENIED}.`;
  if (keepCache && !scope.managed) adoptCaches(cacheFolder(home), cacheFolder(homeFolder(scope.env)));
  return undefined;
}

export function statusOf(target: Target): Status {
  const { protocol, wiring, scope } = target;
  const { file, fault, hasOurs, isWired } = readSettings(wiring, scope, target.dist);
  const about = { harness: protocol.name, settings: file };
  if (!hasOurs) return { ...about, state: "disabled", problems: [], outdated: false };
  const usual = (scope.project === undefined && recordedLaunches(scope.env)[file]) || launchFor(target);
  const launch = { ...usual, node: wiring.wiredNode?.(scope) ?? usual.node };
  const registration = launch.server ? wiring.resident?.registration(scope, launch) : undefined;
  const outdated = [...filesOf(target, launch)].some(([each, text]) => !sameText(readIfThere(each), text));
  // A repository's copy that is not this package's own is a stranger's code, so it is not run.
  const canTry = !(launch.inProject && outdated && fs.existsSync(scriptOf(target, launch)));
  const problems = [
    fault && `${wiring.title} ignores this file, because ${fault}.`,
    !isWired(launch) && "The hook entries are incomplete or have been altered.",
    registration &&
      !readSettings(registration, scope, target.dist).isWired(launch) &&
      `The resident server's entry in ${registration.settingsFile(scope)} is missing or has been altered.`,
    canTry && tryHook(target, launch),
    ...wiring.obstacles(scope),
  ].filter((problem) => typeof problem === "string");
  return {
    ...about,
    state: problems.length === 0 ? "enabled" : "partial",
    problems,
    outdated,
    launch,
    manualStep: wiring.manualStep?.(scope),
  };
}
