import fs from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { policyJsonSchema } from "../../scripts/build/json-schema.ts";
import { digestOf, loadPolicy, PolicyError } from "../../src/policy/load-policy.ts";
import { readConfigText } from "../../src/policy/read-config.ts";
import { validate } from "../../src/policy/validate.ts";
import { createProject, writeFiles } from "../support/project.ts";

const { home } = createProject();
const RULE = '[[rules]]\nname = "a"\noutcome = "deny"\nrisk = "low"\n';
const template = (name: string) => path.join(import.meta.dirname, "../../templates", name);

function load(name: string, text: string) {
  writeFiles(home, { [name]: text });
  return loadPolicy(path.join(home, name), home);
}

it.each([
  ["a.toml", '\n[audit]\npth = "x"', 3, 'Did you mean "path"?'],
  ["a.toml", '[audit]\nlevel = "strict"', 2, "top level"],
  ["a.toml", 'error_policy = "open"', 1, "under [guard]"],
  ["a.toml", 'level = "strict"\nlevel = "default"', 2, "duplicate"],
  ["a.toml", 'level = "Strict"', 1, 'Did you mean "strict"?'],
  ["a.toml", "level = strict", 1, "in quotes"],
  ["a.toml", "level: strict", 1, "key = value"],
  ["a.toml", "level = “strict”", 1, "curly"],
  ["a.toml", '[audit]\npath = "C:\\Users\\x"', 2, "single quotes"],
  ["a.toml", '[sanitize]\nstrict = "true"', 2, "true or false"],
  ["a.toml", "[limits]\nmax_tool_calls = 0", 2, "1 or more"],
  ["a.toml", RULE.replace("[[rules]]", "[rules]"), 1, "[[double brackets]]"],
  ["a.toml", "[[guard]]", 1, "[single brackets]"],
  ["a.toml", RULE + RULE, 6, 'repeats "a"'],
  ["a.toml", `${RULE}[[rules]]\nname = "b"\noutcome = "deny"`, 5, "rules[1].risk is missing"],
  ["a.toml", `${RULE}[[rules]]\nname = "b"\nrisk = "low"\noutcome = "dney"`, 8, 'Did you mean "deny"?'],
  ["a.toml", '[tools.t]\nlabels = ["untrusted", "extrenal"]', 2, 'Did you mean "external"?'],
  ["a.toml", '[tools.t]\nlabels = "extrenal"', 2, 'Did you mean "external"?'],
  ["a.toml", '[tools.t.args.a]\ndeny_regex = ["("]', 2, "regular expression"],
  ["a.toml", '[secrets]\ntrusted_hosts = ["https://a.example"]', 2, "bare host name"],
  ["a.toml", '[[exceptions]]\nreason = "x"', 1, "needs a rule, path, host or package"],
  ["a.toml", "[tools.constructor]\ndeny = true", 1, "reserved"],
  ["a.toml", 'extends = "strcit"', 1, 'Did you mean "strict"?'],
  ["a.yaml", "tools:\n  a: {}\n  a: {}", 3, "duplicate"],
  ["a.yaml", "version: 3", 1, "must be 2"],
  ["a.yaml", "tools:\n  a:\n    lables: []", 3, 'Did you mean "labels"?'],
  ["a.yaml", "tools:\n  a:\n    deny: yes", 3, "true or false"],
  ["a.yaml", "rules:\n  - tool: *.read", 2, "in quotes"],
  [
    "a.yaml",
    "tools: {bash: {}}\nflows:\n  - name: f\n    when: {tool: bsah}\n    then: deny",
    4,
    'Did you mean "bash"?',
  ],
  ["a.yaml", "flows:\n  - {name: f, when: {}, then: ask}", 2, "needs a condition"],
  ["a.yaml", "# nothing", undefined, "empty"],
  ["a.yaml", "extends: ./a.yaml", undefined, "circle"],
])("%s: %j is placed on line %s", (name, text, line, fix) => {
  const problems = [{ source: path.join(home, name), line, message: expect.stringContaining(fix) }];
  expect(() => load(name, text)).toThrow(expect.objectContaining({ name: "PolicyError", problems }));
});

it("reports every mistake at once", () => {
  expect(readConfigText("a.toml", "a = 1\nb = 2\nlevel = 3\n[audit]\nc = 4").problems.map(({ line }) => line)).toEqual([
    1, 2, 3, 5,
  ]);
});

it("either takes a value or names a mistake in it", async () => {
  const keys = fc.constantFrom("rules", "tools", "flows", "audit", "commands", "exceptions", "level", "limits");
  const property = fc.property(keys, fc.jsonValue({ maxDepth: 3 }), (key, value) => {
    const { file, mistakes } = validate({ [key]: value });
    expect(key in file || mistakes.length > 0).toBe(true);
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

it("gives one digest to one policy, however it is saved", () => {
  const digests = [
    load("a.toml", RULE),
    load("é 日本.TOML", `\ufeff\r\n${RULE.replaceAll("\n", "\r\n")}`),
    load("a.yml", "\ufeffrules:\r\n- {risk: low, outcome: block, name: a}\r\n"),
    load("a.json", '{\n\t"rules": [{"name": "a", "outcome": "deny", "risk": "low"}]\n}'),
  ].map(digestOf);
  expect(new Set(digests).size).toBe(1);
  expect(digestOf(load("a.toml", RULE.replace("deny", "ask")))).not.toBe(digests[0]);
});

it("extends a file that extends a preset", () => {
  writeFiles(home, { "base/base.toml": 'extends = "monitor"\n[tools.a]\n[limits]\nmax_tool_calls = 9' });
  const { monitor, layers } = load(
    "child.yaml",
    "extends: base/base.toml\ntools: {b: {}}\nlimits: {max_identical_calls: 2}",
  );
  expect(monitor).toBe("all");
  expect(layers[0]?.policy).toMatchObject({
    tools: { a: {}, b: {} },
    limits: { max_tool_calls: 9, max_identical_calls: 2 },
  });
  expect(() => load("child.yaml", "extends: gone.yaml")).toThrow(PolicyError);
});

it("ships the current JSON Schema (node scripts/policy-schema.mjs rewrites it)", () => {
  expect(JSON.parse(fs.readFileSync(template("agent-shield.schema.json"), "utf8"))).toEqual(policyJsonSchema());
});

it.each(["project.toml", "user.toml"])("ships a %s that is sound with its examples switched on", (name) => {
  const { layers, warnings } = load(
    name,
    fs.readFileSync(template(`config/${name}`), "utf8").replace(/^# (?=\[|\w+ = )/gm, ""),
  );
  expect(layers[0]?.policy.exceptions?.length).toBeGreaterThan(0);
  expect(warnings).toEqual([]);
});

it("ships a sound application template", () => {
  expect(loadPolicy(template("config/application.yaml"), home).layers[0]?.policy.unlabelled_tools).toBe("deny");
});
