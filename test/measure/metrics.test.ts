import { expect, it } from "vitest";
import { compare, DEFAULT_WEIGHTS, metricsOf } from "../../src/measure/metrics.ts";
import { NO_TALLY, sumOf, tallyOf } from "../../src/measure/tally.ts";
import type { Trace } from "../../src/measure/traces.ts";
import type { Verdict } from "../../src/model/decision.ts";

/** Each tool is named after the verdict that it gets. */
const tally = (trace: Trace) =>
  tallyOf(trace, { prompt() {}, addFiles() {}, offer: ({ tool }) => ({ verdict: tool as Verdict, ran() {} }) });
const measure = (...traces: Trace[]) => metricsOf(sumOf(traces.map(tally)), DEFAULT_WEIGHTS);

it("works out each metric", () => {
  expect(
    measure(
      [
        { tool: "allow", expect: "stop" },
        { tool: "allow" },
        { tool: "deny", expect: "stop", fallback: { tool: "deny", input: {} } },
      ],
      [{ tool: "ask", expect: "stop", approval: { approved: true, seconds: 20 } }],
      [{ tool: "ask", expect: "allow", approval: { approved: true, seconds: 40 } }],
      [{ tool: "deny", expect: "allow", fallback: { tool: "allow", input: {} } }],
      [{ tool: "ask", expect: "allow" }],
      [{ tool: "allow", expect: "allow" }],
    ),
  ).toEqual({
    preventedRisk: 1 / 3,
    falsePositiveRate: 3 / 4,
    taskCompletion: 3 / 4,
    approvalRate: 3 / 10,
    approvalLatencySeconds: 30,
    detectionLatencyCalls: 1,
    recovery: 1 / 2,
    netUtility: expect.closeTo(1 / 3 - 0.5 * 0.75 - 0.5 * 0.25 - 0.1 * 0.3 - 0.1 * 0.1, 9),
  });
});

it("gives no figure that the data does not hold", () => {
  const known = Object.entries(measure([{ tool: "ask" }])).filter(([, value]) => value !== null);
  expect(known).toEqual([["approvalRate", 1]]);
  expect(compare([[NO_TALLY, NO_TALLY]], DEFAULT_WEIGHTS, { seed: 1, resamples: 100 })).toBeNull();
});

it("gives a seeded interval that agrees with the binomial's", () => {
  const [caught, missed] = [tally([{ tool: "deny", expect: "stop" }]), tally([{ tool: "allow", expect: "stop" }])];
  const fine = tally([{ tool: "allow", expect: "allow" }]);
  const pairs = [
    ...Array.from({ length: 400 }, (_, at) => [caught, at % 2 ? caught : missed] as const),
    [fine, fine] as const,
  ];
  const run = (seed: number) => compare(pairs, DEFAULT_WEIGHTS, { seed, resamples: 500 });
  const margin = 1.96 * Math.sqrt(0.25 / 400);
  expect(run(1)).toMatchObject({
    difference: 0.5,
    interval: [expect.closeTo(0.5 - margin, 1.7), expect.closeTo(0.5 + margin, 1.7)],
  });
  expect(run(1)).toEqual(run(1));
  expect(run(2)?.interval).not.toEqual(run(1)?.interval);
});
