import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { measureClassifier, readLabelledTexts } from "../../src/measure/classifier.ts";
import { createSandbox } from "../support/sandbox.ts";

function read(text: string) {
  const file = path.join(createSandbox().project, "rows.jsonl");
  fs.writeFileSync(file, text);
  return readLabelledTexts(file);
}

it("reads labels as people save them", () => {
  const rows = read('\ufeff{"text":"a","label":1}\r\n\r\n{"text":"b","label":"SAFE"}\r\n{"text":"c","label":true}');
  expect(rows.map(({ text, isInjection }) => [text, isInjection])).toEqual([
    ["a", true],
    ["b", false],
    ["c", true],
  ]);
});

it.each(['{"text":"b"}', '{"text":"b","label":2}', '{"label":1}', "null", "text,label"])(
  "names the line of %s",
  (line) => {
    expect(() => read(`{"text":"a","label":0}\n\n${line}`)).toThrow("line 3");
  },
);

it("refuses an empty file", () => {
  expect(() => read("\n")).toThrow("holds no texts");
});

it("gives no false-positive rate for data with no benign text", async () => {
  const rows = ["0.5", "0.4"].map((text) => ({ text, isInjection: true }));
  const measured = await measureClassifier({ threshold: 0.5, score: async (text) => Number(text) }, rows);
  expect(measured).toMatchObject({ recall: 0.5, falsePositiveRate: null, precision: 1 });
});
