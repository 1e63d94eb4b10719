import { BEHAVIOURS, type Behaviour } from "../../audit/behaviour.ts";
import { type Counts, checkStates, START, surprisalOf, type TrajectoryModel, WINDOW } from "./model.ts";

export const MODEL_VERSION = 1;

const QUANTILE_STEPS = 200;

/** Learns from sessions of normal work, each a list of its calls' states. */
export function trainTrajectoryModel(given: Iterable<readonly Behaviour[]>): TrajectoryModel {
  const sessions = [...given].filter((states) => states.length > 0);
  if (sessions.length === 0) throw new RangeError("There are no calls to train on.");
  const zeros = (): object => Object.fromEntries(BEHAVIOURS.map((state) => [state, 0]));
  const counts = Object.fromEntries([START, ...BEHAVIOURS].map((from) => [from, zeros()])) as Record<
    keyof Counts,
    Record<Behaviour, number>
  >;
  for (const states of sessions) {
    checkStates(states);
    for (const [at, state] of states.entries()) counts[states[at - 1] ?? START][state]++;
  }
  const surprisals = Float64Array.from(
    sessions.flatMap((states) =>
      states.map((_, at) => surprisalOf(counts, states.slice(Math.max(0, at + 1 - WINDOW), at + 1))),
    ),
  ).sort();
  const quantiles = Array.from(
    { length: QUANTILE_STEPS + 1 },
    (_, step) => surprisals[Math.round((step / QUANTILE_STEPS) * (surprisals.length - 1))] ?? 0,
  );
  return { version: MODEL_VERSION, sessions: sessions.length, counts, quantiles };
}
