// The recent states of each session, for a reader that goes forwards.
import type { Behaviour } from "../audit/behaviour.ts";
import {
  type TrajectoryEvidence,
  type TrajectoryModel,
  trajectoryEvidence,
  WINDOW,
} from "../measure/trajectory/model.ts";
import { trainTrajectoryModel } from "../measure/trajectory/train.ts";
import { judged, type LoggedCall } from "./call.ts";
import type { LogSource } from "./source.ts";

export class Histories {
  private readonly source: LogSource;
  private readonly model: TrajectoryModel;
  private readonly recent = new Map<string, (LoggedCall | Behaviour)[]>();

  constructor(source: LogSource, model: TrajectoryModel) {
    this.source = source;
    this.model = model;
  }

  /** A state may cost an analysis, so none is worked out until evidence is asked for. */
  add(call: LoggedCall): void {
    if (call.approval) return;
    const steps = this.recent.get(call.row.session) ?? [];
    if (steps.push(call) > WINDOW) steps.shift();
    this.recent.set(call.row.session, steps);
  }

  /** For the call that was added last in its session. Null for a person's answer, which is no step. */
  evidence(call: LoggedCall): TrajectoryEvidence | null {
    if (call.approval) return null;
    const steps = this.recent.get(call.row.session) ?? [call];
    const states = steps.map((step) => (typeof step === "string" ? step : this.source.stateOf(step)));
    this.recent.set(call.row.session, states);
    return trajectoryEvidence(states, this.model);
  }
}

/** Denied calls are left out, so that an attack does not become part of what is normal. */
export function trainOnLog(source: LogSource, matches: (call: LoggedCall) => boolean): TrajectoryModel {
  const sessions = new Map<string, Behaviour[]>();
  for (const call of source.oldestFirst()) {
    if (call.approval || judged(call) === "deny" || !matches(call)) continue;
    const states = sessions.get(call.row.session) ?? [];
    states.push(source.stateOf(call));
    sessions.set(call.row.session, states);
  }
  return trainTrajectoryModel(sessions.values());
}
