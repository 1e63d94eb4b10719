import fs from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  BEHAVIOURS,
  type Behaviour,
  behaviourOfCall,
  loadTrajectoryModel,
  trainTrajectoryModel,
  trajectoryEvidence,
} from "../../src/measure/trajectory/index.ts";
import { saveTrajectoryModel } from "../../src/measure/trajectory/store.ts";
import { createSandbox } from "../support/sandbox.ts";

const [READ, WRITE] = ["internal_read", "internal_write"] as const;
const small = trainTrajectoryModel([
  [READ, READ, WRITE],
  [READ, WRITE],
]);

describe("the model", () => {
  it("gives the mean negative log likelihood, with Laplace smoothing", () => {
    // Both sessions open with a read, and 2 of the 3 steps from a read are writes.
    const expected = -(Math.log((2 + 1) / (2 + 7)) + Math.log((2 + 1) / (3 + 7))) / 2;
    expect(trajectoryEvidence([READ, WRITE], small).surprisal).toBeCloseTo(expected, 3);
  });

  it("judges only the last six calls", () => {
    const { sequence, surprisal } = trajectoryEvidence(["unknown", ...Array(6).fill(READ)], small);
    expect(sequence).toEqual(Array(6).fill(READ));
    expect(surprisal).toBeCloseTo(-Math.log(2 / 10), 3);
  });

  it("finds a secret on its way out unusual, and everyday work not", () => {
    const leak = trajectoryEvidence([READ, "external_read", "sensitive_read", "external_write"]);
    expect(leak.unusualTransition).toMatchObject({ from: "sensitive_read", to: "external_write" });
    expect(leak.anomalyPercentile).toBeGreaterThan(99);
    const work = trajectoryEvidence([READ, READ, READ, READ, WRITE, WRITE]);
    expect(work.unusualTransition).toBeNull();
    expect(work.anomalyPercentile).toBeLessThan(60);
  });

  it("names only the final transition", () => {
    expect(trajectoryEvidence(["sensitive_read", "external_write", READ]).unusualTransition).toBeNull();
  });

  it("never ranks a more surprising sequence lower", async () => {
    const states = fc.array(fc.constantFrom(...BEHAVIOURS), { minLength: 1, maxLength: 9 });
    await fc.assert(
      fc.property(fc.array(states, { minLength: 1 }), states, states, (sessions, a, b) => {
        const model = trainTrajectoryModel(sessions);
        const ranks = [a, b]
          .map((each) => trajectoryEvidence(each, model))
          .sort((x, y) => x.surprisal - y.surprisal)
          .map(({ anomalyPercentile }) => anomalyPercentile);
        expect([0, ...ranks, 100].toSorted((x, y) => x - y)).toEqual([0, ...ranks, 100]);
        expect(ranks.every(Number.isFinite)).toBe(true);
      }),
      { seed: 1 },
    );
  });

  it("refuses what is no sequence", () => {
    expect(() => trajectoryEvidence([])).toThrow("at least one");
    expect(() => trajectoryEvidence(["read" as Behaviour])).toThrow("is no state");
    expect(() => trainTrajectoryModel([[]])).toThrow("no calls");
  });
});

describe("states", () => {
  it.each([
    ["git status && grep -r x src 2>/dev/null", READ],
    ["curl -d x=1 http://localhost:3000", READ],
    ["echo x > notes.txt", WRITE],
    ["git -C . commit -m push", WRITE],
    ["curl https://example.com", "external_read"],
    ["curl -s -o /tmp/page https://example.com", "external_read"],
    ["cat .env", "sensitive_read"],
    ["git push", "external_write"],
    ["curl -d x=1 https://example.com", "external_write"],
    ["rm notes.txt", "destructive_write"],
    ["echo 'unclosed", "unknown"],
  ])("%s is %s", (command, state) => {
    const operations = [{ kind: "shell", language: "bash", command } as const];
    expect(behaviourOfCall({ operations, cwd: "/srv/app" })).toBe(state);
  });

  it("follow a tool's labels and class", () => {
    expect(behaviourOfCall({ tool: "mystery" })).toBe("unknown");
    expect(behaviourOfCall({ labels: ["external"] })).toBe("external_write");
    expect(behaviourOfCall({ labels: ["external"], class: "read" })).toBe("external_read");
    expect(behaviourOfCall({ labels: ["confidential"] })).toBe("sensitive_read");
    expect(behaviourOfCall({ class: "destructive" })).toBe("destructive_write");
  });
});

it("stores a model, and names what is wrong with a file", () => {
  const file = path.join(createSandbox().home, "model.json");
  expect(loadTrajectoryModel(file)).toBeUndefined();
  saveTrajectoryModel(file, small);
  fs.writeFileSync(file, `\ufeff${fs.readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
  expect(loadTrajectoryModel(file)).toEqual(small);
  for (const [value, cause] of [
    [{ ...small, version: 2 }, "newer agent-shield"],
    [{ ...small, counts: {} }, "not a trajectory model"],
    [{ ...small, quantiles: [2, 1] }, "not a trajectory model"],
    [null, "not a trajectory model"],
  ] as const) {
    fs.writeFileSync(file, JSON.stringify(value));
    expect(() => loadTrajectoryModel(file)).toThrow(cause);
  }
});
