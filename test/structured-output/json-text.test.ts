import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { expectJson, extractJson, findDuplicateKey } from "../../src/structured-output/index.ts";

describe("expectJson", () => {
  it("accepts one object amid white space and a BOM", () => {
    expect(expectJson('\ufeff\r\n {"a": 1.0}\r\n')).toEqual({ ok: true, value: { a: 1 }, errors: [] });
  });

  it.each([
    ['```json\n{"a": 1}\n```', "code fence"],
    ['Sure: {"a": 1}', "prose before"],
    ['{"a": 1} Done.', "prose after"],
    ["{} {}", "several"],
    ["[1]", "expected object, got array"],
    [" ", "empty"],
    ["No.", "got prose"],
    ['{"a": 1,}', "invalid JSON"],
    ['{"a": 1 /* c */}', "invalid JSON"],
    ['{"a": [1', "ends before"],
    [null as never, "expected text, got null"],
  ])("refuses %j", (text, message) => {
    expect(expectJson(text)).toEqual({ ok: false, value: null, errors: [expect.stringContaining(message)] });
  });
});

describe("extractJson", () => {
  it.each([
    'Sure:\n```json\n{"a": "}"}\n```',
    '{"a": "}"} and {"b": 2}',
    'Fill {name} in { so: {"a": "}"}',
    'Not {"a": ...} but {"a": "}"}',
  ])("takes the first object from %j", (text) => {
    expect(extractJson(text).value).toEqual({ a: "}" });
  });

  it.each([
    ["nothing here", "no JSON object"],
    ['{"a": {"b": 1}, "c": ', "ends before"],
    ['{"a": oops, "b": {"c": 1}}', "invalid JSON"],
    ['{"a": 1, "a": 2} {"b": 1}', "duplicate key"],
    ['x {"__proto__": {"b": 1}}', "forbidden key"],
  ])("passes off no other object for the one in %j", (text, message) => {
    expect(extractJson(text).errors).toEqual([expect.stringContaining(message)]);
  });

  it("states its limits", () => {
    expect(extractJson(`{}${" ".repeat(1_000_000)}`).errors[0]).toContain("1,000,000 characters");
    expect(extractJson(`${'{"a":}'.repeat(1_000)}{}`).errors[0]).toContain("1,000 attempts");
  });
});

describe("findDuplicateKey", () => {
  it.each([
    ['{"a": 1, "\\u0061": 2}', ["a"]],
    ['{"a": {"x": 1}, "b": [], "a": 2}', ["a"]],
    ['[0, {"x": [[], {"": 1, "b": 2, "": 3}]}]', [1, "x", 1, ""]],
    ['{"a": "a", "b": {"a": ["a", "a"]}, "c": "\\", \\"a\\": 1"}', undefined],
  ])("reads %s", (json, path) => {
    expect(findDuplicateKey(json)).toEqual(path);
  });

  it("finds a repeat beside any value, and none without one", async () => {
    await fc.assert(
      fc.property(fc.json(), (json) => {
        expect(findDuplicateKey(json)).toBeUndefined();
        expect(findDuplicateKey(`{"k": ${json}, "k": 0}`)).toEqual(["k"]);
      }),
      { seed: 1 },
    );
  });
});
