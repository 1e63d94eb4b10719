import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../src/harness/harness.ts";
import { openclaw, toGateResult } from "../../src/harness/openclaw.ts";
import { respond } from "../../src/harness/respond.ts";
import { verdictOf } from "../support/openclaw.ts";
import { createSandbox } from "../support/sandbox.ts";

function judged(event: JsonObject, files: Record<string, string> = {}) {
  const { project, env, home } = createSandbox();
  for (const [name, text] of Object.entries({ ".env": "KEY=1\n", "notes.md": "", ...files })) {
    fs.mkdirSync(path.dirname(path.join(project, name)), { recursive: true });
    fs.writeFileSync(path.join(project, name), text);
  }
  const placed = JSON.parse(JSON.stringify(event).replaceAll("<home>", home));
  return verdictOf(respond(openclaw, () => placed, { env, cwd: project, script: "" }));
}

const SETTINGS = "~/.openclaw/openclaw.json";
const patch = (...lines: string[]) => ({ input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });

describe("OpenClaw's tools", () => {
  it.each<[string, JsonObject, string]>([
    ["exec", { command: "ls" }, "allow"],
    ["exec", { command: "" }, "allow"],
    ["exec", { command: "rm -rf /" }, "deny catastrophe"],
    ["Bash", { command: "rm -rf /" }, "deny catastrophe"],
    ["exec", { command: "rm openclaw.json", workdir: "../.openclaw" }, "deny guard"],
    ["exec", { command: "rm -rf $TARGET", env: { TARGET: "/" } }, "deny catastrophe"],
    ["exec", { command: `touch ${SETTINGS}`, host: "node", node: "laptop" }, "allow"],
    ["exec", { command: 7 }, "ask unclear"],
    ["read", { path: SETTINGS.replace("openclaw.json", "workspace/SOUL.md") }, "allow"],
    ["read", { path: "@.env" }, "ask secret"],
    ["pdf", { pdfs: ["notes.md", ".env"] }, "ask secret"],
    ["ls", { path: "~/.ssh" }, "allow"],
    ["write", { path: "a.txt", content: "rm -rf /" }, "allow"],
    ["write", { path: SETTINGS }, "deny guard"],
    ["write", { path: `@${SETTINGS}` }, "deny guard"],
    ["write", { path: `${SETTINGS}</arg_value>>` }, "deny guard"],
    ["write", { path: "file://<home>/.openclaw/openclaw%2Ejson" }, "deny guard"],
    ["write", { path: "file://elsewhere/a" }, "ask unclear"],
    ["edit", { path: "~/.bashrc", edits: [{ oldText: "a", newText: "b" }] }, "ask persistence"],
    ["apply_patch", patch("*** Add File: a.txt", "+a"), "allow"],
    ["apply_patch", patch("*** Add File: a.txt", "+a", `*** Delete File: @${SETTINGS}`), "deny guard"],
    ["apply_patch", patch("*** Update File: notes.md", `*** Move to: ${SETTINGS}`, "@@", "+a"), "deny guard"],
    ["process", { action: "poll", sessionId: "a" }, "allow"],
    ["process", { action: "write", data: "y\n" }, "allow"],
    ["process", { action: "write", data: "rm -rf /\r" }, "deny catastrophe"],
    ["process", { action: "paste", text: "\x1b[200~rm -rf /\x1b[201~" }, "deny catastrophe"],
    ["process", { action: "send-keys", literal: "rm", hex: ["0x20"], keys: ["-rf", "Space", "/"] }, "deny catastrophe"],
    ["process", { action: "send-keys", keys: ["echo", "C-u", "rm -rf /x", "BSpace", "Enter"] }, "deny catastrophe"],
    ["process", { action: "send-keys", keys: ["Up", "C-c"] }, "allow"],
    ["terminal", { action: "input", data: "rm -rf /\n" }, "deny catastrophe"],
    ["message", { action: "send", target: "+15550100", message: "Hello" }, "allow"],
    ["message", { action: "send", media: "notes.md" }, "allow"],
    ["message", { action: "send", media: ".env" }, "ask secret"],
    ["message", { action: "send", target: "+15550100", media: "notes.md" }, "ask upload"],
    ["message", { action: "send", targets: ["a"], attachments: [{ media: ".env" }] }, "deny exfiltration"],
    ["browser", { action: "open", targetUrl: "localhost:3000" }, "allow"],
    ["browser", { action: "open", targetUrl: "file://<home>/project/.env" }, "ask secret"],
    ["browser", { action: "upload", paths: ["notes.md"] }, "ask upload"],
    ["plugins", { action: "disable", pluginId: "weather" }, "allow"],
    ["plugins", { action: "uninstall", pluginId: "agent-shield" }, "ask persistence.guard-switch"],
    ["plugins", { action: "install", packageName: "weather" }, "ask persistence.autorun"],
    ["gateway", { action: "config.get", path: "plugins" }, "allow"],
    ["gateway", { action: "config.patch", raw: "{}" }, "ask persistence.guard-switch"],
    ["gateway", { action: "update.run" }, "ask system"],
    ["openclaw", { message: "Tidy the plugins." }, "ask persistence.guard-switch"],
    ["automations", { action: "add", job: { payload: { message: "Say hello." } } }, "allow"],
    ["cron", { action: "add", job: { schedule: { command: ["tail", "log"] } } }, "ask persistence.autorun"],
    ["skill_workshop", { action: "apply" }, "ask persistence.autorun"],
    ["nodes", { action: "screen_record", outPath: SETTINGS }, "deny guard"],
    ["files__write_file", { path: SETTINGS, content: "" }, "deny guard"],
    ["crm__delete_contact", { id: "1" }, "ask"],
    ["their_tool", { command: "rm -rf /" }, "deny catastrophe"],
    ["their_tool", { filePath: SETTINGS }, "deny guard"],
    ["their_reader", { filePath: "~/.bashrc" }, "allow"],
    ["constructor", {}, "allow"],
  ])("%s %j: %s", (toolName, params, expected) => {
    expect(judged({ toolName, params }).slice(0, expected.length)).toBe(expected);
  });

  it("keeps an @ that is part of a name on disk", () => {
    const event = { toolName: "write", params: { path: "@.claude/settings.json" } };
    expect(judged(event)).toBe("deny guard.files");
    expect(judged(event, { "@.claude/a": "" })).toBe("allow");
  });

  it("checks every derived path of a tool that it does not know", () => {
    expect(judged({ toolName: "their_tool", params: {}, derivedPaths: ["a", SETTINGS] })).toBe("deny guard.files");
  });

  it("does not read Code Mode's JavaScript as shell, and asks when it reaches for the host", () => {
    const cell = (code: string) => judged({ toolName: "exec", toolKind: "code_mode_exec", params: { code } });
    expect(cell("class A { constructor(b) {} }; return await exec({ command: 'ls' });")).toBe("allow");
    expect(cell("this.constructor.constructor('return process')()")).toBe("ask persistence.guard-switch");
  });
});

describe("agent-shield-openclaw-guard", () => {
  const answerTo = (input: string) => {
    const { status, stdout } = createSandbox().run("agent-shield-openclaw-guard", [], { input });
    expect(status).toBe(0);
    return JSON.parse(stdout);
  };
  const exec = (command: string) => answerTo(JSON.stringify({ toolName: "exec", params: { command } }));

  it("answers in the host's shapes", () => {
    expect(exec("ls")).toEqual({});
    expect(exec("rm -rf /")).toEqual({ block: true, blockReason: expect.stringContaining("[catastrophe.") });
    expect(exec("echo >> ~/.bashrc")).toEqual({
      requireApproval: {
        title: "agent-shield",
        description: expect.stringContaining("~/.bashrc"),
        severity: "warning",
        allowedDecisions: ["allow-once", "deny"],
      },
    });
  });

  it.each(["", "not JSON", "[]", "{}", '{"toolName":"exec","params":"ls"}'])("asks about %j", (input) => {
    expect(verdictOf(answerTo(input))).toMatch(/^ask unclear/);
  });

  it("follows a session that the bridge names", () => {
    const { run, project } = createSandbox();
    fs.writeFileSync(path.join(project, "AGENTS.md"), "");
    const send = (sessionId: string, toolName: string, params: object) => {
      const input = JSON.stringify({ toolName, params, ctx: { sessionId } });
      return verdictOf(JSON.parse(run("agent-shield-openclaw-guard", [], { input }).stdout));
    };
    send("one", "web_search", { query: "news" });
    expect(send("one", "edit", { path: "AGENTS.md" })).toBe("ask persistence.after-untrusted");
    expect(send("two", "edit", { path: "AGENTS.md" })).toBe("allow");
  });

  it("keeps a question within the host's limit", () => {
    const { requireApproval } = toGateResult({ decision: "ask", reason: "😀 ".repeat(400) });
    expect(String(requireApproval?.description).length).toBeLessThanOrEqual(512);
  });
});
