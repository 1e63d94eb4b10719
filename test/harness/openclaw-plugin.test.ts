// The plugin against a stand-in for the host. test/e2e/openclaw.test.ts runs it in the real one.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import plugin from "../../src/harness/openclaw-plugin.ts";
import { verdictOf } from "../support/openclaw.ts";
import { createSandbox } from "../support/sandbox.ts";

const MAIN = { agentId: "main", sessionKey: "agent:main:main", sessionId: "parent", runId: "run" };
const CHILD = { ...MAIN, sessionKey: "agent:main:subagent:1", sessionId: "child" };
const TOKEN = ["ghp", "k3Jd9sLq0Zx7Vb2Nm5Tr8Wy1Uc4Ea6Hf0Gi2"].join("_");
const AFTER_UNTRUSTED = "ask persistence.after-untrusted";

function startHost(lacks: string[] = []) {
  const { home, project } = createSandbox();
  vi.stubEnv("HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  fs.writeFileSync(path.join(project, "AGENTS.md"), "");
  const hooks = {};
  const entries = {
    [MAIN.sessionKey]: { sessionId: MAIN.sessionId },
    [CHILD.sessionKey]: { sessionId: CHILD.sessionId, spawnedBy: MAIN.sessionKey },
  };
  const agent = {
    resolveAgentWorkspaceDir: () => project,
    session: { getSessionEntry: ({ sessionKey }) => entries[sessionKey] },
  };
  const api = {
    runtime: { agent },
    on: (name, handler) => Object.assign(hooks, { [name]: handler }),
    registerTrustedToolPolicy: ({ evaluate }) => Object.assign(hooks, { policy: evaluate }),
    registerAgentToolResultMiddleware: (result) => Object.assign(hooks, { result }),
  };
  for (const name of lacks) delete api[name];
  plugin.register(api);
  const gate = (toolName: string, params: object, ctx = MAIN, toolCallId: string = crypto.randomUUID()) =>
    (hooks.policy ?? hooks.before_tool_call)({ toolName, params, toolCallId }, ctx);
  const verdict = (...args: Parameters<typeof gate>) => verdictOf(gate(...args));
  const report = (toolName: string, args: object, toolCallId: string, text: string, details = {}) =>
    hooks.result({ toolName, args, toolCallId, result: { content: [{ type: "text", text }], details } }, MAIN);
  const editsInstructions = (ctx = MAIN) => verdict("edit", { path: "AGENTS.md" }, ctx);
  return { home, project, hooks, entries, agent, gate, verdict, report, editsInstructions };
}

describe("the OpenClaw plugin", () => {
  it("gates by the trusted policy, or by the hook on a host that lacks it", () => {
    expect(startHost().hooks).not.toHaveProperty("before_tool_call");
    const old = startHost(["registerTrustedToolPolicy", "registerAgentToolResultMiddleware"]);
    expect(old.verdict("exec", { command: "rm -rf /" })).toMatch(/^deny catastrophe/);
  });

  it("asks when the host cannot say where a call runs", () => {
    const { agent, verdict, hooks } = startHost();
    agent.resolveAgentWorkspaceDir = () => {
      throw new Error("no such agent");
    };
    expect(verdict("exec", { command: "ls" })).toMatch(/^ask unclear/);
    expect(hooks.before_agent_run({ prompt: "Go.", senderIsOwner: true }, MAIN)).toEqual({ outcome: "pass" });
  });

  it("uses a session's own folder", () => {
    const { entries, home, verdict } = startHost();
    entries[CHILD.sessionKey].spawnedCwd = path.join(home, ".openclaw");
    expect(verdict("write", { path: "openclaw.json" }, CHILD)).toBe("deny guard.files");
    expect(verdict("write", { path: "openclaw.json" })).toBe("allow");
  });

  it.each([
    ["allow-once", "allow"],
    ["deny", "ask persistence.secret-file"],
    ["timeout", "ask persistence.secret-file"],
  ])("after the answer %s and a result, the same write gets: %s", (resolution, expected) => {
    const { gate, verdict, report } = startHost();
    const params = { path: ".env", content: "A=1" };
    const { requireApproval } = gate("write", params, MAIN, "call");
    expect(requireApproval.pluginId).toBe("agent-shield");
    requireApproval.onResolution(resolution);
    report("write", params, "call", "");
    expect(verdict("write", params)).toBe(expected);
  });

  it("shows a secret that the user agreed to show, and then keeps it out of messages", () => {
    const { project, gate, report, verdict } = startHost();
    fs.writeFileSync(path.join(project, ".env"), `TOKEN=${TOKEN}\n`);
    const params = { command: "cat .env" };
    gate("exec", params, MAIN, "call").requireApproval.onResolution("allow-once");
    expect(report("exec", params, "call", `TOKEN=${TOKEN}`)).toBeUndefined();
    expect(verdict("message", { action: "send", target: "a", message: TOKEN })).toBe("deny exfiltration.seen-secret");
  });

  it.each(["exec", "wait"])("masks an inner call's output in the result of %s", (outer) => {
    const { gate, report } = startHost();
    gate("exec", { command: "make" }, MAIN, "tool_search_code:a_b:exec:1");
    const shown = JSON.stringify(report(outer, { code: "" }, outer === "exec" ? "a|b" : "later", TOKEN));
    expect(shown).toContain("agent-shield masked");
    expect(shown).not.toContain(TOKEN);
  });

  it.each([
    [MAIN, CHILD],
    [CHILD, MAIN],
  ])("shares taint between an agent and its subagent", (reader, writer) => {
    const { gate, editsInstructions } = startHost();
    expect(editsInstructions(writer)).toBe("allow");
    gate("web_fetch", { url: "https://news.example" }, reader);
    expect(editsInstructions(writer)).toBe(AFTER_UNTRUSTED);
    expect(editsInstructions({ ...MAIN, sessionKey: "agent:main:other", sessionId: "other" })).toBe("allow");
  });

  it("takes a subagent with no known parent to be tainted", () => {
    expect(startHost().editsInstructions({ ...CHILD, sessionKey: "agent:main:subagent:2" })).toBe(AFTER_UNTRUSTED);
  });

  it("keeps taint through a fork and a compaction, but not a reset", () => {
    const { gate, hooks, entries, editsInstructions } = startHost();
    gate("web_search", { query: "news" });
    entries["agent:main:fork"] = { sessionId: "fork", forkSource: { sessionId: MAIN.sessionId } };
    hooks.after_compaction({ previousSessionId: MAIN.sessionId }, { ...MAIN, sessionId: "compacted" });
    expect(editsInstructions({ ...MAIN, sessionKey: "agent:main:fork", sessionId: "fork" })).toBe(AFTER_UNTRUSTED);
    expect(editsInstructions({ ...MAIN, sessionId: "compacted" })).toBe(AFTER_UNTRUSTED);
    expect(editsInstructions({ ...MAIN, sessionId: "reset" })).toBe("allow");
  });

  it.each([
    ["the owner", true, {}, "allow"],
    ["a stranger", false, {}, "ask flow.unnamed-destination"],
    ["a timer", true, { trigger: "cron" }, "ask flow.unnamed-destination"],
    ["another session", true, { inputProvenance: { kind: "inter_session" } }, "ask flow.unnamed-destination"],
    ["a group chat", true, { sessionKey: "agent:main:slack:group:1" }, "ask flow.unnamed-destination"],
  ])("a recipient named by %s", (_, senderIsOwner, ctx, expected) => {
    const { hooks, gate, verdict } = startHost();
    hooks.before_agent_run({ prompt: "Tell ada@mail.example.", senderIsOwner }, { ...MAIN, ...ctx });
    gate("message", { action: "read", target: "inbox" });
    expect(verdict("message", { action: "send", target: "ada@mail.example", message: "Hello" })).toBe(expected);
    expect(verdict("message", { action: "send", message: "Done." })).toBe("allow");
  });

  it.each([
    ["bash", ["rm -r", "f ", "/\n"], "deny catastrophe"],
    ["bash", ["cd ~/.openclaw\n", "ls\n", "rm openclaw.json\n"], "deny guard"],
    ["bash", ["rm -rf / #\x15ls\n"], "deny catastrophe"],
    ["bash", ["echo 'a\x03ls\n"], "allow"],
    ["bash", ["echo 'a\n"], "ask unclear"],
    ["python3 -i", ["print('a')\n"], "allow"],
    ["python3 -i", ["import shutil; shutil.rmtree('/')\n"], "deny catastrophe"],
    ["psql shop", ["DROP TABLE orders;\n"], "ask"],
    ["npm init", ["It's a (small) tool\n"], "allow"],
    ["./console", ["rm -rf /\nit's\n"], "deny catastrophe"],
  ])("follows what is typed into %s: %j", (command, inputs, expected) => {
    const { report, verdict } = startHost();
    const sessionId = crypto.randomUUID();
    report("exec", { command }, "start", "", { status: "running", sessionId });
    const verdicts = inputs.map((data) => verdict("process", { action: "write", sessionId, data }));
    expect(verdicts.pop()?.slice(0, expected.length)).toBe(expected);
    expect(verdicts.filter((each) => each !== "allow")).toEqual([]);
  });
});
