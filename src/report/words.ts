// Wording that the terminal and the page share.
import type { TrajectoryEvidence } from "../measure/trajectory/model.ts";
import type { LoggedCall } from "./call.ts";

export const number = (value: number): string => value.toLocaleString("en");
export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function describeScore({ surprisal, anomalyPercentile }: TrajectoryEvidence): string {
  return `surprisal ${surprisal.toFixed(2)}, percentile ${Math.floor(anomalyPercentile)}`;
}

/** What a row says besides its verdict: a person's answer, or what monitor mode held back. */
export function remarkOn({ approval, wouldBe }: LoggedCall): string {
  if (approval) return approval === "approved" ? "approved" : "refused";
  return wouldBe ? `would ${wouldBe}` : "";
}
