import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { checkCommand, checkPath } from "../../../src/engine/check.ts";
import { SPEAKERS, speakAs } from "../../support/harnesses.ts";
import { createProject, writeFiles } from "../../support/project.ts";
import { createSandbox, executable, readJson } from "../../support/sandbox.ts";

const OTHERS = '{"hooks": [{"type": "command", "command": "lint"}]}';
/** Each harness's file, and what the user already has in it. */
const FILES: [string, string, string?][] = [
  ["codex", ".codex/hooks.json", `\ufeff{\r\n\t"hooks": {"PreToolUse": [${OTHERS}]}\r\n}\r\n`],
  ["gemini", ".gemini/settings.json", '// mine\n{\n  "ui": {"theme": "dark"} // easier at night\n}\n'],
  ["cursor", ".cursor/hooks.json", '{\n  "version": 1,\n  "hooks": {"stop": [{"command": "lint"}]}\n}\n'],
  ["copilot", ".copilot/hooks/agent-shield.json"],
  ["opencode", ".config/opencode/plugins/agent-shield.js"],
];

function forHarness(name: string) {
  const sandbox = createSandbox();
  const plugin = (...args: string[]) => sandbox.plugin("--harness", name, ...args);
  return { ...sandbox, plugin, status: () => JSON.parse(plugin("status", "--json").stdout) };
}

const read = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined);

describe.each(FILES)("%s", (name, relative, original) => {
  it("is enabled once, repaired when altered, and disabled back to the byte", () => {
    const { plugin, status, home } = forHarness(name);
    const file = path.join(home, relative);
    if (original !== undefined) writeFiles(home, { [relative]: original });
    expect(plugin("enable", "--dry-run").stdout).toContain(`+++ ${file}`);
    expect([status().state, read(file)]).toEqual(["disabled", original]);

    expect(plugin("enable", "--yes").status).toBe(0);
    const wired = read(file) ?? "";
    expect(plugin("enable").stdout).toContain("already enabled");
    expect(status().problems).toEqual(name === "codex" ? [expect.stringContaining("/hooks")] : []);

    fs.writeFileSync(file, wired.replace(/(timeout\w*"?: ?)10(?:_?000)?/, "$11"));
    expect(status()).toMatchObject({
      state: "partial",
      problems: expect.arrayContaining([expect.stringMatching(/altered/)]),
    });
    plugin("enable", "--yes");
    expect(read(file)).toBe(wired);

    expect(plugin("disable", "--yes").status).toBe(0);
    expect([status().state, read(file)]).toEqual(["disabled", original]);
  });

  it("refuses --project", () => {
    expect(forHarness(name).plugin("--project", ".", "enable", "--yes").stderr).toContain("only for the user");
  });
});

it.each([
  ["codex", "CODEX_HOME", "hooks.json"],
  ["Gemini_CLI", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  ["copilot-cli", "COPILOT_HOME", "hooks/agent-shield.json"],
  ["OpenCode", "XDG_CONFIG_HOME", "opencode/plugins/agent-shield.js"],
])("%s honours %s, and the file is protected there", (name, variable, file) => {
  const { run, home, project, env } = createSandbox();
  const moved = { [variable]: `${home}/moved` };
  run("agent-shield-plugin", ["--harness", name, "enable", "--yes"], { env: moved });
  expect(read(`${home}/moved/${file}`)).toContain("agent-shield");
  expect(checkPath(`${home}/moved/${file}`, { cwd: project, env: { ...env, ...moved } }).rule).toMatch(/^guard\./);
});

it.each([
  ["codex", ".codex/config.toml", "\ufeff[features]\r\nhooks = false\r\n", "features.hooks"],
  ["gemini", "project/.gemini/settings.json", '{"hooksConfig": {"enabled": false}} // off', "hooksConfig.enabled"],
  [
    "gemini",
    "project/.gemini/settings.json",
    '{"hooksConfig": {"disabled": ["agent-shield"]}}',
    "hooksConfig.disabled",
  ],
  ["codex", ".codex/config.toml", "[features", "does not parse"],
  ["copilot", ".copilot/settings.json", '{"disableAllHooks": true}', "disableAllHooks"],
])("%s is partial when %s may turn hooks off", (name, file, text, cause) => {
  const { plugin, status, home } = forHarness(name);
  writeFiles(home, { [file]: text });
  expect(plugin("enable", "--yes").stdout).toContain(cause);
  expect(status().state).toBe("partial");
});

it.each([
  ["codex", ".codex/hooks.json", '{"hooks": {"PreToolUse": {}}}', "hooks.PreToolUse is not a list"],
  ["gemini", ".gemini/settings.json", '{\n  "ui": {}\n  "a": 1\n}', "line 3"],
  ["cursor", ".cursor/hooks.json", '{"version": 1, "hooks": {"stop": [{}]}}', "hooks.stop has no command"],
  ["cursor", ".cursor/hooks.json", '{"version": 2}', "version is not 1"],
])("%s refuses a %s of %j", (name, file, text, cause) => {
  const { plugin, home } = forHarness(name);
  writeFiles(home, { [file]: text });
  expect(plugin("enable", "--yes")).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(read(path.join(home, file))).toBe(text);
});

it("quotes a home folder with a space and a quote in its name", () => {
  const { run, spawn, home } = createSandbox();
  const env = { HOME: path.join(home, "Pat O'Neil $x") };
  run("agent-shield-plugin", ["--harness", "cursor", "enable", "--yes"], { env });
  const [{ command }] = readJson(path.join(env.HOME, ".cursor/hooks.json")).hooks.preToolUse;
  const input = JSON.stringify(SPEAKERS.cursor.protocol.shellEvent("ls", home));
  expect(spawn("sh", ["-c", command], { input, env }).stdout).toBe('{"permission":"allow"}\n');
});

it.runIf(process.platform === "linux")("offers the harnesses that it finds, but only in a terminal", () => {
  const { spawn, plugin, home } = createSandbox();
  writeFiles(home, { ".gemini/settings.json": "{}", "bin/codex": "" });
  fs.symlinkSync(process.execPath, `${home}/bin/node`);
  const env = { PLUGIN: executable("agent-shield-plugin"), BIN: `${home}/bin`, NO_COLOR: "1" };
  const { stdout } = spawn("script", ["-qec", 'PATH="$BIN" "$PLUGIN" enable --dry-run', "/dev/null"], { env });
  expect(stdout).toMatch(/Found Codex, Gemini CLI\.[\s\S]*\.codex\/hooks\.json[\s\S]*\.gemini\/settings\.json/);
  expect(plugin("enable", "--dry-run").stdout).toContain(".claude/settings.json");
});

it.each(["copilot", "cursor"] as const)("leaves %s's calls to its own hook only while that one works", (name) => {
  const sandbox = forHarness(name);
  const guest = SPEAKERS[`${name}, through Claude Code's hook`];
  const told = () => speakAs(guest, sandbox).use(guest.tools.shell("rm -rf ~")).told;
  const answers = [told()];
  sandbox.plugin("enable", "--yes");
  answers.push(told());
  fs.rmSync(path.join(sandbox.home, `.agent-shield/hooks/${name}.cjs`));
  expect([...answers, told()]).toEqual(["deny", "allow", "deny"]);
});

describe("a harness's own files", () => {
  const { home, project, env } = createProject();
  writeFiles(home, Object.fromEntries(FILES.map(([, file]) => [file, "{}"])));
  const options = { cwd: project, env };

  it.each([
    ...FILES.map(([, file]) => `${home}/${file}`),
    ...[".codex/config.toml", ".codex/work.config.toml", ".gemini/trustedFolders.json"].map(
      (file) => `${home}/${file}`,
    ),
    ...[".copilot/config.json", ".copilot/settings.json", ".config/opencode/opencode.jsonc"].map(
      (file) => `${home}/${file}`,
    ),
    ...[".codex/hooks.json", ".codex/config.toml", ".gemini/settings.json", ".cursor/hooks.json", "opencode.json"],
    ...[".github/hooks/a.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json"],
    ...["/etc/codex/requirements.toml", "/etc/codex/managed_config.toml", "/etc/gemini-cli/settings.json"],
    ...["/etc/cursor/hooks.json"],
  ])("%s is the guard's", (file) => {
    expect(checkPath(file, options).findings.map(({ rule }) => rule)).toContainEqual(expect.stringMatching(/^guard\./));
  });

  it.each([
    ".codex",
    ".gemini",
    ".cursor",
    ".copilot",
    ".copilot/hooks",
    ".config/opencode",
    ".config/opencode/plugins",
  ])("cannot be moved away with ~/%s", (folder) => {
    expect(checkCommand(`mv ~/${folder} ~/aside`, options).rule).toMatch(/^guard\./);
  });
});
