import fc from "fast-check";
import { expect, it } from "vitest";
import { claudeCodeWiring as wiring } from "../../../src/harness/claude-code-settings.ts";
import { addEntry, parseSettings, removeHandler } from "../../../src/harness/install/json-edit.ts";

const launch = { node: "/bin/node", script: "/home/.agent-shield/hooks/claude-code.cjs", inProject: false };
const other = { type: "command", command: "lint" };
const without = (text: string) => wiring.ownHandlers(parseSettings(text, "f")).reduceRight(removeHandler, text);

it("adds and removes entries without changing any other byte", () => {
  const hooks = fc.dictionary(fc.constantFrom("PreToolUse", "Stop"), fc.constant([{ hooks: [other] }]), { minKeys: 1 });
  const settings = fc.record({ first: fc.jsonValue(), hooks, last: fc.jsonValue() }, { requiredKeys: [] });
  const layouts = [
    fc.constantFrom(0, 2, 4, "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\ufeff"),
  ] as const;
  const property = fc.property(settings, ...layouts, (values, indent, newline, mark) => {
    const text = `${mark}${JSON.stringify(values, null, indent)}\n`.replaceAll("\n", newline);
    const added = wiring.entries(launch).reduce(addEntry, text);
    expect(wiring.isWired(parseSettings(added, "f"), launch)).toBe(true);
    expect(added.replaceAll(newline, "")).not.toMatch(/[\r\n]/);
    expect(without(added)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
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
