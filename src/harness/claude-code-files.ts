// Where Claude Code keeps its settings.
import { unlessMissing } from "../storage/files.ts";
import { createWorkspace } from "../workspace/index.ts";
import type { Environment, Scope } from "./harness.ts";
import { homeFolder } from "./install/record.ts";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

export function configFolder(env: Environment): string {
  return path.resolve(env.CLAUDE_CONFIG_DIR || path.join(homeFolder(env), ".claude"));
}

export function settingsFile({ env, project }: Scope): string {
  return path.resolve(project === undefined ? configFolder(env) : path.join(project, ".claude"), "settings.json");
}

/** It holds the user's MCP servers, and what Claude Code remembers of each project. */
export function stateFile(env: Environment): string {
  return path.resolve(env.CLAUDE_CONFIG_DIR || homeFolder(env), ".claude.json");
}

/** Those of the folder and of its repository's root, the weakest first. */
export function projectSettingsFiles(folder: string, env: Environment): string[] {
  const folders = [createWorkspace({ cwd: folder, env }).project, folder];
  const files = ["settings.json", "settings.local.json"].flatMap((name) =>
    folders.map((each) => path.resolve(each, ".claude", name)),
  );
  return [...new Set(files)].filter((file) => file !== settingsFile({ env }));
}

/** A program's system-wide folder. */
export function systemFolder({ root = "" }: Scope, onLinux: string, elsewhere: string = onLinux): string {
  if (process.platform === "darwin") return path.join(root, "/Library/Application Support", elsewhere);
  return process.platform === "win32"
    ? path.join(root || "C:\\", "Program Files", elsewhere)
    : path.join(root, "/etc", onLinux);
}

export function managedDropIns(scope: Scope): string {
  return path.join(systemFolder(scope, "claude-code", "ClaudeCode"), "managed-settings.d");
}

/** The weakest first. */
export function managedSettingsFiles(scope: Scope): string[] {
  const folder = managedDropIns(scope);
  const names = (unlessMissing(() => fs.readdirSync(folder)) ?? []).filter((name) => /^[^.].*\.json$/.test(name));
  return [path.join(folder, "../managed-settings.json"), ...names.sort().map((name) => path.join(folder, name))];
}

/** Every settings file that applies in a scope's project, or else in the working folder, the weakest first. */
export function allSettingsFiles(scope: Scope): string[] {
  const { env, project = "." } = scope;
  return [settingsFile({ env }), ...projectSettingsFiles(path.resolve(project), env), ...managedSettingsFiles(scope)];
}
