// Picks the calls of one session that its graph shows, in bounded memory however long the session is.
import { judged } from "./call.ts";
import type { ExplainedCall } from "./tail.ts";

/** A session this short is shown whole. */
const SHORT = 10;
/** After this many, a rule's stops give way to those of other rules. */
const REPEATS = 3;
const WEIGHT = { plain: 0, edge: 1, repeat: 2, notable: 3, leadUp: 4, ask: 5, deny: 6 } as const;

interface Place {
  /** How many of the session's calls, and how many stopped ones, came before. */
  readonly index: number;
  readonly stopsBefore: number;
}

interface Candidate extends ExplainedCall, Place {
  weight: number;
}

export interface Gap {
  readonly calls: number;
  readonly stopped: number;
}

export interface Flow {
  readonly steps: readonly (ExplainedCall & { readonly number: number; readonly before: Gap })[];
  readonly after: Gap;
}

export class FlowPicker {
  private readonly most: number;
  private readonly repeats = new Map<string, number>();
  private kept: Candidate[] = [];
  private last: Candidate | undefined;
  private next: Place = { index: 0, stopsBefore: 0 };

  constructor(most: number) {
    this.most = most;
  }

  add(step: ExplainedCall): void {
    const candidate = { ...step, ...this.next, weight: this.weigh(step) };
    if (this.last && candidate.weight > WEIGHT.leadUp) this.last.weight = Math.max(this.last.weight, WEIGHT.leadUp);
    if (this.kept.length >= 4 * this.most) this.prune();
    this.kept.push(candidate);
    this.last = candidate;
    this.next = placeAfter(candidate);
  }

  flow(): Flow {
    if (this.last) this.last.weight ||= WEIGHT.edge;
    if (this.next.index > SHORT) this.kept = this.kept.filter(({ weight }) => weight > WEIGHT.plain);
    this.prune();
    let place: Place = { index: 0, stopsBefore: 0 };
    const steps = this.kept.map((candidate) => {
      const before = gapBetween(place, candidate);
      place = placeAfter(candidate);
      return { call: candidate.call, trajectory: candidate.trajectory, number: place.index, before };
    });
    return { steps, after: gapBetween(place, this.next) };
  }

  private weigh({ call, trajectory }: ExplainedCall): number {
    const verdict = judged(call);
    const state = trajectory?.sequence.at(-1) ?? "";
    const crosses = state === "sensitive_read" || state.startsWith("external") || call.labels.length > 0;
    if (verdict === "allow" && !crosses && !trajectory?.unusualTransition && !call.approval)
      return this.next.index === 0 ? WEIGHT.edge : WEIGHT.plain;
    const kind = `${verdict} ${call.rule} ${verdict === "allow" ? state : ""}`;
    const seen = this.repeats.get(kind) ?? 0;
    this.repeats.set(kind, seen + 1);
    if (verdict === "allow") return seen < REPEATS ? WEIGHT.notable : WEIGHT.edge;
    return seen < REPEATS ? WEIGHT[verdict] : WEIGHT.repeat + (verdict === "deny" ? 2 : 0);
  }

  private prune(): void {
    const weightiest = this.kept.sort((a, b) => b.weight - a.weight || b.index - a.index).slice(0, this.most);
    this.kept = weightiest.sort((a, b) => a.index - b.index);
  }
}

function placeAfter({ index, stopsBefore, call }: Candidate): Place {
  if (call.approval) return { index, stopsBefore };
  return { index: index + 1, stopsBefore: stopsBefore + (call.verdict === "allow" ? 0 : 1) };
}

function gapBetween(from: Place, to: Place): Gap {
  return { calls: to.index - from.index, stopped: to.stopsBefore - from.stopsBefore };
}
