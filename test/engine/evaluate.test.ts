import path from "node:path";
import { describe, expect, it } from "vitest";
import { type CallRequest, type PolicySource, Shield } from "../../src/index.ts";
import { createProject, writeFiles } from "../support/project.ts";

const { home, project, env } = createProject();
const shieldFor = (policy: PolicySource) =>
  Shield.fromPolicy(policy, { cwd: project, env, audit: false, deadlineMs: 60_000 });
const rule = (name: string, fields: object, outcome = "ask") => ({ name, outcome, risk: "low", ...fields });

function fromYaml(text: string) {
  writeFiles(home, { "policy.yaml": text });
  return shieldFor(path.join(home, "policy.yaml"));
}

describe("rules", () => {
  it("allow, review and deny from a YAML file", () => {
    const shield = fromYaml(`rules:
  - name: block-secret-access
    tool: "*.read_secret"
    outcome: deny
    risk: critical
    reason: "Secrets stay in the vault."
  - name: production-merge
    server: github
    tool: merge_pull_request
    context:
      environment: production
    outcome: review
    risk: high
    reason: "A person merges to production."
`);
    const merge = {
      action: "merge_pull_request",
      actor: "agent",
      server: "github",
      arguments: { pull_request: 42 },
      context: { environment: "production" },
    };
    expect(shield.evaluate(merge)).toMatchObject({
      decision: "ask",
      allowed: false,
      rule: "production-merge",
      risk: "high",
      findings: [{ reason: "A person merges to production." }],
    });
    expect(shield.evaluate({ ...merge, context: { environment: "staging" } })).toMatchObject({
      allowed: true,
      rule: null,
      risk: "low",
    });
    expect(shield.evaluate({ tool: "vault.read_secret" })).toMatchObject({ decision: "deny", risk: "critical" });
    expect(shield.evaluate({ tool: "mcp__github__merge_pull_request", context: merge.context }).rule).toBe(
      "production-merge",
    );
  });

  it("rank by tool, then context, then actor and server, then circumstances, then order", () => {
    const ranked = [
      rule("exact", { tool: "deploy" }, "allow"),
      rule("two-keys", { tool: "dep*", context: { a: 1, b: true } }),
      rule("one-key", { tool: "deplo?", context: { a: 1 } }),
      rule("both", { tool: "*", actor: "agent", server: "s" }),
      rule("server", { tool: "*", server: "s" }),
      rule("intent", { tool: "*", intent: "ship" }),
      rule("wildcard", { tool: "*" }),
      rule("no-tool", { context: { a: 1, b: true }, server: "s" }, "deny"),
    ];
    const winner = (rules: object[]) =>
      shieldFor({ rules }).evaluate({ tool: "deploy", server: "s", intent: "ship", context: { a: 1, b: true } }).rule;
    expect(ranked.map((_, index) => winner(ranked.slice(index).reverse()))).toEqual(ranked.map(({ name }) => name));
    expect(winner([rule("first", {}, "allow"), rule("second", {}, "deny")])).toBe("first");
  });

  it("match intent, delegation and class, and fall back on the default", () => {
    const shield = shieldFor({
      default: "deny",
      rules: [
        rule("reads", { class: "read" }, "allow"),
        rule("handed-on", { delegated: true, class: ["write", "destructive"] }),
        rule("tidy", { intent: "tidy", delegated: false }, "allow"),
      ],
    });
    const ruleFor = (request: CallRequest) => shield.evaluate({ tool: "t", ...request }).rule;
    expect([{ class: "read" as const }, { delegated: true }, { intent: "tidy" }, {}].map(ruleFor)).toEqual([
      "reads",
      "handed-on",
      "tidy",
      "default",
    ]);
    expect(ruleFor({ class: "read", args: { c: "rm -r dist" }, roles: { c: "shell" } })).toBe("default");
  });

  it("match an accent however it is encoded", () => {
    const shield = shieldFor({ rules: [rule("r", { actor: "Zoe\u0308" })] });
    expect(shield.evaluate({ tool: "t", actor: "Zo\u00eb" }).rule).toBe("r");
  });

  it("redact a copy of the arguments", () => {
    const args = { to: "a", people: [{ SSN: "1", apiKey: "k", name: "n" }], note: `use ghp_${"a".repeat(36)}` };
    const before = structuredClone(args);
    const shield = shieldFor({
      rules: [rule("r", { fields: "ssn" }, "allow_with_redaction")],
      tools: { t: { labels: "external" } },
    });
    expect(shield.evaluate({ tool: "t", args })).toMatchObject({
      allowed: true,
      args: { to: "a", people: [{ SSN: "[redacted]", apiKey: "[redacted]", name: "n" }], note: "use [redacted]" },
    });
    expect(args).toEqual(before);
    expect(shield.evaluate({ tool: "t", args: Object.assign(args, { self: args }) }).decision).toBe("deny");
  });
});

describe("tools", () => {
  const shield = fromYaml(`version: 2
extends: strict
tools:
  web_fetch:
    labels: [untrusted]
    args:
      url: {allow_domains: [docs.example.com]}
  read_file:
    labels: [confidential]
    args:
      path: {deny_glob: ["**/.env", "**/.ssh/**"]}
  send_email:
    labels: [external]
  bash:
    deny: true
  query:
    args:
      sql: {deny_regex: ['(?i)drop\\s+table']}
  run:
    args:
      command: {role: argv}
flows:
  - name: no-shell-after-untrusted
    when: {session_has: [untrusted], tool: bash}
    then: deny
limits: {max_tool_calls: 50}
`);
  const deep = Array.from({ length: 5000 }).reduce((inner) => ({ inner }), `AKIA${"A".repeat(16)}`);
  const cases = (tool: string, name: string, values: unknown[]) =>
    values.map((value) => [tool, { [name]: value }] as const);

  it.each([
    ...cases("web_fetch", "url", [
      "https://DOCS.example.com./a",
      "https://eu.docs.example.com:8443",
      "Ann <a@docs.example.com>",
      null,
    ]),
    ...cases("read_file", "path", ["README.md", ".env.example"]),
    ...cases("send_email", "body", ["password: hunter2hunter2"]),
    ...cases("run", "command", [["echo", "rm -rf ~"]]),
  ])("allows %s %j", (tool, args) => expect(shield.evaluate({ tool, args }).decision).toBe("allow"));

  it.each([
    ...cases("web_fetch", "url", [
      "https://docs.example.com.example.net",
      "https://docs.example.com@example.net",
      "https://docs.example.com\\@example.net",
      "https://docs.example.com\t.example.net",
      "a@example.net, b@docs.example.com",
      ["https://docs.example.com", "https://example.net"],
      new URL("https://example.net"),
      "",
    ]),
    ...cases("read_file", "path", [
      ".env",
      "src/../.env",
      "a\\.env",
      "~/.ssh/id_ed25519",
      "~/.ssh",
      ["README.md", ".env"],
      "file:///a/%2Eenv",
      `${"./".repeat(2100)}.env`,
    ]),
    ...cases("query", "sql", ["select 1; DROP  TABLE a"]),
  ])("denies %s %j", (tool, args) =>
    expect(shield.evaluate({ tool, args })).toMatchObject({ decision: "deny", rule: `tools.${tool}.args` }),
  );

  it("denies a key at any depth, without repeating it", () => {
    const { decision, reason } = shield.evaluate({ tool: "send_email", args: { deep } });
    expect([decision, reason.includes("AWS"), reason.includes("AKIA")]).toEqual(["deny", true, false]);
  });

  it("denies undeclared and denied tools", () => {
    expect(["other", "constructor", "bash"].map((tool) => shield.evaluate({ tool }).rule)).toEqual([
      "unlabelled_tools",
      "unlabelled_tools",
      "tools.bash.deny",
    ]);
  });

  it("applies a flow once the session is tainted", () => {
    shield.session(() => {
      const rules = () => shield.evaluate({ tool: "bash" }).findings.map(({ rule }) => rule);
      expect(rules()).not.toContain("no-shell-after-untrusted");
      shield.evaluate({ tool: "web_fetch" });
      expect(rules()).toContain("no-shell-after-untrusted");
    });
  });

  it("analyses an argument that has a role", () => {
    const ruleFor = (command: unknown) => shield.evaluate({ tool: "run", args: { command } }).rule;
    expect([["git", "reset", "--hard"], 7].map(ruleFor)).toEqual(["loss.uncommitted-edits", "unclear.input"]);
  });
});
