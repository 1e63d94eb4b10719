import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { answerIn, createSandbox, readJson } from "../support/sandbox.ts";

type Settings = ReturnType<typeof readJson>;
const ours = (settings: Settings) => settings.hooks.PreToolUse[0].hooks[0];

const BLOCKED: Record<string, (settings: Settings) => unknown> = {
  "no hooks": (settings) => delete settings.hooks,
  "no ConfigChange hook": (settings) => delete settings.hooks.ConfigChange,
  "a narrower matcher": (settings) => Object.assign(settings.hooks.PreToolUse[0], { matcher: "Read" }),
  "another program": (settings) => Object.assign(ours(settings), { command: "/bin/true" }),
  "an async hook": (settings) => Object.assign(ours(settings), { async: true }),
  "a condition": (settings) => Object.assign(ours(settings), { if: "Bash(ls)" }),
  "a short timeout": (settings) => Object.assign(ours(settings), { timeout: 1 }),
  "failing open": (settings) => delete ours(settings).onFailure,
  "a bad sibling": (settings) => settings.hooks.PreToolUse.push({ hooks: [{ type: "command" }] }),
  "a wrong type": (settings) => Object.assign(settings, { model: 5 }),
  disableAllHooks: (settings) => Object.assign(settings, { disableAllHooks: true }),
  "safe mode": (settings) => Object.assign(settings, { env: { CLAUDE_CODE_SAFE_MODE: "1" } }),
  "preloaded code": (settings) => Object.assign(settings, { env: { NODE_OPTIONS: "--require ./x.js" } }),
};

const LET_THROUGH: typeof BLOCKED = {
  "a permission rule": (settings) => Object.assign(settings, { permissions: { allow: ["Bash(npm test)"] } }),
  "a model and a new key": (settings) => Object.assign(settings, { model: "opus", later: [1] }),
  "another hook": (settings) => settings.hooks.PreToolUse.unshift({ hooks: [{ type: "command", command: "true" }] }),
  "a longer timeout": (settings) => Object.assign(ours(settings), { timeout: 30 }),
  "harmless variables": (settings) =>
    Object.assign(settings, { env: { DEBUG: "1", NODE_OPTIONS: "--max-old-space-size=4096" } }),
};

function session(scope: "user" | "project") {
  const sandbox = createSandbox();
  const args = scope === "project" ? ["--project", "."] : [];
  sandbox.plugin(...args, "enable", "--yes");
  const file = scope === "project" ? path.join(sandbox.project, ".claude/settings.json") : sandbox.settings;
  const wiring = readJson(file);
  const notify = (file_path = file) =>
    answerIn(sandbox.fire({ hook_event_name: "ConfigChange", source: `${scope}_settings`, file_path }, wiring))
      .decision;
  const after = (text: string, target = file) => {
    fs.writeFileSync(target, text);
    return notify(target);
  };
  const afterEdit = (edit: (settings: Settings) => unknown) => {
    const settings = structuredClone(wiring);
    edit(settings);
    return after(JSON.stringify(settings));
  };
  return { sandbox, file, notify, after, afterEdit };
}

describe.each(["user", "project"] as const)("a change to wired %s settings", (scope) => {
  it("is blocked when it loses or subverts the hooks", () => {
    const { afterEdit, after, notify, file } = session(scope);
    for (const [name, edit] of Object.entries(BLOCKED)) expect(afterEdit(edit), name).toBe("block");
    expect(after("{")).toBe("block");
    fs.rmSync(file);
    expect(notify()).toBe("block");
  });

  it("is let through otherwise", () => {
    const { afterEdit } = session(scope);
    for (const [name, edit] of Object.entries(LET_THROUGH)) expect(afterEdit(edit), name).toBe("allow");
  });

  it("may set PATH only when the wiring does not look for Node there", () => {
    expect(session(scope).afterEdit((settings) => Object.assign(settings, { env: { PATH: "./bin" } }))).toBe(
      scope === "user" ? "allow" : "block",
    );
  });
});

it("blocks a change to another settings file only when it switches hooks off", () => {
  const { sandbox, after } = session("user");
  const local = path.join(sandbox.project, "settings.local.json");
  expect(["{}", "{", '\ufeff{"disableAllHooks": true}'].map((text) => after(text, local))).toEqual([
    "allow",
    "allow",
    "block",
  ]);
});

it("lets the user's own disable through", () => {
  const { sandbox, notify } = session("user");
  sandbox.plugin("disable", "--yes");
  expect(notify()).toBe("allow");
});
