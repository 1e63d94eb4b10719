import * as fc from "fast-check";
import { expect, it } from "vitest";
import * as wiring from "../../../src/harness/claude-code-settings.ts";
import { addEntry, removeHandler } from "../../../src/harness/install/json-edit.ts";
import { parseSettings } from "../../../src/harness/install/json-tree.ts";

const launch = { node: "/bin/node", script: "/home/.agent-shield/hooks/claude-code.cjs", inProject: false };
const other = { type: "command", command: "lint" };
const without = (text: string) =>
  wiring.ownHandlers(parseSettings(text, "f")).reduceRight((rest, place) => removeHandler(rest, place), text);

it("adds and removes entries without changing any other byte", async () => {
  const hooks = fc.dictionary(fc.constantFrom("PreToolUse", "Stop"), fc.constant([{ hooks: [other] }]), { minKeys: 1 });
  const settings = fc.record({ first: fc.jsonValue(), hooks, last: fc.jsonValue() }, { requiredKeys: [] });
  const layouts = [
    fc.constantFrom(0, 2, 4, "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\ufeff"),
  ] as const;
  const property = fc.property(settings, ...layouts, (values, indent, newline, mark) => {
    const text = `${mark}${JSON.stringify(values, null, indent)}\n`.replaceAll("\n", newline);
    const added = wiring.entries(launch).reduce((rest, entry) => addEntry(rest, entry), text);
    expect(wiring.isWired(parseSettings(added, "f"), launch)).toBe(true);
    expect(added.replaceAll(newline, "")).not.toMatch(/[\r\n]/);
    expect(without(added)).toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it("leaves another hook that shares a group with ours", () => {
  const group = (...hooks: object[]) => JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } });
  expect(without(group({ type: "command", command: "agent-shield-bash-guard" }, other))).toBe(group(other));
});

it.each([
  ['{\n  "a": 1,\n}', "line 3"],
  ['{\r\n  // note\r\n  "a": 1\r\n}', "line 2"],
  ["\n[]", "line 2"],
  ['{"hooks": {},\n"hooks": {}}', "line 2, column 1: the key hooks is given twice"],
  [Buffer.from("\ufeff{}", "utf16le").toString(), "not UTF-8"],
])("refuses %j", (text, message) => {
  expect(() => parseSettings(text, "f")).toThrow(message);
});

it.each([
  ["jsonc", '// top\n{\n  "a": 1 // why, a\n}\n', '1, // why, a\n  "list"'],
  ["jsonc", '{\r\n  "list": [\r\n    // none yet\r\n  ]\r\n}', "// none yet\r\n"],
  ["jsonc", '{"url": "http://x", "list": [1 /* one */]}', '[1, /* one */ "ours"]'],
  ["json5", "\ufeff{\n  name: 'é😀', // kept\n  list: [\n    0x1, // one\n  ],\n}\n", '// one\n    "ours",\n'],
  ["json5", "// top\n{a: {b: 'c'} /* end */, }", "/* end */,"],
  ["json5", "{\n  a: 1 // one\n}", "a: 1, // one"],
] as const)("keeps the comments of %s in %j", (dialect, text, kept) => {
  const added = addEntry(text, { path: ["list"], value: "ours" }, dialect);
  const list = parseSettings(added, "f", dialect).list as unknown[];
  expect([list.at(-1), added]).toEqual(["ours", expect.stringContaining(kept)]);
  expect(removeHandler(added, ["list", list.length - 1], dialect)).toBe(text);
});

it("sets a value, whether or not it is there", () => {
  const entry = { path: ["a", "b"], value: true, set: true };
  expect(addEntry("{a: {b: false /* off */}}", entry, "json5")).toBe("{a: {b: true /* off */}}");
  expect(JSON.parse(addEntry("{}", entry))).toEqual({ a: { b: true } });
  expect(() => addEntry('{"a": 5}', entry)).toThrow("a is not an object");
});

it("reads JSON5's own forms, and no other JavaScript", () => {
  const read = (text: string) => parseSettings(text, "f", "json5");
  expect(read(`{say: 'a "b"', null: -0x10, c: +.5} // end`)).toEqual({ say: 'a "b"', null: -16, c: 0.5 });
  for (const text of ["{a: b}", "{a}", "{a: f()}", "{a: [,]}", "{a: 1}\n{}", "{[a]: 1}", "{a: /x/}", "{a: "])
    expect(() => read(text)).toThrow("not valid JSON5");
});
