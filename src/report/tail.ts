// The end of a log: its last calls with their evidence, and then those that are added. The cost is that of the rows read.
import { type TrajectoryEvidence, type TrajectoryModel, WINDOW } from "../measure/trajectory/model.ts";
import type { LoggedCall } from "./call.ts";
import { type Filter, matcherFor } from "./filter.ts";
import { Histories } from "./histories.ts";
import type { LogSource } from "./source.ts";

/** How far past the oldest call shown a session's earlier calls are looked for. */
const LOOK_BACK = 5_000;
/** A clock may be set back, so one old row does not mean that all before it are older. */
const OLD_ROWS_TO_STOP = 1_000;

export interface ExplainedCall {
  readonly call: LoggedCall;
  readonly trajectory: TrajectoryEvidence | null;
}

/** Newest first, until the calls are older than `since`. */
export function* callsSince(source: LogSource, since: number = -Infinity): Generator<LoggedCall> {
  let old = 0;
  for (const call of source.newestFirst()) {
    old = call.time < since ? old + 1 : 0;
    if (old > OLD_ROWS_TO_STOP) return;
    yield call;
  }
}

export class Tail {
  private readonly source: LogSource;
  private readonly filter: Filter;
  private readonly matches: (call: LoggedCall) => boolean;
  private readonly histories: Histories;
  private newest: LoggedCall | undefined;

  constructor(source: LogSource, filter: Filter, model: TrajectoryModel) {
    this.source = source;
    this.filter = filter;
    this.matches = matcherFor(filter);
    this.histories = new Histories(source, model);
  }

  /** The last `count` matches, newest last. `onMatch` sees those too, and the older ones that were read for history. */
  last(count: number, onMatch?: (call: LoggedCall) => void): ExplainedCall[] {
    const kept: { call: LoggedCall; isShown: boolean }[] = [];
    /** How many earlier calls each session still needs. Recent sessions get theirs too, for `added`. */
    const wanted = new Map<string, number>();
    let [read, shown, readPast] = [0, 0, 0];
    for (const call of callsSince(this.source, this.filter.since)) {
      this.newest ??= call;
      const { session } = call.row;
      const isMatch = this.matches(call);
      const isShown = isMatch && shown < count;
      if (isMatch) onMatch?.(call);
      if (isShown) shown++;
      if (isShown || (read++ < LOOK_BACK && !wanted.has(session))) wanted.set(session, WINDOW);
      const needed = wanted.get(session) ?? 0;
      if (needed > 0) kept.push({ call, isShown });
      if (needed > 0 && !call.approval) wanted.set(session, needed - 1);
      if (shown >= count && readPast++ > LOOK_BACK) break;
    }
    return kept.reverse().flatMap(({ call, isShown }) => this.explain(call, isShown));
  }

  /** The matches that were logged since the last look. A rotation makes no difference, and a new log is read whole. */
  added(): ExplainedCall[] {
    const fresh: LoggedCall[] = [];
    const { newest } = this;
    for (const call of this.source.newestFirst()) {
      if (newest && call.row.seq <= newest.row.seq && call.time <= newest.time) break;
      fresh.push(call);
    }
    this.newest = fresh[0] ?? newest;
    return fresh.reverse().flatMap((call) => this.explain(call, this.matches(call)));
  }

  private explain(call: LoggedCall, isShown: boolean): ExplainedCall[] {
    this.histories.add(call);
    return isShown ? [{ call, trajectory: this.histories.evidence(call) }] : [];
  }
}
