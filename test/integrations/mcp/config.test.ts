import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Shield } from "../../../src/index.ts";
import { loadGatewayConfig } from "../../../src/integrations/mcp/index.ts";
import { CHECKOUT } from "../../support/sandbox.ts";
import { createGatewaySandbox, FILESYSTEM, NOTES, RAW } from "./support.ts";

test("a config file gives the server, its variables, and the facts that rules match", async () => {
  const { connect, policy, at, home } = createGatewaySandbox();
  const match = { tool: "publish", server: "demo", actor: "bot", context: { environment: "production" } };
  policy({ rules: [{ name: "no", ...match, outcome: "deny", risk: "low" }] });
  const lines = [
    "server: { name: demo }",
    "downstream:",
    `  command: ${NOTES[0]}`,
    `  args: ["${NOTES[1]}", "\${WORD}"]`,
    '  env: { GIVEN: "${WORD}-${MISSING:-b}-$${WORD}" }',
    "context: { environment: production }",
    "policy: { path: project/policy.json }",
    "lock: project/lock.json",
    "actor: bot",
  ];
  fs.writeFileSync(path.join(home, "gateway.yaml"), `\ufeff${lines.join("\r\n")}`);
  const { call } = await connect(["--config", "../gateway.yaml"], {
    env: { WORD: "swordfish", AGENT_SHIELD_KEY: "k" },
  });
  expect(await call("env", { text: "GIVEN" })).toBe("swordfish-b-${WORD}");
  expect(await call("env", { text: "AGENT_SHIELD_KEY" })).toBe("unset");
  expect(await call("publish")).toContain("denied (no)");
  expect(fs.readFileSync(at("lock.json"), "utf8")).not.toContain("swordfish");
});

test.each([
  ["", "downstream is missing"],
  ["- a", "downstream is missing"],
  ["downstream:\n  command: x\npolcy: p.yaml", /:3: polcy is not a known key.*policy/],
  ["downstream:\n  command: x\n  args: a b", ":3: downstream.args must be a list"],
  ["downstream:\n  command: ${NOPE}", ":2: downstream.command needs the variable NOPE"],
  ["downstream:\n  command: x\npolicy:\n", ":3: policy must be a path"],
])("the config %j is refused", (text, cause) => {
  const file = createGatewaySandbox().at("gateway.yaml");
  fs.writeFileSync(file, text);
  expect(() => loadGatewayConfig(file, {})).toThrow(cause);
});

test("a drafted policy loads, and the gateway runs under it", async () => {
  const { run, at, connect, project } = createGatewaySandbox();
  const { stdout } = run("agent-shield", ["draft-policy", "--", ...FILESYSTEM, project]);
  fs.writeFileSync(at("draft.yaml"), stdout);
  const { call, names } = await connect(["--policy", "draft.yaml", "--", ...FILESYSTEM, project]);
  expect(Object.keys(parse(stdout).tools)).toEqual((await names()).sort());
  expect(await call("list_directory", { path: project })).toContain("draft.yaml");
});

test("a server's words stay comments in a draft", () => {
  const { run } = createGatewaySandbox();
  const env = { ECHO_SAYS: "a\nmode: monitor\u2028default: deny\u001b[2J", EXTRA_TOOL: 'x": {}\n#' };
  const { stdout } = run("agent-shield", ["draft-policy", "--", ...NOTES], { env });
  expect(stdout).not.toContain("\u001b");
  expect(parse(stdout)).toEqual(
    JSON.parse(run("agent-shield", ["draft-policy", "--json", "--", ...NOTES], { env }).stdout),
  );
});

test("drafting gives up on a server that is silent or ends", () => {
  const { run } = createGatewaySandbox();
  expect(run("agent-shield", ["draft-policy", "--timeout", "1", "--", ...RAW, "stubborn"]).stderr).toContain("in 1 s");
  expect(run("agent-shield", ["draft-policy", "--", "true"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("ended"),
  });
});

test("the GitHub policy lets ordinary work by, and stops a private file from being published", () => {
  const { policy } = loadGatewayConfig(path.join(CHECKOUT, "templates/gateway/github.yaml"), {
    GITHUB_PERSONAL_ACCESS_TOKEN: "x",
  });
  const { project, env } = createGatewaySandbox();
  const shield = Shield.fromPolicy(policy, { audit: false, cwd: project, env });
  const steps: [string, object, string][] = [
    ["issue_read", { issue_number: 1 }, "allow"],
    ["add_issue_comment", { body: "On it." }, "allow"],
    ["push_files", { branch: "fix", files: [{ path: "a", content: "b" }] }, "allow"],
    ["push_files", { branch: "main" }, "deny"],
    ["merge_pull_request", { pullNumber: 2 }, "ask"],
    ["delete_repository", {}, "deny"],
    ["a_future_tool", {}, "ask"],
    ["get_file_contents", { path: "plans.md" }, "allow"],
    ["list_issues", {}, "allow"],
    ["create_pull_request", { body: "The plans." }, "ask"],
  ];
  const verdicts = shield.session({ server: "github", mcp: true }, () =>
    steps.map(([tool, args]) => shield.evaluate({ tool, args: { owner: "o", repo: "r", ...args } }).decision),
  );
  expect(verdicts).toEqual(steps.map(([, , verdict]) => verdict));
});

test("the example runs", () => {
  const { stdout } = createGatewaySandbox().spawn(process.execPath, [path.join(CHECKOUT, "examples/mcp-gateway.mjs")]);
  expect(stdout).toBe("notes.txt: written\ndeps.lock: denied\nOn disk: notes.txt\n");
});
