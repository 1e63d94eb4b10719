import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { writeFiles } from "../support/project.ts";
import { answerIn, bashEvent, createSandbox } from "../support/sandbox.ts";

it.each([
  [[], "project/agent-shield.toml"],
  [["--user"], ".agent-shield/config.toml"],
  [["--app"], "project/policy.yaml"],
])("init %j writes %s once", (args, name) => {
  const { home, run } = createSandbox();
  expect(JSON.parse(run("agent-shield", ["init", "--json", ...args]).stdout).path).toBe(path.join(home, name));
  expect(run("agent-shield", ["check", "ls"])).toMatchObject({ status: 0, stderr: "" });
  fs.writeFileSync(path.join(home, name), "mine");
  expect(run("agent-shield", ["init", ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("already exists"),
  });
  expect(fs.readFileSync(path.join(home, name), "utf8")).toBe("mine");
});

it("trust lets a project's exception reach the hook, until it is revoked", () => {
  const { project, run } = createSandbox();
  writeFiles(project, { "agent-shield.toml": '[[exceptions]]\npackage = "left-pad"\n' });
  const input = JSON.stringify({ ...bashEvent("npm install left-pad"), cwd: project });
  const answer = () => answerIn(run("agent-shield-bash-guard", [], { input })).decision;
  expect(answer()).toBe("ask");
  expect(run("agent-shield", ["check", "ls"]).stderr).toContain("agent-shield trust");
  expect(run("agent-shield", ["trust"]).stdout).toContain('exceptions = {"package":["left-pad"]}');
  expect(answer()).toBe("allow");
  run("agent-shield", ["trust", "--revoke", project]);
  expect(answer()).toBe("ask");
});

it("trust refuses a missing or broken file", () => {
  const { project, run } = createSandbox();
  expect(run("agent-shield", ["trust"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("agent-shield init"),
  });
  writeFiles(project, { "agent-shield.toml": "\nlevle = 1" });
  expect(run("agent-shield", ["trust"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("agent-shield.toml:2:"),
  });
});

it("check takes a YAML policy", () => {
  const { project, run } = createSandbox();
  writeFiles(project, { "p.yaml": "commands:\n  - {match: make, outcome: deny}\n" });
  expect(JSON.parse(run("agent-shield", ["check", "--json", "--policy", "p.yaml", "sudo make"]).stdout).decision).toBe(
    "deny",
  );
});
