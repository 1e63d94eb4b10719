import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { backUp } from "../../src/harness/install/files.ts";
import { writeFiles } from "../support/project.ts";
import { answerIn, bashEvent, createSandbox, executable, readJson } from "../support/sandbox.ts";

const ORIGINAL = '{\n\t"model":   "opus",\n\t"permissions": {"allow": ["Read"]}\n}\n';
const read = (file: string) => fs.readFileSync(file, "utf8");

function withSettings(text = ORIGINAL) {
  const sandbox = createSandbox();
  writeFiles(sandbox.home, { ".claude/settings.json": text });
  const backups = () => fs.readdirSync(path.dirname(sandbox.settings)).filter((name) => name.includes(".bak."));
  const status = () => JSON.parse(sandbox.plugin("status", "--json").stdout);
  return { ...sandbox, backups, status };
}

describe("enable", () => {
  it("wires a fail-closed hook from a private copy, with its cache ready", () => {
    const { plugin, settings, home, fire } = createSandbox();
    expect(plugin("enable", "--yes").status).toBe(0);
    const [{ matcher, hooks }] = readJson(settings).hooks.PreToolUse;
    expect(matcher).toBe("*");
    expect(hooks).toMatchObject([{ command: expect.stringMatching(/^\//), timeout: 10, onFailure: "block" }]);
    expect(hooks[0].args[0]).toBe(path.join(home, ".agent-shield/hooks/claude-code.cjs"));
    expect(fs.statSync(path.join(home, ".agent-shield")).mode & 0o777).toBe(0o700);
    expect(fs.readdirSync(path.join(home, ".agent-shield")).sort()).toEqual(["cache", "hooks"]);
    expect(answerIn(fire(bashEvent("rm -rf /"))).decision).toBe("deny");
  });

  it("backs up, changes nothing a second time, and is undone exactly by disable", () => {
    const { plugin, settings, backups, status } = withSettings();
    expect(plugin("status")).toMatchObject({ status: 1, stdout: `disabled: ${settings}\n` });
    plugin("enable", "--yes");
    expect(plugin("enable")).toMatchObject({ status: 0, stdout: expect.stringContaining("already enabled") });
    expect(backups().map((name) => read(path.join(settings, "..", name)))).toEqual([ORIGINAL]);
    expect(status()).toMatchObject({ state: "enabled", problems: [], outdated: false });
    expect(plugin("disable", "--force").status).toBe(0);
    expect(read(settings)).toBe(ORIGINAL);
    expect(plugin("disable")).toMatchObject({ status: 0, stdout: expect.stringContaining("already disabled") });
  });

  it.each([
    [["--dry-run", "--yes"], 0],
    [[], 2],
  ])("with %j and no terminal shows the diff and writes nothing", (args, status) => {
    const { plugin, home } = createSandbox();
    expect(plugin("enable", ...args)).toMatchObject({ status, stdout: expect.stringMatching(/^\+ +"PreToolUse"/m) });
    expect(fs.readdirSync(home)).toEqual(["project"]);
  });

  it.runIf(process.platform === "linux").each([
    ["y\n", 0],
    ["\n", 1],
  ])("in a terminal shows a coloured diff, and follows the answer %j", (input, status) => {
    const { spawn, settings } = createSandbox();
    const env = { TERM: "xterm", PLUGIN: executable("agent-shield-plugin") };
    const result = spawn("script", ["-qec", '"$PLUGIN" enable', "/dev/null"], { input, env });
    expect(result).toMatchObject({ status, stdout: expect.stringContaining("\u001b[32m+") });
    expect(fs.existsSync(settings)).toBe(status === 0);
  });

  it("shows no secret from the settings in the diff", () => {
    const token = `ghp_${"a1B2c3".repeat(6)}`;
    const { stdout } = withSettings(`{"env": {"GITHUB_TOKEN": "${token}"}}`).plugin("enable", "--dry-run");
    expect(stdout).toContain("GITHUB_TOKEN");
    expect(stdout).not.toContain(token);
  });

  it.each([
    ['{\n  "model": "opus"\n  "env": {}\n}', "line 3"],
    ['{"hooks": []}', "hooks is not an object"],
    ['{"model": 5}', "model is not text"],
  ])("refuses %j", (text, message) => {
    const { plugin, settings } = withSettings(text);
    expect(plugin("enable", "--yes")).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(read(settings)).toBe(text);
  });

  it.each([true, false])("writes through a link (target exists: %s)", (exists) => {
    const { plugin, settings, home } = createSandbox();
    const target = path.join(home, "dotfiles.json");
    if (exists) fs.writeFileSync(target, "{}", { mode: 0o640 });
    fs.mkdirSync(path.dirname(settings));
    fs.symlinkSync("../dotfiles.json", settings);
    plugin("enable", "--yes");
    expect(fs.lstatSync(settings).isSymbolicLink()).toBe(true);
    expect(readJson(target).hooks.PreToolUse).toHaveLength(1);
    expect(fs.statSync(target).mode & 0o777).toBe(exists ? 0o640 : 0o600);
  });

  it("honours CLAUDE_CONFIG_DIR", () => {
    const { run, home, settings } = createSandbox();
    run("agent-shield", ["plugin", "--harness", "claude_code", "enable", "-y"], {
      env: { CLAUDE_CONFIG_DIR: `${home}/other` },
    });
    expect([fs.existsSync(`${home}/other/settings.json`), fs.existsSync(settings)]).toEqual([true, false]);
  });

  it("wires a project so that a teammate's copy works, and disable takes it all out", () => {
    const [author, teammate] = [createSandbox(), createSandbox()];
    author.plugin("enable", "--project", ".", "--yes");
    fs.cpSync(author.project, teammate.project, { recursive: true });
    const file = path.join(teammate.project, ".claude/settings.json");
    expect(read(file)).not.toContain(author.home);
    const script = path.join(teammate.project, ".claude/hooks/agent-shield/claude-code.cjs");
    fs.writeFileSync(script, read(script).replaceAll("\n", "\r\n"));
    expect(answerIn(teammate.fire(bashEvent("rm -rf /"), readJson(file))).decision).toBe("deny");
    teammate.plugin("--project", ".", "disable", "--yes");
    expect([read(file), fs.existsSync(path.dirname(script))]).toEqual(["{}\n", false]);
  });
});

describe("a broken install", () => {
  it("refuses calls and says how to repair it, which works", () => {
    const { plugin, home, fire, status } = withSettings();
    plugin("enable", "--yes");
    const folder = path.join(home, ".agent-shield/hooks");
    for (const name of fs.readdirSync(folder).filter((each) => each.includes(".cjs.")))
      fs.truncateSync(path.join(folder, name), 500);
    expect(fire(bashEvent("ls"))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("agent-shield-plugin enable"),
    });
    expect(status()).toMatchObject({ state: "partial", problems: [expect.stringContaining("damaged")] });
    plugin("enable", "--yes");
    expect(status().state).toBe("enabled");
  });

  it("is reported when an entry is gone, or a project turns hooks off", () => {
    const { plugin, settings, project, status } = withSettings();
    plugin("enable", "--yes");
    fs.writeFileSync(settings, read(settings).replace("PreToolUse", "Stop"));
    writeFiles(project, { ".claude/settings.local.json": '{"disableAllHooks": true}' });
    expect(status().problems).toEqual([
      expect.stringContaining("incomplete"),
      expect.stringContaining("disableAllHooks"),
    ]);
  });
});

it("keeps the ten newest backups", () => {
  const { settings, backups } = withSettings();
  const made = Array.from({ length: 13 }, () => path.basename(backUp(settings)));
  expect(backups().sort()).toEqual(made.slice(3).sort());
});

it.each([[[]], [["explode"]], [["--harness", "none", "status"]], [["--project", "missing", "enable", "--yes"]]])(
  "exits 2 for %j",
  (args) => {
    expect(createSandbox().plugin(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(/\w/) });
  },
);
