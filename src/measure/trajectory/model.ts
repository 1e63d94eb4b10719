// A first-order Markov model of how calls follow each other. It explains a sequence, and has no say in any verdict.
import { BEHAVIOURS, type Behaviour } from "../../audit/behaviour.ts";
import shipped from "./default-model.json" with { type: "json" };

/** How many calls are judged together, the newest included. */
export const WINDOW = 6;
export const START = "start";

/** A transition that is less likely than this is unusual. */
const UNUSUAL_BELOW = 0.005;

export type Counts = Readonly<Record<Behaviour | typeof START, Readonly<Record<Behaviour, number>>>>;

export interface TrajectoryModel {
  readonly version: number;
  readonly sessions: number;
  /** How often each state followed another, or opened a session. */
  readonly counts: Counts;
  /** The surprisal of the reference's own calls, at evenly spaced ranks from the least to the greatest. */
  readonly quantiles: readonly number[];
}

export interface Transition {
  readonly from: Behaviour;
  readonly to: Behaviour;
  readonly probability: number;
  /** How often the reference holds it. */
  readonly seen: number;
}

export interface TrajectoryEvidence {
  /** The recent states, ending with the call in question. */
  readonly sequence: readonly Behaviour[];
  /** The mean negative log likelihood of its steps, in nats. */
  readonly surprisal: number;
  /** The share of the reference's calls that were less surprising, from 0 to 100. */
  readonly anomalyPercentile: number;
  /** The last step, if it is rare or was never seen. */
  readonly unusualTransition: Transition | null;
}

export const DEFAULT_TRAJECTORY_MODEL: TrajectoryModel = shipped;

export function isBehaviour(value: unknown): value is Behaviour {
  return BEHAVIOURS.includes(value as Behaviour);
}

export function checkStates(states: readonly Behaviour[]): void {
  for (const state of states) {
    if (!isBehaviour(state)) throw new TypeError(`"${state}" is no state. The states are ${BEHAVIOURS.join(", ")}.`);
  }
}

export function totalOf(row: Counts[Behaviour]): number {
  return BEHAVIOURS.reduce((sum, state) => sum + row[state], 0);
}

/** With Laplace smoothing, so that nothing is impossible. */
function probabilityOf(counts: Counts, from: keyof Counts, to: Behaviour): number {
  return (counts[from][to] + 1) / (totalOf(counts[from]) + BEHAVIOURS.length);
}

/** A sequence shorter than the window is the start of its session, so its first state is a step too. */
export function surprisalOf(counts: Counts, sequence: readonly Behaviour[]): number {
  const costs = sequence
    .map((state, at) => -Math.log(probabilityOf(counts, sequence[at - 1] ?? START, state)))
    .slice(sequence.length < WINDOW ? 0 : 1);
  // Rounded, so that a stored quantile equals the surprisal that it came from.
  return Math.round((costs.reduce((sum, cost) => sum + cost) / costs.length) * 1e4) / 1e4;
}

function percentileOf(surprisal: number, quantiles: readonly number[]): number {
  const above = quantiles.findIndex((each) => each >= surprisal);
  if (above <= 0) return above === 0 ? 0 : 100;
  const [low = 0, high = 0] = quantiles.slice(above - 1);
  const rank = above - 1 + (surprisal - low) / (high - low);
  return Math.floor((rank / (quantiles.length - 1)) * 1000) / 10;
}

/** The evidence on the last of `states`, which are one session's calls in order. Only the last six matter. */
export function trajectoryEvidence(
  states: readonly Behaviour[],
  { counts, quantiles }: TrajectoryModel = DEFAULT_TRAJECTORY_MODEL,
): TrajectoryEvidence {
  const sequence = states.slice(-WINDOW);
  const [from, to] = [sequence.at(-2), sequence.at(-1)];
  checkStates(sequence);
  if (to === undefined) throw new RangeError("A sequence needs at least one state.");
  const surprisal = surprisalOf(counts, sequence);
  const probability = probabilityOf(counts, from ?? START, to);
  // Smoothing makes every way out of a rare state look likely, even one that was never taken.
  const isUnusual = from !== undefined && (probability < UNUSUAL_BELOW || counts[from][to] === 0);
  return {
    sequence,
    surprisal,
    anomalyPercentile: percentileOf(surprisal, quantiles),
    unusualTransition: isUnusual ? { from, to, probability, seen: counts[from][to] } : null,
  };
}
