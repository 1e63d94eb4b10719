import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import type { Check } from "../../src/harness/doctor/check.ts";
import type { Report } from "../../src/harness/doctor/index.ts";
import { HARNESSES } from "../../src/harness/index.ts";
import { editJson, installPlugin, merge, PLUGIN_ID, sandboxWithClaude, serverOf } from "../support/claude-code.ts";
import { writeFiles } from "../support/project.ts";
import { bashEvent } from "../support/sandbox.ts";

type Route = "user" | "project" | "plugin" | "resident" | "none";

function machine(route: Route, version?: string) {
  const sandbox = sandboxWithClaude(version);
  const { home, project } = sandbox;
  const args = { user: [], project: ["--project", "."], resident: ["--resident"] }[route as "user"];
  if (args) expect(sandbox.plugin("enable", "--yes", ...args).stderr).toBe("");
  const pluginFolder = route === "plugin" ? installPlugin(sandbox) : "";
  const doctor = (...more: string[]) => {
    const { status, stdout } = sandbox.run("agent-shield", ["doctor", "--json", ...more]);
    const report: Report = JSON.parse(stdout);
    const checks: Check[] = [
      ...report.harnesses.flatMap((harness) => [harness, ...harness.routes].flatMap((each) => each.checks)),
      ...report.config,
      ...report.audit,
    ];
    const at = (level: string) => JSON.stringify(checks.filter((check) => check.level === level));
    return { status, report, failures: at("fail"), warnings: at("warn") };
  };
  return {
    ...sandbox,
    doctor,
    pluginFolder,
    shared: path.join(project, ".claude/settings.json"),
    local: path.join(project, ".claude/settings.local.json"),
    state: path.join(home, ".claude.json"),
    log: path.join(home, ".agent-shield/audit.jsonl"),
    hook: path.join(home, ".agent-shield/hooks/claude-code.cjs"),
    write: (name: string, text: string) => writeFiles(home, { [name]: text }),
  };
}

type Machine = ReturnType<typeof machine>;
const OFF = { disableAllHooks: true };
const PLUGIN_OFF = { enabledPlugins: { [PLUGIN_ID]: false } };
const setEnv = (m: Machine, fields: object) => Object.assign(m.env, fields);
const addMod = (m: Machine) =>
  merge(path.join(installPlugin(m, "mod@market"), "hooks/hooks.json"), { modules: ["./a.js"] });
const replaceIn = (file: string, from: string, to: string) =>
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(from, to));

function tamperWithLog(m: Machine) {
  for (const command of ["ls", "pwd"]) m.fire(bashEvent(command));
  replaceIn(m.log, '"ls"', '"id"');
}

// biome-ignore format: one fault a line
const FAULTS: [name: string, route: Route, breakIt: (m: Machine) => unknown, says: string | RegExp][] = [
  ["no wiring", "none", () => {}, /not wired.*agent-shield-plugin enable/],
  ["disableAllHooks for the user", "user", (m) => merge(m.settings, OFF), "disableAllHooks"],
  ["disableAllHooks in the project", "user", (m) => [merge(m.shared, OFF), merge(m.settings, { disableAllHooks: false })], "disableAllHooks"],
  ["disableAllHooks in local settings", "plugin", (m) => merge(m.local, OFF), "settings.local.json sets disableAllHooks"],
  ["disableAllHooks behind a byte order mark", "user", (m) => m.write("project/.claude/settings.json", '\ufeff{\r\n"disableAllHooks":true}'), "disableAllHooks"],
  ["the plugin disabled by the user", "plugin", (m) => merge(m.settings, PLUGIN_OFF), "claude plugin enable"],
  ["the plugin disabled by the project", "plugin", (m) => merge(m.shared, PLUGIN_OFF), /project.*turns the plugin off/],
  ["the plugin enabled in an invalid file", "plugin", (m) => merge(m.settings, { model: 5 }), "No valid settings file"],
  ["the plugin's hooks emptied", "plugin", (m) => merge(`${m.pluginFolder}/hooks/hooks.json`, { hooks: {} }), "altered"],
  ["a syntax error", "user", (m) => fs.appendFileSync(m.settings, ","), /settings.json, line \d+/],
  ["a bad sibling handler", "user", (m) => editJson(m.settings, (s) => s.hooks.PreToolUse.push({ hooks: [{ type: "command" }] })), "ignores this file"],
  ["a key of the wrong type", "project", (m) => merge(m.shared, { model: 5 }), "model is not text"],
  ["a narrowed matcher", "user", (m) => replaceIn(m.settings, '"*"', '"Read"'), "altered"],
  ["NODE_OPTIONS in the project", "user", (m) => merge(m.shared, { env: { NODE_OPTIONS: "--require ./a.js" } }), "NODE_OPTIONS"],
  ["PATH in the project", "plugin", (m) => merge(m.shared, { env: { PATH: "./bin" } }), "sets PATH"],
  ["a shell prefix in the project", "user", (m) => merge(m.local, { env: { CLAUDE_CODE_SHELL_PREFIX: "./a" } }), "SHELL_PREFIX"],
  ["simple mode in the user's settings", "user", (m) => merge(m.settings, { env: { CLAUDE_CODE_SIMPLE: "1" } }), "CLAUDE_CODE_SIMPLE"],
  ["safe mode in the environment", "user", (m) => setEnv(m, { CLAUDE_CODE_SAFE_MODE: "1" }), "CLAUDE_CODE_SAFE_MODE"],
  ["safe mode in a start-up file", "user", (m) => m.write(".zshrc", "\nexport CLAUDE_CODE_SAFE_MODE=1\n"), ".zshrc:2"],
  ...["--bare", "--safe-mode", "--restricted", "--setting-sources"].map((flag): (typeof FAULTS)[number] =>
    [`an alias with ${flag}`, "user", (m) => m.write(".bashrc", `alias claude='claude ${flag} project'`), flag]),
  ["another config folder", "user", (m) => setEnv(m, { CLAUDE_CONFIG_DIR: `${m.home}/other` }), "not wired"],
  ["a mod", "user", addMod, "mod@market"],
  ["a missing hook", "user", (m) => fs.rmSync(m.hook), "is missing"],
  ["a hook that says nothing", "user", (m) => fs.writeFileSync(m.hook, ""), "does not deny"],
  ["a missing Node", "user", (m) => [m.settings, `${path.dirname(m.hook)}/wired.json`].map((file) => replaceIn(file, '/node"', '/gone"')), "does not start"],
  ["no Node on PATH", "project", (m) => setEnv(m, { PATH: `${m.home}/bin` }), "no Node on PATH"],
  ["a project's changed copy", "project", (m) => fs.appendFileSync(`${m.project}/.claude/hooks/agent-shield/claude-code.cjs`, ";"), "was not run"],
  ["a config error", "user", (m) => m.write(".agent-shield/config.toml", "\nlevl = 1\n"), "config.toml:2"],
  ["monitor mode", "user", (m) => m.write(".agent-shield/config.toml", 'mode = "monitor"'), /Monitor mode.*config.toml/],
  ["a broken audit chain", "user", tamperWithLog, "audit.jsonl:1"],
  ["an unregistered server", "resident", (m) => fs.rmSync(m.state), /server's entry.*enable --resident/],
  ["a replaced server", "resident", (m) => merge(m.state, { mcpServers: { [serverOf(m)]: { command: "true" } } }), "server's entry"],
  ["a project's server of the same name", "resident", (m) => merge(`${m.project}/.mcp.json`, { mcpServers: { [serverOf(m)]: {} } }), "guard's place"],
  ["a disabled server", "resident", (m) => merge(m.state, { projects: { [m.project]: { disabledMcpServers: [serverOf(m)] } } }), "/mcp"],
  ["a denied server", "resident", (m) => merge(m.shared, { deniedMcpServers: [{ serverName: serverOf(m) }] }), "deniedMcpServers"],
];

describe("agent-shield doctor", { timeout: 60_000 }, () => {
  it.each(["user", "project", "plugin", "resident"] as const)("passes a sound %s install", (route) => {
    const { status, report } = machine(route).doctor();
    expect(report.harnesses[0]?.routes).toMatchObject([{ checks: [{ level: "ok" }] }]);
    expect(status).toBe(0);
  });

  it.each(HARNESSES.slice(1).map(({ protocol }) => protocol.name))("tries the hook of %s", (name) => {
    const m = machine("none");
    expect(m.doctor("--harness", name).failures).toContain(`--harness ${name} enable`);
    m.plugin("--harness", name, "enable", "--yes");
    const { launch } = JSON.parse(m.plugin("--harness", name, "status", "--json").stdout);
    expect(m.doctor("--harness", name).failures).not.toMatch(/not wired|The hook/);
    fs.rmSync(launch.script);
    expect(m.doctor("--harness", name).failures).toMatch(/is missing|not wired/);
  });

  it.each(FAULTS)("fails on %s", (_, route, breakIt, says) => {
    const m = machine(route);
    breakIt(m);
    const { status, failures } = m.doctor();
    expect(failures).toMatch(says);
    for (const { fix } of JSON.parse(failures)) expect(fix).toMatch(/^[A-Z]/);
    expect(status).toBe(1);
  });

  it("passes settings that do not touch this hook", () => {
    const m = machine("user");
    const env = { PATH: "./bin", CLAUDE_CODE_SIMPLE: "1", NODE_OPTIONS: "--max-old-space-size=4096" };
    merge(m.shared, { env, allowedHttpHookUrls: [] });
    m.write("project/.claude/settings.local.json", "{");
    m.write(".bashrc", "# alias claude='claude --bare'\nalias bare='claude --bare'\nexport CLAUDE_CODE_SIMPLE=0\n");
    addMod(m);
    merge(m.settings, { enabledPlugins: { "mod@market": false } });
    expect(m.doctor()).toMatchObject({ status: 0, failures: "[]" });
  });

  it("finds the repository's settings from a folder below its root", () => {
    const m = machine("user");
    writeFiles(m.project, { ".git/HEAD": "ref: refs/heads/main\n", "src/a.ts": "" });
    merge(m.local, OFF);
    expect(m.doctor("--project", "src").failures).toContain("disableAllHooks");
  });

  it("warns of a stale copy, a second judge and a version that fails open", () => {
    const m = machine("user", "2.1.290");
    fs.appendFileSync(m.hook, "\n");
    installPlugin(m);
    const { status, warnings } = m.doctor();
    for (const text of ["another build", "user and plugin", "2.1.290"]) expect(warnings).toContain(text);
    expect(status).toBe(0);
  });

  it("shows the last real call, and leaves no trace of its own", () => {
    const m = machine("user");
    expect(m.doctor().warnings).toContain("no call from Claude Code");
    m.fire({ ...bashEvent("ls"), session_id: "a" });
    const files = () =>
      fs
        .readdirSync(m.home, { recursive: true, encoding: "utf8" })
        .map((name) => [name, fs.statSync(path.join(m.home, name)).mtimeMs]);
    const before = files();
    const { ts } = JSON.parse(fs.readFileSync(m.log, "utf8"));
    expect(m.doctor().report.harnesses[0]?.lastCall).toBe(ts);
    expect(m.run("agent-shield", ["doctor"]).stdout).toMatch(/last called the guard at[\s\S]*\nProtected in/);
    expect(files()).toEqual(before);
  });
});
