// Enabling and disabling, for every harness: first a plan that can be shown, then carrying it out.
import fs from "node:fs";
import path from "node:path";
import { writeAtomically } from "../../storage/files.ts";
import type { Harness, Launch, Scope } from "../harness.ts";
import { backUp, hookFiles, programsBeside } from "./files.ts";
import { lastingNodePath } from "./node-path.ts";
import { hooksFolder, readIfThere, recordedLaunches, recordFile, recordText } from "./record.ts";
import { readSettings } from "./settings.ts";

export interface Target extends Harness {
  readonly scope: Scope;
  /** The folder of the built package. */
  readonly dist: string;
}

export interface Plan {
  readonly file: string;
  /** Undefined when the settings file does not exist. */
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** Written before the settings, so that they never name a missing hook. */
  readonly writes: ReadonlyMap<string, string>;
  /** Removed after the settings. */
  readonly removals: readonly string[];
  /** The change to the file that names a resident server. */
  readonly registration?: Plan;
}

export function launchFor(target: Target): Launch {
  const { protocol, wiring, scope } = target;
  const { bundle, projectScript, title } = wiring;
  if (scope.resident) {
    if (wiring.resident === undefined || scope.managed)
      throw new Error(`This wiring of ${title} has no resident mode.`);
    return wiring.resident.launch(launchFor({ ...target, scope: { ...scope, resident: false } }), scope);
  }
  if (scope.project !== undefined) {
    if (projectScript === undefined) throw new Error(`${title} can be wired only for the user. Leave out --project.`);
    return { node: "node", script: projectScript, inProject: true };
  }
  const script =
    typeof bundle === "string" ? path.join(hooksFolder(scope.env), `${protocol.name}.cjs`) : bundle.script(scope);
  return { node: lastingNodePath(scope.env), script, inProject: false };
}

export function scriptOf({ scope }: Target, launch: Launch): string {
  return path.resolve(scope.project ?? "", launch.script);
}

export function filesOf(target: Target, launch: Launch): ReadonlyMap<string, string> {
  const [{ bundle }, script] = [target.wiring, scriptOf(target, launch)];
  if (typeof bundle !== "string") return bundle.files(target.dist, script);
  return hookFiles(target.dist, bundle, script, launch.inProject);
}

function recordOf({ scope }: Target, file: string, launch: Launch | undefined): [string, string][] {
  const launches = recordedLaunches(scope.env);
  if (scope.project !== undefined || scope.managed || (launch === undefined && !(file in launches))) return [];
  return [[recordFile(scope.env), recordText({ ...launches, [file]: launch })]];
}

/** A launch with no server takes the server out. */
function planRegistration({ wiring, scope, dist }: Target, launch: Launch): Plan | undefined {
  const registration = wiring.resident?.registration(scope, launch);
  if (registration === undefined) return;
  const { file, before, fault, enabled, disabled } = readSettings(registration, scope, dist);
  if (fault !== undefined) throw new Error(`${file} cannot be used, because ${fault}. Nothing was changed.`);
  return { file, before, after: launch.server ? enabled(launch) : disabled(), writes: new Map(), removals: [] };
}

export function planEnable(target: Target): Plan {
  const { wiring, scope, dist } = target;
  const launch = launchFor(target);
  const { file, before, fault, enabled } = readSettings(wiring, scope, dist);
  if (fault !== undefined)
    throw new Error(`${wiring.title} would ignore every hook in ${file}, because ${fault}. Nothing was changed.`);
  const files = filesOf(target, launch);
  const script = scriptOf(target, launch);
  const launcher = readIfThere(script) ?? "";
  // A call that has just read the old launcher has yet to open its program, so that stays until the next upgrade.
  const isSpare = (program: string): boolean =>
    !files.has(program) && !launcher.includes(path.extname(program).slice(1));
  return {
    file,
    before,
    after: enabled(launch),
    writes: new Map([...files, ...recordOf(target, file, launch)].filter(([each, text]) => readIfThere(each) !== text)),
    removals: launcher === files.get(script) ? [] : programsBeside(script).filter(isSpare),
    registration: planRegistration(target, launch),
  };
}

/** The user's copy of the hook stays: a running session calls it until it has seen the new settings. */
export function planDisable(target: Target): Plan {
  const launch = launchFor(target);
  const { file, before, disabled } = readSettings(target.wiring, target.scope, target.dist);
  return {
    file,
    before,
    after: disabled(),
    writes: new Map(recordOf(target, file, undefined)),
    removals: launch.inProject ? [...filesOf(target, launch).keys()].filter((each) => fs.existsSync(each)) : [],
    registration: planRegistration(target, launch),
  };
}

export function changesNothing({ before, after, writes, removals, registration }: Plan): boolean {
  const isRegistered = registration === undefined || changesNothing(registration);
  return before === after && writes.size === 0 && removals.length === 0 && isRegistered;
}

/** Returns the path of the backup, if one was needed. `check` may throw to stop before the settings are touched. */
export function carryOut(
  { file, before, after, writes, removals, registration }: Plan,
  target: Target,
  check?: () => void,
): string | undefined {
  const shared = target.scope.project !== undefined || target.scope.managed;
  const changed = [{ file, before }, registration].find((each) => each && readIfThere(each.file) !== each.before);
  if (changed) throw new Error(`${changed.file} has changed since it was read. Nothing was written: run this again.`);
  const replaced = new Map<string, string>();
  try {
    for (const [each, text] of writes) {
      const earlier = readIfThere(each);
      writeAtomically(each, text, { shared });
      if (earlier !== undefined) replaced.set(each, earlier);
    }
    check?.();
  } catch (error) {
    // The settings may already name these files, so a build that fails its trial must not stay in them.
    for (const [each, text] of replaced) writeAtomically(each, text, { shared });
    throw error;
  }
  if (registration && !changesNothing(registration)) carryOut(registration, target);
  const backup = after !== before && before !== undefined ? backUp(file) : undefined;
  if (after === undefined) fs.rmSync(file, { force: true });
  else if (after !== before) writeAtomically(file, after, { shared });
  for (const each of removals) fs.rmSync(each, { force: true });
  for (const folder of new Set(removals.map((each) => path.dirname(each)))) {
    if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
  return backup;
}
