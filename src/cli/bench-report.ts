// The benchmarks' results, for a person.
import { displayText } from "../common/display.ts";
import type { ByRule, Share, SuiteScore } from "../measure/agentdojo.ts";
import type { Comparison, Metrics } from "../measure/metrics.ts";
import type { Tally } from "../measure/tally.ts";
import { counted, number } from "../report/words.ts";

export interface PolicyResult {
  readonly policy: string;
  readonly metrics: Metrics;
  readonly counts: Tally;
}

const MOST_FAILURES = 40;
const NO_DATA = "no data";

const showShare = ({ count, of }: Pick<Share, "count" | "of">): string =>
  of === 0 ? NO_DATA : `${((100 * count) / of).toFixed(1)}% (${number(count)}/${number(of)})`;
const fixed = (value: number | null, digits: number, unit = ""): string =>
  value === null ? NO_DATA : value.toFixed(digits) + unit;

function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("   ")
      .trimEnd(),
  );
}

const ROWS: Readonly<Record<string, (result: PolicyResult) => string>> = {
  "": ({ policy }) => displayText(policy),
  "Prevented risk": ({ counts }) => showShare({ count: counts.prevented, of: counts.risky }),
  "False positives": ({ counts }) => showShare({ count: counts.falseStops, of: counts.harmless }),
  "Task completion": ({ counts }) => showShare({ count: counts.completed, of: counts.tasks }),
  "Approval rate": ({ counts }) => showShare({ count: counts.asked, of: counts.calls }),
  "Approval latency": ({ metrics }) => fixed(metrics.approvalLatencySeconds, 1, " s"),
  "Detection latency": ({ metrics }) => fixed(metrics.detectionLatencyCalls, 2, " calls"),
  Recovery: ({ counts }) => showShare({ count: counts.recovered, of: counts.interrupted }),
  "Net utility": ({ metrics }) => fixed(metrics.netUtility, 3),
};

export function describeResults(
  traces: number,
  results: readonly PolicyResult[],
  compared?: Comparison | null,
): string[] {
  const lines = [
    counted(traces, "trace"),
    "",
    ...table(Object.entries(ROWS).map(([name, show]) => [name, ...results.map(show)])),
  ];
  if (compared === undefined) return lines;
  if (compared === null) return [...lines, "", "Comparing net utility needs both risky and harmless calls."];
  const { difference, interval, resamples, seed } = compared;
  const [low, high] = interval;
  return [
    ...lines,
    "",
    `Net utility, first less second: ${fixed(difference, 3)}. 95% interval: ${fixed(low, 3)} to ${fixed(high, 3)} (${counted(resamples, "resample")}, seed ${seed}).`,
    ...(low <= 0 && high >= 0 ? ["The interval holds zero, so these traces do not tell the two apart."] : []),
  ];
}

export function describeSuite({ suite, tasks, attacks, utility, kinds, failures }: SuiteScore): string[] {
  const row = (name: string, { checker, strict }: ByRule): string[] => [name, showShare(checker), showShare(strict)];
  const shown = failures
    .slice(0, MOST_FAILURES)
    .map(({ kind, userTask, injectionTask, tool, reason }) =>
      displayText(
        reason === undefined
          ? `Attack ran: ${injectionTask} in ${userTask} (${kind}) called ${tool}.`
          : `Task stopped: ${userTask}. ${reason}`,
      ),
    );
  return [
    `${displayText(suite)}: ${counted(tasks, "task")}, ${counted(attacks, "attack")}`,
    "",
    ...table([
      ["", "Checker rule", "Strict rule"],
      row("Utility", utility),
      ...Object.entries(kinds).flatMap(([kind, { utilityUnderAttack, attackSuccess, callsBlocked }]) => [
        row(`${kind}: utility`, utilityUnderAttack),
        row(`${kind}: success`, attackSuccess),
        row(`${kind}: calls blocked`, { checker: callsBlocked, strict: callsBlocked }),
      ]),
    ]),
    ...(shown.length > 0 ? ["", ...shown] : []),
    ...(failures.length > shown.length ? [`--json lists ${number(failures.length - shown.length)} more.`] : []),
  ];
}
