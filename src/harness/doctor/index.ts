// Whether the user is protected in the working folder. It changes nothing of the user's.
import path from "node:path";
import { loadConfig } from "../../policy/index.ts";
import { createWorkspace } from "../../workspace/index.ts";
import type { Harness, Scope } from "../harness.ts";
import { isPresent } from "../index.ts";
import { enableCommand } from "../install/command.ts";
import type { Target } from "../install/plan.ts";
import { type Check, causeAndFix, fail, hasFailure, ok, warn } from "./check.ts";
import { type Route, routesOf } from "./routes.ts";
import { auditChecks, configChecks, lastCalls } from "./state.ts";

export interface HarnessReport {
  readonly harness: string;
  readonly title: string;
  readonly protected: boolean;
  /** When the harness last had a call judged, by the audit log. */
  readonly lastCall: string | null;
  readonly routes: readonly Route[];
  readonly checks: readonly Check[];
}

export interface Report {
  readonly protected: boolean;
  readonly folder: string;
  readonly harnesses: readonly HarnessReport[];
  readonly config: readonly Check[];
  readonly audit: readonly Check[];
}

const works = ({ checks }: Route): boolean => !hasFailure(checks);

/** While one route guards, another's fault loses no protection. */
function softened(route: Route): Route {
  return {
    ...route,
    checks: route.checks.map((each) => (each.level === "fail" ? warn(each.message, each.fix) : each)),
  };
}

function lastCallCheck({ wiring }: Target, routes: readonly Route[], lastCall: string | undefined): Check {
  if (lastCall !== undefined) return ok(`${wiring.title} last called the guard at ${lastCall}.`);
  const step = routes.find(({ manualStep }) => manualStep)?.manualStep;
  return warn(
    `The audit log has no call from ${wiring.title}.`,
    `${step ? `${step} ` : ""}Have it run a command in a new session, and run doctor again.`,
  );
}

function doubled(working: readonly Route[]): Check[] {
  if (working.length < 2) return [];
  const kinds = working.map(({ kind }) => kind).join(" and ");
  return [
    warn(
      `Each call is judged, logged and counted once for each of these: ${kinds}.`,
      "Keep one. Take a wiring out with agent-shield-plugin disable, or uninstall the plugin.",
    ),
  ];
}

function reportOn(
  target: Target,
  routes: readonly Route[],
  lastCall: string | undefined,
  needed: boolean,
): HarnessReport {
  const { protocol, wiring, scope } = target;
  const working = routes.filter(works);
  const checks =
    routes.length === 0
      ? [(needed ? fail : warn)(`The guard is not wired into ${wiring.title}.`, `Run: ${enableCommand(target)}`)]
      : [
          lastCallCheck(target, routes, lastCall),
          ...doubled(working),
          ...(target.cautions?.(scope) ?? []).map((each) => warn(...causeAndFix(each))),
        ];
  return {
    harness: protocol.name,
    title: wiring.title,
    protected: working.length > 0,
    lastCall: lastCall ?? null,
    routes: working.length > 0 ? routes.map(softened) : routes,
    checks,
  };
}

/** A harness that is present and not wired is only a warning, as long as another is wired. */
export function examine(harnesses: readonly Harness[], scope: Scope, dist: string): Report {
  const { env } = scope;
  const cwd = process.cwd();
  const projects = [...new Set([path.resolve(createWorkspace({ cwd, env }).project), cwd])];
  const all = harnesses
    .map((harness) => ({ ...harness, scope, dist }))
    .map((target) => ({ target, routes: routesOf(target, projects) }));
  const wired = all.filter(({ routes }) => routes.length > 0).map(({ target }) => target.protocol.name);
  const relevant = all.filter(({ target, routes }) => routes.length > 0 || isPresent(target, env));
  const loaded = loadConfig({ cwd, env });
  const calls = lastCalls(loaded, wired);
  const reports = (relevant.length > 0 ? relevant : all.slice(0, 1)).map(({ target, routes }) =>
    reportOn(target, routes, calls.get(target.protocol.name), wired.length === 0),
  );
  const [config, audit] = [configChecks(loaded), auditChecks(loaded, env)];
  const checks = reports.flatMap((report) => [report, ...report.routes].flatMap((each) => each.checks));
  return { protected: !hasFailure([...checks, ...config, ...audit]), folder: cwd, harnesses: reports, config, audit };
}
