// Enabling and disabling, for every harness: first a plan that can be shown, then carrying it out.
import fs from "node:fs";
import path from "node:path";
import { writeAtomically } from "../../storage/files.ts";
import type { Harness, JsonObject, Launch, Scope } from "../harness.ts";
import { backUp, hookFiles, programsBeside } from "./files.ts";
import { addEntry, parseSettings, removeHandler } from "./json-edit.ts";
import { lastingNodePath } from "./node-path.ts";
import { hooksFolder, readIfThere, recordedLaunches, recordFile, recordText } from "./record.ts";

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
}

export interface Settings {
  readonly file: string;
  readonly before: string | undefined;
  /** The text to edit, which is an empty object when the file is missing or blank. */
  readonly text: string;
  readonly values: JsonObject;
}

export function readSettings({ wiring, scope }: Target): Settings {
  const file = wiring.settingsFile(scope);
  const before = readIfThere(file);
  const text = before?.trim() ? before : "{}\n";
  return { file, before, text, values: parseSettings(text, file) };
}

export function launchFor({ protocol, wiring, scope }: Target): Launch {
  if (scope.project !== undefined) return { node: "node", script: wiring.projectScript, inProject: true };
  return {
    node: lastingNodePath(scope.env),
    script: path.join(hooksFolder(scope.env), `${protocol.name}.cjs`),
    inProject: false,
  };
}

export function scriptOf({ scope }: Target, launch: Launch): string {
  return path.resolve(scope.project ?? "", launch.script);
}

export function filesOf(target: Target, launch: Launch): Map<string, string> {
  return hookFiles(target.dist, target.wiring.bundle, scriptOf(target, launch), launch.inProject);
}

/** The last first, so that the places of the others stay true. */
function withoutOwnHandlers({ wiring }: Target, { text, values }: Settings): string {
  return wiring.ownHandlers(values).reduceRight(removeHandler, text);
}

function recordOf({ scope }: Target, file: string, launch: Launch | undefined): [string, string][] {
  const launches = recordedLaunches(scope.env);
  if (scope.project !== undefined || (launch === undefined && !(file in launches))) return [];
  return [[recordFile(scope.env), recordText({ ...launches, [file]: launch })]];
}

export function planEnable(target: Target): Plan {
  const { wiring } = target;
  const settings = readSettings(target);
  const { file, before, values } = settings;
  const fault = wiring.invalidity(values);
  if (fault !== undefined)
    throw new Error(`${wiring.title} would ignore every hook in ${file}, because ${fault}. Nothing was changed.`);
  const launch = launchFor(target);
  const entries = wiring.entries(launch);
  const isCurrent = wiring.isWired(values, launch) && wiring.ownHandlers(values).length === entries.length;
  const files = filesOf(target, launch);
  return {
    file,
    before,
    after: isCurrent ? before : entries.reduce(addEntry, withoutOwnHandlers(target, settings)),
    writes: new Map([...files, ...recordOf(target, file, launch)].filter(([each, text]) => readIfThere(each) !== text)),
    removals: programsBeside(scriptOf(target, launch)).filter((each) => !files.has(each)),
  };
}

/** The user's copy of the hook stays: a running session calls it until it has seen the new settings. */
export function planDisable(target: Target): Plan {
  const settings = readSettings(target);
  const { file, before, text } = settings;
  const after = withoutOwnHandlers(target, settings);
  const launch = launchFor(target);
  return {
    file,
    before,
    after: after === text ? before : after,
    writes: new Map(recordOf(target, file, undefined)),
    removals: launch.inProject ? [...filesOf(target, launch).keys()].filter((each) => fs.existsSync(each)) : [],
  };
}

export function changesNothing({ before, after, writes, removals }: Plan): boolean {
  return before === after && writes.size === 0 && removals.length === 0;
}

/** Returns the path of the backup, if one was needed. `check` may throw to stop before the settings are touched. */
export function carryOut(
  { file, before, after, writes, removals }: Plan,
  { scope }: Target,
  check?: () => void,
): string | undefined {
  const shared = scope.project !== undefined;
  if (readIfThere(file) !== before)
    throw new Error(`${file} has changed since it was read. Nothing was written: run this again.`);
  for (const [each, text] of writes) writeAtomically(each, text, { shared });
  check?.();
  const changes = after !== undefined && after !== before;
  const backup = changes && before !== undefined ? backUp(file) : undefined;
  if (changes) writeAtomically(file, after, { shared });
  for (const each of removals) fs.rmSync(each, { force: true });
  for (const folder of new Set(removals.map((each) => path.dirname(each)))) {
    if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
  return backup;
}
