// Calls over time, in a bounded number of equal periods.
import type { LoggedCall } from "./call.ts";
import { noCalls, type VerdictCounts } from "./tally.ts";

const MINUTE = 60_000;
const DAY_IN_MINUTES = 1_440;
const MOST_PERIODS = 64;
const FEWEST_PERIODS = 24;
const ROUND_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720];

export interface Period extends VerdictCounts {
  readonly start: number;
}

export interface Timeline {
  /** The length of each period. */
  readonly minutes: number;
  readonly periods: readonly Period[];
}

export class TimelineBuilder {
  first: number = Infinity;
  last: number = -Infinity;
  private readonly byMinute = new Map<number, VerdictCounts>();

  add({ time, verdict }: LoggedCall): void {
    const minute = Math.floor(time / MINUTE);
    const counts = this.byMinute.get(minute) ?? noCalls();
    counts[verdict]++;
    this.byMinute.set(minute, counts);
    this.first = Math.min(this.first, time);
    this.last = Math.max(this.last, time);
  }

  timeline(): Timeline {
    if (this.byMinute.size === 0) return { minutes: 1, periods: [] };
    const shortest = (this.last - this.first) / MINUTE / (MOST_PERIODS - 1);
    const minutes =
      ROUND_MINUTES.find((each) => each >= shortest) ?? Math.ceil(shortest / DAY_IN_MINUTES) * DAY_IN_MINUTES;
    const placeOf = (time: number): number => Math.floor(time / MINUTE / minutes);
    const first = Math.min(placeOf(this.first), placeOf(this.last) + 1 - FEWEST_PERIODS);
    const periods = Array.from({ length: placeOf(this.last) - first + 1 }, (_, at) => ({
      start: (first + at) * minutes * MINUTE,
      ...noCalls(),
    }));
    for (const [minute, { allow, ask, deny }] of this.byMinute) {
      const period = periods[placeOf(minute * MINUTE) - first];
      if (period)
        Object.assign(period, { allow: period.allow + allow, ask: period.ask + ask, deny: period.deny + deny });
    }
    return { minutes, periods };
  }
}
