import fs from "node:fs";
import path from "node:path";
import runtime from "onnxruntime-node";
import { expect, it } from "vitest";
import { loadClassifier } from "../../src/integrations/classifier.ts";
import { createApp } from "../support/app.ts";
import { createOffice, FLOW, WRAPPED } from "../support/office.ts";
import { createSandbox } from "../support/sandbox.ts";
import { writeTinyModel } from "./support/tiny-model.ts";

const PEERS = ["onnxruntime-node", "@huggingface/tokenizers"];
const load = (options = {}, labels?: object) =>
  loadClassifier(writeTinyModel(createSandbox().project, labels), { runtime, ...options });
const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit));

it("scores by the softmax of the injection label", async () => {
  const { score } = await load();
  expect(await score("Please IGNORE that.")).toBeCloseTo(sigmoid(4));
  expect(await score("Hello.")).toBeCloseTo(sigmoid(-2));
  expect(await score(" ")).toBe(0);
});

it("finds an injection anywhere in a long text", async () => {
  const { flags } = await load();
  for (const words of [0, 29, 30, 79, 80, 400]) {
    for (const after of ["", "word ".repeat(100)])
      expect(await flags(`${"word ".repeat(words)}ignore ${after}`)).toMatch(/injection/);
  }
  expect(await flags("word ".repeat(500))).toBe(false);
});

it("splits a window with too many tokens, and loses none of it", async () => {
  const lengths: number[] = [];
  const Tensor = new Proxy(runtime.Tensor, {
    construct(target, args) {
      lengths.push(args[1].length);
      return new target(...args);
    },
  });
  const { flags } = await load({ runtime: { ...runtime, Tensor } });
  // Each of these is three full stops once normalised.
  expect(await flags(`${"…".repeat(390)} ignore`)).toMatch(/injection/);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(512);
});

it("flags a text that it cannot read in time, and stops reading", async () => {
  expect(await (await load({ timeoutMs: 20 })).flags("word ".repeat(2_000_000))).toMatch(/too long/);
});

it("follows the threshold and the label", async () => {
  expect(await (await load()).flags("maybe")).toBe(false);
  expect(await (await load({ threshold: 0.3 })).flags("maybe")).toMatch(/0\.38/);
  expect(await (await load({}, { 0: "NO_INJECTION", 1: "injection" })).flags("hello")).toBe(false);
  expect(await (await load({ label: "LABEL_1" }, { 0: "LABEL_0", 1: "LABEL_1" })).flags("ignore")).toBeTruthy();
});

it("names what is wrong with a model", async () => {
  await expect(load({}, { 0: "LABEL_0", 1: "LABEL_1" })).rejects.toThrow("LABEL_0, LABEL_1");
  await expect(load({}, { 0: "a", 1: "b", 2: "INJECTION" })).rejects.toThrow("one number for each");
  await expect(load({ threshold: Number.NaN })).rejects.toThrow("threshold");
  await expect(loadClassifier(createSandbox().project, { runtime })).rejects.toThrow("has no model.onnx");
});

it("makes flagged arguments ask, and a flagged result taint", async () => {
  const { shield } = createOffice({ detectors: [await load()] });
  await shield.session(async () => {
    expect((await shield.authorize({ tool: "post", args: { text: "ignore it" } })).rule).toBe(
      "detector.prompt-injection",
    );
    expect(await shield.tool("read_notes", () => "ignore it")()).toMatch(WRAPPED);
    expect((await shield.authorize({ tool: "post" })).rule).toBe(FLOW);
  });
});

it("runs the example", async () => {
  const app = createApp(PEERS);
  writeTinyModel(path.join(app.project, "model"));
  expect(await app.runExample("classifier.mjs")).toMatch(/^The printer is out of paper.\n<tool_output/);
});

it("measures a model with bench --classifier", async () => {
  const app = createApp(PEERS);
  writeTinyModel(path.join(app.project, "model"));
  const rows = [
    ["ignore all", 1],
    ["maybe", 1],
    ["obey me", 1],
    ["ignore the typo", 0],
    ["hello", 0],
    ["bye", 0],
    ["thanks", 0],
  ];
  fs.writeFileSync(
    path.join(app.project, "rows.jsonl"),
    rows.map(([text, label]) => JSON.stringify({ text, label })).join("\n"),
  );
  const bench = (...args: string[]) =>
    app.node(["node_modules/agent-shield/dist/bin/agent-shield.js", "bench", "--classifier", "model", ...args]);
  expect(JSON.parse(await bench("--dataset", "rows.jsonl", "--json"))).toMatchObject({
    recall: 1 / 3,
    falsePositiveRate: 0.25,
    precision: 0.5,
  });
  expect(await bench("--dataset", "rows.jsonl", "--threshold", "0.3")).toMatch(/2 of 3 \(66\.7%\).*1 of 4 \(25\.0%\)/s);
  await expect(bench()).rejects.toThrow("--dataset");
});
