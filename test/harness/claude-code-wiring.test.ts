import fs from "node:fs";
import path from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { managedDropIns } from "../../src/harness/claude-code-files.ts";
import { entries, PLUGIN_LAUNCH } from "../../src/harness/claude-code-settings.ts";
import { claudeCodeHarness } from "../../src/harness/claude-code-wiring.ts";
import { examine } from "../../src/harness/doctor/index.ts";
import { carryOut, planDisable, planEnable } from "../../src/harness/install/plan.ts";
import { merge, PLUGIN_ID, sandboxWithClaude } from "../support/claude-code.ts";
import { answerIn, CHECKOUT, readJson } from "../support/sandbox.ts";

const dist = path.join(CHECKOUT, "dist");
const PLUGIN = path.join(CHECKOUT, "plugins/claude-code");

describe("the plugin", () => {
  it("has the package's version, and the hooks that enable wires", () => {
    const { version } = readJson(path.join(CHECKOUT, "package.json"));
    expect(readJson(path.join(PLUGIN, ".claude-plugin/plugin.json")).version).toBe(version);
    const hooks = Object.fromEntries(entries(PLUGIN_LAUNCH).map(({ path: [, event], value }) => [event, [value]]));
    expect(readJson(path.join(PLUGIN, "hooks/hooks.json"))).toEqual({ hooks });
  });

  it.each([
    ["local_settings", "block"],
    ["user_settings", "allow"],
  ])("answers its own disabling in %s with %s", (source, decision) => {
    const { spawn, project } = sandboxWithClaude();
    const file_path = path.join(project, "settings.json");
    merge(file_path, { enabledPlugins: { [PLUGIN_ID]: false } });
    const input = JSON.stringify({ hook_event_name: "ConfigChange", source, file_path });
    const script = path.join(PLUGIN, "dist/claude-code.cjs");
    expect(answerIn(spawn("node", [script], { input, env: { CLAUDE_PLUGIN_ROOT: PLUGIN } })).decision).toBe(decision);
  });
});

/** The system's folders are under the sandbox. */
function machine() {
  const sandbox = sandboxWithClaude();
  const started = process.cwd();
  process.chdir(sandbox.project);
  onTestFinished(() => process.chdir(started));
  const scope = { env: sandbox.env, root: path.join(sandbox.home, "system") };
  const wiring = claudeCodeHarness.managed ?? expect.unreachable();
  const target = { ...claudeCodeHarness, wiring, scope: { ...scope, managed: true }, dist };
  const doctor = () => examine([claudeCodeHarness], scope, dist);
  return { ...sandbox, target, doctor, dropIns: managedDropIns(scope) };
}

describe("managed wiring", () => {
  it("is readable by all, leaves nothing in the administrator's home, and can be taken out", () => {
    const { target, home, doctor } = machine();
    const plan = planEnable(target);
    carryOut(plan, target);
    for (const file of [plan.file, ...plan.writes.keys()]) {
      expect(file.startsWith(target.scope.root)).toBe(true);
      expect(fs.statSync(file).mode & 0o777).toBe(0o666 & ~process.umask());
    }
    expect(doctor().harnesses[0]?.routes).toMatchObject([{ kind: "managed" }]);
    expect(fs.readdirSync(home).sort()).toEqual(["bin", "project", "system"]);
    carryOut(planDisable(target), target);
    expect(doctor().harnesses[0]?.routes).toEqual([]);
  });

  it("is switched off only by an administrator", () => {
    const { target, project, doctor, dropIns } = machine();
    carryOut(planEnable(target), target);
    const found = () => JSON.stringify(doctor());
    merge(path.join(project, ".claude/settings.json"), { disableAllHooks: true });
    merge(path.join(dropIns, "../managed-settings.json"), { allowManagedHooksOnly: true });
    expect(found()).not.toMatch(/disableAllHooks|allowManagedHooksOnly/);
    merge(path.join(dropIns, "other.json"), { disableAllHooks: true });
    expect(found()).toMatch(/"protected":false.*other.json sets disableAllHooks/);
  });

  it.each([
    ["../managed-settings.json", "allowManagedHooksOnly"],
    ["10-team.json", "allowManagedHooksOnly"],
    ["../managed-settings.json", "disableAllHooks"],
  ])("in %s, %s fails a user's own hook", (file, name) => {
    const { plugin, doctor, dropIns } = machine();
    plugin("enable", "--yes");
    expect(doctor().protected).toBe(true);
    merge(path.join(dropIns, file), { [name]: true });
    expect(JSON.stringify(doctor())).toMatch(new RegExp(`^{"protected":false.*sets ${name}`));
  });
});
