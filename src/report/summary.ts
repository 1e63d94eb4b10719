// All that the report says of a log. One pass counts, and a second gathers the calls of the sessions that are drawn.
import type { TrajectoryModel, Transition } from "../measure/trajectory/model.ts";
import type { LoggedCall } from "./call.ts";
import { type Filter, matcherFor } from "./filter.ts";
import { type Flow, FlowPicker } from "./flow.ts";
import { Histories } from "./histories.ts";
import type { LogSource } from "./source.ts";
import type { ExplainedCall } from "./tail.ts";
import { noCalls, stopsIn, Tally, type VerdictCounts } from "./tally.ts";
import { type Timeline, TimelineBuilder } from "./timeline.ts";

const MOST_SESSIONS = 200;
/** The page's steps are shared among its sessions, within the bounds below. */
const STEPS = { inAll: 2_400, fewest: 12, most: 300 };

export interface SessionSummary extends VerdictCounts {
  readonly id: string;
  readonly cwd: string;
  readonly start: number;
  end: number;
  monitored: number;
  unusual: number;
}

export interface TransitionCount extends Transition {
  calls: number;
  stopped: number;
}

export interface Summary {
  readonly tally: Tally;
  readonly first: number;
  readonly last: number;
  readonly timeline: Timeline;
  readonly transitions: readonly TransitionCount[];
  readonly sessionCount: number;
  /** Those with a deny come first, then those with another objection, and the newest first among each. */
  readonly sessions: readonly (SessionSummary & { readonly flow: Flow })[];
}

function* explained(
  source: LogSource,
  model: TrajectoryModel,
  isFollowed: (call: LoggedCall) => boolean,
  matches: (call: LoggedCall) => boolean,
): Generator<ExplainedCall> {
  const histories = new Histories(source, model);
  for (const call of source.oldestFirst()) {
    if (!isFollowed(call)) continue;
    histories.add(call);
    if (matches(call)) yield { call, trajectory: histories.evidence(call) };
  }
}

const gravity = (session: SessionSummary): number =>
  session.deny > 0 ? 2 : Math.sign(stopsIn(session) + session.monitored);

export function summarise(source: LogSource, filter: Filter, model: TrajectoryModel): Summary {
  const [tally, times, matches] = [new Tally(), new TimelineBuilder(), matcherFor(filter)];
  const sessions = new Map<string, SessionSummary>();
  const transitions = new Map<string, TransitionCount>();
  let lastSeq = 0;
  for (const { call, trajectory } of explained(source, model, () => true, matches)) {
    const { row, cwd, time, verdict } = call;
    lastSeq = Math.max(lastSeq, row.seq);
    tally.add(call);
    if (call.approval) continue;
    times.add(call);
    const id = row.session;
    const session = sessions.get(id) ?? { id, cwd, start: time, end: time, ...noCalls(), monitored: 0, unusual: 0 };
    sessions.set(id, session);
    session[verdict]++;
    session.end = time;
    if (call.wouldBe) session.monitored++;
    const unusual = trajectory?.unusualTransition;
    if (!unusual) continue;
    session.unusual++;
    const key = `${unusual.from} ${unusual.to}`;
    const count = transitions.get(key) ?? { ...unusual, calls: 0, stopped: 0 };
    transitions.set(key, count);
    count.calls++;
    if (verdict !== "allow") count.stopped++;
  }

  const drawn = [...sessions.values()].sort((a, b) => gravity(b) - gravity(a) || b.end - a.end).slice(0, MOST_SESSIONS);
  const steps = Math.min(STEPS.most, Math.max(STEPS.fewest, Math.floor(STEPS.inAll / drawn.length)));
  const pickers = new Map(drawn.map((session) => [session.id, { session, picker: new FlowPicker(steps) }]));
  for (const step of explained(source, model, ({ row }) => pickers.has(row.session), matches)) {
    // Rows that came after the first pass are in none of its counts.
    if (step.call.row.seq > lastSeq) break;
    pickers.get(step.call.row.session)?.picker.add(step);
  }
  return {
    tally,
    first: times.first,
    last: times.last,
    timeline: times.timeline(),
    transitions: [...transitions.values()].sort((a, b) => b.stopped - a.stopped || b.calls - a.calls),
    sessionCount: sessions.size,
    sessions: [...pickers.values()].map(({ session, picker }) => ({ ...session, flow: picker.flow() })),
  };
}
