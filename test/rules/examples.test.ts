import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { describeRules, rulesAsMarkdown } from "../../src/rules/reference.ts";
import { createProject } from "../support/project.ts";

const { check, git } = createProject();
const unpushed = git("commit-tree", "-p", "HEAD", "-m", "try something", "HEAD^{tree}").toString().trim();
git("branch", "experiment", unpushed);

describe.each(describeRules().filter(({ stops }) => stops.length > 0))(
  "$id",
  ({ id, verdict, level, stops, passes }) => {
    it.each(stops)("stops %s", (command) => {
      const { decision, findings } = check(command, { level });
      expect(findings.map(({ rule }) => rule)).toContain(id);
      expect(decision).toBe(verdict);
      expect(findings.find(({ rule }) => rule === id)?.instead).toMatch(/\w/);
    });

    for (const command of passes)
      it(`lets through ${command}`, () => expect(check(command, { level }).reason).toBe(""));

    if (level === "strict")
      it.each(stops)("lets through %s at the default level", (command) => expect(check(command).reason).toBe(""));
  },
);

it("gives each rule its own id", () => {
  const ids = describeRules().map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
});

it("keeps docs/rules.md current", () => {
  expect(fs.readFileSync("docs/rules.md", "utf8")).toBe(rulesAsMarkdown(describeRules()));
});
