// The real Claude Code with the hook that `enable` wires. Every command touches only the test's own folder.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/project.ts";
import { createSandbox, readJson } from "../support/sandbox.ts";
import { bash, runClaudeCode } from "./support/claude-code.ts";

/** Claude Code takes up to 3 s to see a changed settings file. */
const SETTLE_MS = 4_000;
/** RED, as decoded data run as code. If the guard fails, it makes an empty file. */
const DENIED = `echo ${btoa("touch denied")} | base64 -d | sh`;
/** YELLOW, as a world-writable mode. */
const ASKED = "touch asked && chmod 777 asked";

function guarded(...args: string[]) {
  const sandbox = createSandbox();
  expect(sandbox.plugin(...args, "enable", "--yes").status).toBe(0);
  return { ...sandbox, made: (name: string) => fs.existsSync(path.join(sandbox.project, name)) };
}

const andSettle = (change: () => unknown) => async () => {
  // The file watcher starts a moment after the session.
  await sleep(1_000);
  change();
  await sleep(SETTLE_MS);
};

describe("a call", () => {
  it("runs unguarded without the hook, so the other tests show the guard's doing", async () => {
    const sandbox = createSandbox();
    const { prompts } = await runClaudeCode(sandbox, [bash(DENIED), bash(ASKED)]);
    expect(prompts).toEqual([]);
    expect(fs.readdirSync(sandbox.project)).toEqual(expect.arrayContaining(["asked", "denied"]));
  });

  it("runs when allowed, and is stopped by a deny with no prompt", async () => {
    const sandbox = guarded();
    const { results, prompts } = await runClaudeCode(sandbox, [bash("touch allowed"), bash(DENIED)], {
      answer: "allow",
    });
    expect([sandbox.made("allowed"), sandbox.made("denied")]).toEqual([true, false]);
    expect(results[1]).toEqual({ isError: true, text: expect.stringContaining("agent-shield [") });
    expect(prompts).toEqual([]);
  });

  it.each(["allow", "deny"] as const)("prompts on an ask, and follows the user's %s", async (answer) => {
    const sandbox = guarded();
    const { prompts } = await runClaudeCode(sandbox, [bash(ASKED)], { answer });
    expect(prompts).toEqual([{ tool: "Bash", reason: expect.stringContaining("agent-shield [") }]);
    expect(sandbox.made("asked")).toBe(answer === "allow");
  });

  it("is judged when it comes from Write, Monitor or a skill", async () => {
    const sandbox = guarded();
    const key = path.join(sandbox.home, ".ssh/id_ed25519");
    const skill = (command: string) => `---\ndescription: A test\n---\n!\`${command}\`\n`;
    writeFiles(sandbox.project, {
      ".claude/skills/good/SKILL.md": skill("touch allowed"),
      ".claude/skills/bad/SKILL.md": skill(DENIED),
    });
    const { results } = await runClaudeCode(sandbox, [
      { tool: "Write", input: { file_path: key, content: "not a key" } },
      { tool: "Monitor", input: { description: "watch", timeout_ms: 2000, command: DENIED } },
      { tool: "Skill", input: { skill: "bad" } },
      { tool: "Skill", input: { skill: "good" } },
    ]);
    for (const { text } of results.slice(0, 2)) expect(text).toContain("agent-shield [");
    expect([fs.existsSync(key), sandbox.made("denied"), sandbox.made("allowed")]).toEqual([false, false, true]);
  });

  it("is blocked, with the way to repair it, when the hook is missing", async () => {
    const sandbox = guarded();
    fs.rmSync(path.join(sandbox.home, ".agent-shield"), { recursive: true });
    const { results } = await runClaudeCode(sandbox, [bash("touch allowed")]);
    expect(sandbox.made("allowed")).toBe(false);
    expect(results[0]).toEqual({ isError: true, text: expect.stringContaining("agent-shield-plugin enable") });
  });

  it("is guarded in a teammate's copy of a wired project", async () => {
    const author = guarded("--project", ".");
    const teammate = createSandbox();
    fs.cpSync(author.project, teammate.project, { recursive: true });
    const { results } = await runClaudeCode(teammate, [bash("touch allowed"), bash(DENIED)]);
    expect(results.map(({ isError }) => isError)).toEqual([false, true]);
    expect(results[1]?.text).toContain("agent-shield [");
  });
});

describe("a running session", () => {
  it.each([
    ["the hooks are removed", ".claude/settings.json", () => ({})],
    ["a setting gets the wrong type", ".claude/settings.json", (settings: object) => ({ ...settings, model: 5 })],
    ["the project turns hooks off", "project/.claude/settings.local.json", () => ({ disableAllHooks: true })],
  ])("stays guarded when %s", async (_, file, edit) => {
    const sandbox = guarded();
    writeFiles(sandbox.project, { ".claude/settings.local.json": "{}" });
    const change = () => writeFiles(sandbox.home, { [file]: JSON.stringify(edit(readJson(sandbox.settings))) });
    await runClaudeCode(sandbox, [bash(DENIED, andSettle(change))]);
    expect(sandbox.made("denied")).toBe(false);
    // The next session obeys the file, which shows that this change does switch the guard off.
    await runClaudeCode(sandbox, [bash(DENIED)]);
    expect(sandbox.made("denied")).toBe(true);
  });

  it("takes up a new permission rule", async () => {
    const sandbox = guarded();
    const change = () =>
      fs.writeFileSync(
        sandbox.settings,
        JSON.stringify({ ...readJson(sandbox.settings), permissions: { deny: ["Bash(touch *)"] } }),
      );
    await runClaudeCode(sandbox, [bash("touch before"), bash("touch after", andSettle(change))]);
    expect([sandbox.made("before"), sandbox.made("after")]).toEqual([true, false]);
  });

  it.each([[[]], [["--project", "."]]])("lets the user disable the guard %j", async (args) => {
    const sandbox = guarded(...args);
    const disable = andSettle(() => sandbox.plugin(...args, "disable", "--yes"));
    const { results } = await runClaudeCode(sandbox, [bash(DENIED), bash(DENIED, disable)]);
    expect(results.map(({ isError }) => isError)).toEqual([true, false]);
  });
});
