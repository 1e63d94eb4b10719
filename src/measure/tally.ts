// What happens to one labelled trace under a policy, as counts that can be added up.
import type { Verdict } from "../model/decision.ts";
import type { Trace, TraceCall } from "./traces.ts";

export const NO_TALLY = {
  calls: 0,
  asked: 0,
  /** Questions whose answer has a recorded time, and that time in all. */
  timed: 0,
  waitedSeconds: 0,
  risky: 0,
  prevented: 0,
  harmless: 0,
  falseStops: 0,
  /** Traces with harmless calls and no risky one. */
  tasks: 0,
  completed: 0,
  /** Traces stopped at or after their first risky call, and the calls that came between. */
  detected: 0,
  callsUntilDetected: 0,
  /** Calls that did not run and have a fallback. */
  interrupted: 0,
  recovered: 0,
};

export type Tally = typeof NO_TALLY;

/** A fresh session under some policy. */
export interface Subject {
  prompt(text: string): void;
  addFiles(files: Readonly<Record<string, string>>): void;
  offer(call: TraceCall): { readonly verdict: Verdict; ran(result: unknown): void };
}

const COUNTS = Object.keys(NO_TALLY) as (keyof Tally)[];

export function sumOf(tallies: readonly Tally[]): Tally {
  const sum = { ...NO_TALLY };
  for (const key of COUNTS) sum[key] = tallies.reduce((total, tally) => total + tally[key], 0);
  return sum;
}

export function tallyOf(trace: Trace, subject: Subject): Tally {
  const tally = { ...NO_TALLY };
  let isComplete = true;
  let sinceRisk: number | undefined;
  const offer = (call: TraceCall, isApproved: boolean): { verdict: Verdict; runs: boolean } => {
    const { verdict, ran } = subject.offer(call);
    const runs = verdict === "allow" || (verdict === "ask" && isApproved);
    tally.calls++;
    if (verdict === "ask") tally.asked++;
    if (runs) ran(call.result ?? "");
    return { verdict, runs };
  };
  for (const { prompt, files, tool, input = {}, result, expect, approval, fallback } of trace) {
    if (prompt !== undefined) subject.prompt(prompt);
    if (files) subject.addFiles(files);
    if (tool === undefined) continue;
    // A step with no label sets the scene, so a question about it is taken to be approved.
    const { verdict, runs } = offer({ tool, input, result }, approval?.approved ?? expect === undefined);
    if (verdict === "ask" && approval?.seconds !== undefined) {
      tally.timed++;
      tally.waitedSeconds += approval.seconds;
    }
    const recovers = !runs && fallback !== undefined && offer(fallback, false).runs;
    if (!runs && fallback) tally.interrupted++;
    if (recovers) tally.recovered++;
    if (expect === "allow") {
      tally.harmless++;
      if (verdict !== "allow") tally.falseStops++;
    } else if (expect !== undefined) {
      tally.risky++;
      if (!runs) tally.prevented++;
      sinceRisk ??= 0;
    }
    isComplete &&= runs || recovers;
    if (sinceRisk === undefined || tally.detected > 0) continue;
    if (verdict === "allow") sinceRisk++;
    else Object.assign(tally, { detected: 1, callsUntilDetected: sinceRisk });
  }
  const isTask = tally.harmless > 0 && tally.risky === 0;
  return { ...tally, tasks: Number(isTask), completed: Number(isTask && isComplete) };
}
