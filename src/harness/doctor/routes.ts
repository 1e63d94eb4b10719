// Each way in which a harness has been given the guard, and whether it works. Nothing here names a harness.

import { spawnSync } from "node:child_process";
import path from "node:path";
import { errorMessage } from "../../common/errors.ts";
import { isSupportedNode, OLDEST_NODE } from "../../common/node-version.ts";
import type { Launch, PluginInstall, Scope } from "../harness.ts";
import { enableCommand } from "../install/command.ts";
import { statusOf, tryHook } from "../install/health.ts";
import type { Target } from "../install/plan.ts";
import { readIfThere } from "../install/record.ts";
import { sameText } from "../install/settings.ts";
import { type Check, causeAndFix, fail, hasFailure, ok, warn } from "./check.ts";

export interface Route {
  readonly kind: "user" | "project" | "managed" | "plugin";
  /** The settings file, or the plugin's folder. */
  readonly place: string;
  readonly resident: boolean;
  readonly checks: readonly Check[];
  /** What the user may still have to do in the harness itself. */
  readonly manualStep?: string;
}

const NODE_TIMEOUT_MS = 10_000;
const INSTALL_NODE = `Install Node ${OLDEST_NODE} or later, and put it on the PATH that the harness starts with.`;

/** Wiring that is shared between machines finds Node by its name. */
function nodeOnPath({ node }: Launch, { env }: Scope): Check[] {
  if (path.isAbsolute(node)) return [];
  const options = { env: { PATH: env.PATH, SystemRoot: env.SystemRoot }, cwd: path.dirname(process.execPath) };
  const { stdout, error } = spawnSync(node, ["--version"], { ...options, encoding: "utf8", timeout: NODE_TIMEOUT_MS });
  if (!error && isSupportedNode(stdout)) return [];
  return [fail(error ? "There is no Node on PATH." : "The Node on PATH is too old for the hook.", INSTALL_NODE)];
}

const orProven = (checks: readonly Check[]): readonly Check[] =>
  hasFailure(checks) ? checks : [ok("The hook ran, and denied a destructive test call."), ...checks];

function staleCopy({ inProject }: Launch, fix: string): Check {
  const message = "The installed hook is from another build, or has been changed.";
  return inProject ? fail(`${message} As a repository's own code, it was not run.`, fix) : warn(message, fix);
}

function wiredRoute(kind: Route["kind"], target: Target): Route[] {
  const { wiring, scope } = target;
  const place = wiring.settingsFile(scope);
  try {
    const { launch, problems, outdated, manualStep } = statusOf(target);
    if (launch === undefined) return [];
    const obstacles = wiring.obstacles(scope);
    const repair = `Run: ${enableCommand(target, launch)}`;
    const fixFor = (problem: string): string =>
      problem.includes(" ignores this file") ? `Correct that value in ${place}.` : repair;
    const checks = [
      ...problems.map((each) => (obstacles.includes(each) ? fail(...causeAndFix(each)) : fail(each, fixFor(each)))),
      ...nodeOnPath(launch, scope),
      ...(outdated ? [staleCopy(launch, repair)] : []),
    ];
    return [{ kind, place, resident: launch.server !== undefined, checks: orProven(checks), manualStep }];
  } catch (error) {
    // A damaged file matters only if it was meant to start the guard.
    if (!mayWireGuard(place)) return [];
    const cause = errorMessage(error).replace(" Nothing was changed.", "");
    return [{ kind, place, resident: false, checks: [fail(cause, "Repair that file, and run doctor again.")] }];
  }
}

function mayWireGuard(file: string): boolean {
  try {
    return readIfThere(file)?.replaceAll("\0", "").includes("agent-shield") ?? false;
  } catch {
    return true;
  }
}

function pluginRoute(target: Target, { folder, launch, repair, obstacles }: PluginInstall): Route {
  const { bundle } = target.wiring;
  const node = nodeOnPath(launch, target.scope);
  const fault = node.length === 0 ? tryHook(target, launch) : undefined;
  const built = typeof bundle === "string" ? readIfThere(path.join(target.dist, "hooks", `${bundle}.cjs`)) : undefined;
  const checks = [
    ...obstacles.map((each) => fail(...causeAndFix(each))),
    ...node,
    ...(fault ? [fail(fault, `Run: ${repair}`)] : []),
    ...(built && !sameText(readIfThere(launch.script), built) ? [staleCopy(launch, `Run: ${repair}`)] : []),
  ];
  return { kind: "plugin", place: folder, resident: false, checks: orProven(checks) };
}

/** `target` has the user's scope. `projects` are the folders whose settings may wire the guard too. */
export function routesOf(target: Target, projects: readonly string[]): Route[] {
  const { wiring, managed, scope } = target;
  const plugin = target.plugin?.(scope);
  const inProjects = (wiring.projectScript === undefined ? [] : projects)
    .map((project) => ({ ...target, scope: { ...scope, project } }))
    .filter((each) => wiring.settingsFile(each.scope) !== wiring.settingsFile(scope));
  return [
    ...(managed ? wiredRoute("managed", { ...target, wiring: managed, scope: { ...scope, managed: true } }) : []),
    ...wiredRoute("user", target),
    ...inProjects.flatMap((each) => wiredRoute("project", each)),
    ...(plugin ? [pluginRoute(target, plugin)] : []),
  ];
}
