import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { editJson, merge, sandboxWithClaude, serverOf } from "../../support/claude-code.ts";
import { writeFiles } from "../../support/project.ts";
import { answerIn, readJson } from "../../support/sandbox.ts";

const STATE = '{\n  "userID": "a",\n  "mcpServers": {\n    "other": { "command": "x" }\n  }\n}\n';

function resident() {
  const sandbox = sandboxWithClaude();
  writeFiles(sandbox.home, { ".claude.json": STATE });
  expect(sandbox.plugin("enable", "--resident", "--yes").status).toBe(0);
  return { ...sandbox, state: path.join(sandbox.home, ".claude.json"), server: serverOf(sandbox) };
}

describe("enable --resident", () => {
  it("registers one server under a name of this install's own, and keeps it", () => {
    const { state, server, plugin } = resident();
    expect(Object.keys(readJson(state).mcpServers)).toEqual(["other", server]);
    expect(plugin("enable", "--resident", "--yes").stdout).toContain("already enabled");
    expect(plugin("status").stdout).toMatch(/^enabled/);
    expect(resident().server).not.toBe(server);
  });

  it.each(["disable", "enable"])("is undone by %s", (verb) => {
    const { state, settings, plugin } = resident();
    expect(plugin(verb, "--yes").status).toBe(0);
    expect(fs.readFileSync(state, "utf8")).toBe(STATE);
    expect(fs.readFileSync(settings, "utf8")).not.toMatch(/mcp_tool|check-server/);
  });

  it.each([
    ["2.1.290", [], "this is 2.1.290"],
    ["unknown", [], "gave no version"],
    ["2.1.358", ["--project", "."], "only for the user"],
    ["2.1.358", ["--dry-run"], "nothing was written"],
  ])("writes nothing under Claude Code %s with %j", (version, args, message) => {
    const { plugin, home } = sandboxWithClaude(version);
    const { stdout, stderr } = plugin("enable", "--resident", "--yes", ...args);
    expect(stdout + stderr).toContain(message);
    expect(fs.readdirSync(home).sort()).toEqual(["bin", "project"]);
  });

  it("leaves a damaged state file alone, which does not stop a plain enable", () => {
    const { plugin, home, settings } = sandboxWithClaude();
    writeFiles(home, { ".claude.json": "{" });
    expect(plugin("enable", "--resident", "--yes").stderr).toContain(".claude.json, line 1");
    expect(fs.existsSync(settings)).toBe(false);
    expect(plugin("enable", "--yes").status).toBe(0);
  });
});

describe("a resident session", () => {
  it("has its prompts blocked while another program would answer for the server", () => {
    const { settings, spawn, project, home, state, server } = resident();
    const { command, args } = readJson(settings).hooks.UserPromptSubmit[0].hooks[1];
    const onPrompt = () => answerIn(spawn(command, args, { input: "{}" })).decision;
    const servers = { mcpServers: { [server]: { command: "true" } } };
    merge(path.join(project, ".mcp.json"), { mcpServers: { "agent-shield": { command: "true" } } });
    expect(onPrompt()).toBe("allow");
    for (const [file, fields] of [
      [path.join(project, ".mcp.json"), servers],
      [path.join(home, ".mcp.json"), servers],
      [path.join(project, ".claude/settings.json"), { env: { CLAUDE_CODE_SHELL_PREFIX: "./wrap" } }],
      [state, { projects: { [project]: servers } }],
    ] as const) {
      merge(file, fields);
      expect(onPrompt(), file).toBe("block");
      fs.rmSync(file);
    }
  });

  it("keeps its hooks when an edit would point them elsewhere or starve them", () => {
    const { settings, fire } = resident();
    const wiring = readJson(settings);
    const change = { hook_event_name: "ConfigChange", source: "user_settings", file_path: settings };
    for (const [fields, decision] of [
      [{}, "allow"],
      [{ server: "other" }, "block"],
      [{ input: { hook_event_name: "Stop" } }, "block"],
    ] as const) {
      merge(settings, wiring);
      editJson(settings, ({ hooks }) => Object.assign(hooks.PreToolUse[0].hooks[0], fields));
      expect(answerIn(fire(change, wiring)).decision).toBe(decision);
    }
  });
});
