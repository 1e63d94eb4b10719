// The model that a user has trained, as a file.

import fs from "node:fs";
import { BEHAVIOURS } from "../../audit/behaviour.ts";
import { errorMessage } from "../../common/errors.ts";
import { childOf } from "../../common/paths.ts";
import { stateFolder } from "../../common/state-folder.ts";
import { unlessMissing, writeAtomically } from "../../storage/files.ts";
import { START, type TrajectoryModel } from "./model.ts";
import { MODEL_VERSION } from "./train.ts";

export function trajectoryModelPath(home: string): string {
  return childOf(stateFolder(home), "trajectory.json");
}

export function saveTrajectoryModel(path: string, model: TrajectoryModel): void {
  writeAtomically(path, `${JSON.stringify(model, null, 2)}\n`);
}

function checked(model: TrajectoryModel): TrajectoryModel {
  if (model?.version > MODEL_VERSION)
    throw new Error(`it has format ${model.version}, so it needs a newer agent-shield`);
  const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;
  const isSound =
    model?.version === MODEL_VERSION &&
    isCount(model.sessions) &&
    ([START, ...BEHAVIOURS] as const).every((from) => BEHAVIOURS.every((to) => isCount(model.counts?.[from]?.[to]))) &&
    Array.isArray(model.quantiles) &&
    model.quantiles.length > 1 &&
    model.quantiles.every((each, at) => Number.isFinite(each) && each >= (model.quantiles[at - 1] ?? 0));
  if (!isSound) throw new Error("it is not a trajectory model");
  return model;
}

/** Undefined when there is no such file. Throws for one that cannot be used. */
export function loadTrajectoryModel(path: string): TrajectoryModel | undefined {
  try {
    const stats = unlessMissing(() => fs.statSync(path));
    if (stats === undefined) return undefined;
    if (!stats.isFile()) throw new Error("it is not a regular file");
    return checked(JSON.parse(new TextDecoder().decode(fs.readFileSync(path))));
  } catch (error) {
    throw new Error(`Cannot use ${path}: ${errorMessage(error)}`, { cause: error });
  }
}
