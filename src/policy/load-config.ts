// Finds and reads the layers that a hook obeys: managed, user, project and environment.
import { childOf, isWithin, lineage, parentOf } from "../common/paths.ts";
import { stateFolder } from "../common/state-folder.ts";
import type { Platform, Workspace } from "../model/workspace.ts";
import { createWorkspace, type WorkspaceOptions } from "../workspace/index.ts";
import type { Config, Layer, LayerKind } from "./config.ts";
import { environmentLayers } from "./environment.ts";
import type { Problem } from "./file.ts";
import { combineLayers } from "./layering.ts";
import { readConfigText } from "./read-config.ts";
import { readRemembered } from "./remembered-files.ts";
import { readSource } from "./source.ts";
import { trustOf } from "./trust-store.ts";

export const PROJECT_FILE = "agent-shield.toml";

/** Fixed, because a repository can set any variable that might name them. */
const MANAGED_FILES: Readonly<Record<Platform, string>> = {
  linux: "/etc/agent-shield/config.toml",
  darwin: "/Library/Application Support/agent-shield/config.toml",
  win32: "C:/Program Files/agent-shield/config.toml",
};

export interface LoadOptions extends Partial<Pick<WorkspaceOptions, "cwd" | "project" | "env" | "platform">> {
  /** In place of the system's managed file. */
  readonly managedPath?: string;
}

export function userConfigPath(home: string): string {
  return childOf(stateFolder(home), "config.toml");
}

/** The file's name in the trust store: its folder's links are resolved, so that each file has one name. */
export function canonicalPath(path: string, workspace: Workspace): string {
  const { basename, dirname } = process.getBuiltinModule("node:path");
  return childOf(realFolder(dirname(path), workspace), basename(path));
}

function realFolder(folder: string, workspace: Workspace): string {
  const absolute = process.getBuiltinModule("node:path").resolve(folder);
  return workspace.realPath(process.platform === "win32" ? absolute.replaceAll("\\", "/") : absolute);
}

/** From the project's root down to the working folder, and to the folder that the harness was started in. */
function projectFiles(workspace: Workspace, starts: readonly string[]): string[] {
  const { project } = workspace;
  const folders = starts.flatMap((start) => lineage(realFolder(start, workspace)).reverse());
  return [...new Set([project, ...folders.filter((folder) => isWithin(folder, project))])].map((folder) =>
    childOf(folder, PROJECT_FILE),
  );
}

/** The configuration that a hook would obey in `cwd`. It never throws: mistakes are in `problems` and `warnings`. */
export function loadConfig(options: LoadOptions = {}): Config {
  const cwd = process.getBuiltinModule("node:path").resolve(options.cwd ?? ".");
  return configFor(createWorkspace({ ...options, cwd }), { ...options, cwd });
}

/** With `remember`, checked files are kept in the state folder for the next process. */
export function configFor(
  workspace: Workspace,
  { cwd = ".", project, managedPath, remember }: LoadOptions & { readonly remember?: boolean },
): Config {
  const { home, env } = workspace;
  const layers: Layer[] = [];
  const problems: Problem[] = [];
  const warnings: Problem[] = [];

  // A repository that points HOME into itself does not thereby become the user.
  const isPlanted =
    home !== workspace.project &&
    isWithin(home, workspace.project) &&
    workspace.kind(childOf(workspace.project, ".git")) !== undefined;

  const isTrusted = (path: string, text: string): boolean => {
    try {
      const trust = trustOf(home, path, text);
      if (trust === "changed")
        warnings.push({
          source: path,
          message: "It has changed since it was trusted. Review it, then run agent-shield trust.",
        });
      return trust === "trusted";
    } catch (error) {
      warnings.push({ source: path, message: (error as Error).message });
      return false;
    }
  };
  /** Returns whether the file exists. */
  const add = (kind: LayerKind, path: string): boolean => {
    if (layers.some(({ source }) => source === path)) return true;
    const source = readSource(path);
    if (source === undefined) return false;
    const checked =
      "error" in source
        ? { file: {}, problems: [{ source: path, message: source.error }] }
        : remember
          ? readRemembered(home, kind, path, source.text)
          : readConfigText(path, source.text);
    problems.push(...checked.problems);
    const locked = layers.some((layer) => layer.kind === "managed" && layer.policy.lock);
    const isSound = "text" in source && checked.problems.length === 0;
    const mayLoosen =
      isSound && (kind === "managed" || (!locked && !isPlanted && (kind === "user" || isTrusted(path, source.text))));
    layers.push({
      kind,
      source: path,
      base: kind === "project" ? parentOf(path) : undefined,
      mayLoosen,
      policy: checked.file,
    });
    return true;
  };

  try {
    add("managed", managedPath ?? MANAGED_FILES[workspace.platform]);
    add("user", userConfigPath(home));
    for (const path of projectFiles(workspace, project ? [project, cwd] : [cwd])) add("project", path);
    const named = env.AGENT_SHIELD_CONFIG?.trim().replace(/^~(?=[\\/])/, () => home);
    if (named) {
      const path = canonicalPath(process.getBuiltinModule("node:path").resolve(workspace.project, named), workspace);
      if (!add("project", path))
        problems.push({ source: path, message: "AGENT_SHIELD_CONFIG names this file, which does not exist." });
    }
  } catch (error) {
    problems.push({ source: "configuration", message: `It could not be loaded: ${String(error)}` });
  }
  layers.push(...environmentLayers(env, (warning) => warnings.push(warning)));
  return combineLayers(layers, home, problems, warnings);
}
