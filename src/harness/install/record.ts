// Which settings files `enable` has wired, and how. It lets a hook tell the user's own `disable` from tampering.
import { isObject } from "../../common/objects.ts";
import { stateFolder } from "../../common/state-folder.ts";
import { unlessMissing } from "../../storage/files.ts";
import type { Environment, JsonObject, Launch } from "../harness.ts";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

export type Launches = Readonly<Record<string, Launch>>;

export function homeFolder(env: Environment): string {
  return path.resolve(env.HOME || env.USERPROFILE || process.getBuiltinModule("node:os").homedir());
}

export function hooksFolder(env: Environment): string {
  return path.join(stateFolder(homeFolder(env)), "hooks");
}

export function recordFile(env: Environment): string {
  return path.join(hooksFolder(env), "wired.json");
}

/** Undefined when there is no such file. */
export function readIfThere(file: string): string | undefined {
  return unlessMissing(() => fs.readFileSync(file, "utf8"));
}

/** A missing or blank file is empty. Undefined when the text is not a JSON object. */
export function readJsonObject(file: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(readIfThere(file)?.trim() || "{}");
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** By settings file. */
export function recordedLaunches(env: Environment): Launches {
  const launches = readJsonObject(recordFile(env))?.launches;
  return isObject(launches) ? (launches as Launches) : {};
}

export function recordText(launches: Readonly<Record<string, Launch | undefined>>): string {
  return `${JSON.stringify({ version: 1, launches }, null, 2)}\n`;
}
