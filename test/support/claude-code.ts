// Stand-ins for what Claude Code puts on a machine.
import fs from "node:fs";
import path from "node:path";
import { writeFiles } from "./project.ts";
import { CHECKOUT, createSandbox, readJson, type Sandbox } from "./sandbox.ts";

export const PLUGIN_ID = "agent-shield@agent-shield";

export function editJson(file: string, edit: (value: ReturnType<typeof readJson>) => unknown) {
  const value = fs.existsSync(file) ? readJson(file) : {};
  edit(value);
  writeFiles(path.dirname(file), { [path.basename(file)]: JSON.stringify(value, null, 2) });
}

export const merge = (file: string, fields: object) => editJson(file, (value) => Object.assign(value, fields));

/** A sandbox whose `claude` only prints this version. */
export function sandboxWithClaude(version = "2.1.358") {
  const sandbox = createSandbox();
  writeFiles(sandbox.home, { "bin/claude": `#!/bin/sh\necho "${version} (Claude Code)"\n` });
  fs.chmodSync(path.join(sandbox.home, "bin/claude"), 0o755);
  sandbox.env.PATH = `${sandbox.home}/bin:${sandbox.env.PATH}`;
  return sandbox;
}

export const serverOf = ({ settings }: Sandbox): string => readJson(settings).hooks.PreToolUse[0].hooks[0].server;

/** Leaves the records that `claude plugin install` does, and gives the plugin's folder. */
export function installPlugin({ home, settings }: Sandbox, id = PLUGIN_ID) {
  const installPath = path.join(home, ".claude/plugins/cache", id.replace("@", "/"), "0.1.0");
  fs.cpSync(path.join(CHECKOUT, "plugins/claude-code"), installPath, { recursive: true });
  editJson(path.join(home, ".claude/plugins/installed_plugins.json"), (record) => {
    record.plugins = { ...record.plugins, [id]: [{ scope: "user", installPath }] };
  });
  editJson(settings, (value) => Object.assign(value, { enabledPlugins: { ...value.enabledPlugins, [id]: true } }));
  return installPath;
}
