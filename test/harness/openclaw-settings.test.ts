import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { parseSettings } from "../../src/harness/install/json-tree.ts";
import { openclawWiring } from "../../src/harness/openclaw-settings.ts";
import { createSandbox } from "../support/sandbox.ts";

function withSettings(text?: string) {
  const { home, plugin } = createSandbox();
  const file = path.join(home, ".openclaw/openclaw.json");
  fs.mkdirSync(path.dirname(file));
  if (text !== undefined) fs.writeFileSync(file, text);
  const run = (...args: string[]) => plugin("--harness", "openclaw", ...args);
  const read = () => fs.readFileSync(file, "utf8");
  return {
    folder: path.join(home, ".agent-shield/plugins/openclaw"),
    run,
    read,
    plugins: () => parseSettings(read(), file, "json5").plugins,
    status: () => JSON.parse(run("status", "--json").stdout),
  };
}

describe("agent-shield-plugin --harness openclaw", () => {
  const typed =
    "// Mine.\n{\n  plugins: {\n    allow: ['voice'], // Only this.\n    load: { paths: ['/a'] },\n  },\n}\n";

  it.each([typed, `\ufeff${typed.replaceAll("\n", "\r\n")}`])(
    "enables once, and disables back to the same bytes",
    (text) => {
      const { run, read, plugins, status, folder } = withSettings(text);
      expect(run("enable", "--yes").status).toBe(0);
      expect(plugins()).toEqual({
        allow: ["voice", "agent-shield"],
        load: { paths: ["/a", folder] },
        entries: { "agent-shield": { enabled: true, hooks: { allowConversationAccess: true } } },
      });
      const enabled = read();
      run("enable", "--yes");
      expect(read()).toBe(enabled);
      expect(status()).toMatchObject({ state: "enabled", outdated: false });
      run("disable", "--yes");
      expect(read()).toBe(text);
    },
  );

  it("neither starts an allow list nor empties one", () => {
    const fresh = withSettings();
    fresh.run("enable", "--yes");
    expect(fresh.plugins()).not.toHaveProperty("allow");
    const only = withSettings("{ plugins: { allow: ['agent-shield'] } }");
    only.run("enable", "--yes");
    only.run("disable", "--yes");
    expect(only.plugins()).toEqual({ allow: ["agent-shield"] });
  });

  it.each(["enabled: false", "deny: ['agent-shield']"])("reports that %s keeps the plugin out", (setting) => {
    const { run, status } = withSettings(`{ plugins: { ${setting} } }`);
    run("enable", "--yes");
    expect(status()).toMatchObject({ state: "partial", problems: [expect.stringContaining("plugins.")] });
  });

  it("reports a damaged copy, which OpenClaw would run without", () => {
    const { run, status, folder } = withSettings();
    run("enable", "--yes");
    fs.writeFileSync(path.join(folder, "dist/index.js"), "export default {");
    expect(status().state).toBe("partial");
  });

  it("changes nothing when the plugin settings are included from another file", () => {
    const text = "{ plugins: { $include: './plugins.json5' } }";
    const { run, read } = withSettings(text);
    expect(run("enable", "--yes").stderr).toContain("$include");
    expect(read()).toBe(text);
  });

  it.each([
    [{ OPENCLAW_CONFIG_PATH: "~/a.json", OPENCLAW_STATE_DIR: "/s" }, "/h/a.json"],
    [{ OPENCLAW_STATE_DIR: "/s", OPENCLAW_PROFILE: "work" }, "/s/openclaw.json"],
    [{ OPENCLAW_HOME: "/o", OPENCLAW_PROFILE: "work" }, "/o/.openclaw-work/openclaw.json"],
    [{ OPENCLAW_HOME: " ", OPENCLAW_PROFILE: "Default" }, "/h/.openclaw/openclaw.json"],
  ])("finds the settings under %j", (env, file) => {
    expect(openclawWiring.settingsFile({ env: { HOME: "/h", ...env } })).toBe(file);
  });
});
