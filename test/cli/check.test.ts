import { expect, it } from "vitest";
import { createProject } from "../support/project.ts";
import { createSandbox } from "../support/sandbox.ts";

const { project, env } = createProject();
const check = (args: string[], input = "") =>
  createSandbox().run("agent-shield", ["check", "--cwd", project, ...args], { env, input });

it("explains a verdict by its rule, effects and facts", () => {
  const { status, stdout } = check(["git reset --hard"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^ask .*loss\..*Effects.*discard.*Facts used.*src\/app\.ts \(edited\)/s);
});

it("exits 0 for an allow", () => {
  expect(check(["rm -rf node_modules"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^allow/) });
});

it("reads a command from stdin, and prints JSON", () => {
  const result = JSON.parse(check(["-", "--json"], "\ufeffrm -rf /\n").stdout);
  expect(result).toMatchObject({ decision: "deny", risk: "critical" });
  expect(result.effects).toContainEqual(expect.objectContaining({ kind: "delete", path: "/" }));
});

it("judges a path", () => {
  expect(
    ["read", "write"].map((access) => check(["--path", access, `${env.HOME}/.ssh/id_ed25519`]).stdout.split(" ")[0]),
  ).toEqual(["ask", "deny"]);
});

it.each([[[]], [["--json"]]])("prints no secret and no control character %j", (args) => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const { stdout } = check([...args, `echo ${token} '\u001b[2J\u009b'`]);
  expect(stdout).toContain("echo");
  for (const unsafe of [token, "\u001b", "\u009b"]) expect(stdout).not.toContain(unsafe);
});
