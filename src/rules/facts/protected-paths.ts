// The role of the file that an effect changes, under any of the names that lead to it.
import { asWindowsReads, baseName, childOf, isWithin, parentOf, tidy } from "../../common/paths.ts";
import { isScratch, isSystemTree, liesWithin } from "../../common/places.ts";
import { stateFolder } from "../../common/state-folder.ts";
import { isKnown } from "../../common/unknown.ts";
import type { EffectOf } from "../../model/effect.ts";
import type { Workspace } from "../../model/workspace.ts";
import { type Role, roleOfName } from "./roles.ts";

export type FileEffect = EffectOf<"write" | "delete" | "move" | "permission">;

/** Folders whose removal or replacement takes protected files with it, and one such file in each. */
const HOLDERS: Readonly<Record<string, readonly string[]>> = {
  ".claude": ["settings.json", "settings.local.json"],
  ".codex": ["hooks.json", "config.toml"],
  ".gemini": ["settings.json"],
  ".cursor": ["hooks.json"],
  ".copilot": ["config.json", "hooks/agent-shield.json"],
  hooks: ["agent-shield.json"],
  opencode: ["plugins/agent-shield.js"],
  plugins: ["agent-shield.js"],
  ".openclaw": ["openclaw.json"],
  "claude-code": ["managed-settings.json"],
};

/** These act only from a home folder. */
const HOME_START_UP =
  /^\.(?:bash(?:rc|_profile|_login|_logout|_aliases)|z(?:shrc|shenv|profile|login|logout)|profile|kshrc|t?cshrc|x(?:init|session)rc|xprofile|gitconfig)$/i;

const MOVED_FOLDERS: Readonly<Record<string, string>> = {
  CLAUDE_CONFIG_DIR: ".claude",
  CODEX_HOME: ".codex",
  COPILOT_HOME: ".copilot",
  OPENCLAW_STATE_DIR: ".openclaw",
  OPENCLAW_CONFIG_PATH: ".openclaw/openclaw.json",
};
const TEST_DATA = /\/(?:__)?(?:fixtures?|testdata|templates?)(?:__)?\//;

function isHomeStartUp(path: string, workspace: Workspace): boolean {
  const [folder, name] = [parentOf(path), baseName(path)];
  if (!HOME_START_UP.test(name)) return false;
  return (
    !isKnown(baseName(folder)) ||
    isSystemTree(folder) ||
    folder === workspace.env.ZDOTDIR ||
    liesWithin(workspace.realPath(childOf(workspace.home, name)), path, workspace) ||
    folder === workspace.home
  );
}

function roleByName(path: string, workspace: Workspace): Role | undefined {
  return isHomeStartUp(path, workspace) ? "start-up" : roleOfName(path, () => workspace.ignoresCase(path));
}

/** The usual spelling of a path, when a variable or a link has put a harness's files or ours somewhere else. */
function usualSpelling(path: string, workspace: Workspace): string | undefined {
  const { home, project, env } = workspace;
  const moved = Object.entries(MOVED_FOLDERS).flatMap(([variable, name]) =>
    env[variable] ? [[tidy(env[variable].replaceAll("\\", "/")), childOf(home, name)] as const] : [],
  );
  const linked = [
    stateFolder(home),
    `${home}/.claude/settings.json`,
    `${home}/.claude`,
    `${project}/.claude/settings.json`,
  ].map((usual) => [usual, usual] as const);
  for (const [place, usual] of [...moved, ...linked]) {
    const real = workspace.realPath(place);
    if (real !== usual && isWithin(path, real) && !isWithin(project, real)) return usual + path.slice(real.length);
  }
  return;
}

function spellingsOf(effect: FileEffect, workspace: Workspace): string[] {
  const usual = effect.host === undefined ? usualSpelling(effect.path, workspace) : undefined;
  if (
    usual === undefined &&
    isScratch(effect.path, effect, workspace) &&
    !(effect.namedAs && !isScratch(effect.namedAs, effect, workspace))
  )
    return [];
  return [effect.path, effect.namedAs, usual].flatMap((path) => (path === undefined ? [] : tidy(asWindowsReads(path))));
}

const roles = new WeakMap<FileEffect, Role | undefined>();

/** What the file that an effect changes is for. Nothing in a temp folder or in a project's test data has a role. */
export function roleOf(effect: FileEffect, workspace: Workspace): Role | undefined {
  if (!roles.has(effect)) roles.set(effect, findRole(effect, workspace));
  return roles.get(effect);
}

function findRole(effect: FileEffect, workspace: Workspace): Role | undefined {
  const inProject = isWithin(effect.path, workspace.project);
  if (inProject && effect.namedAs === undefined && TEST_DATA.test(effect.path.slice(workspace.project.length))) return;
  for (const path of spellingsOf(effect, workspace)) {
    const role =
      roleByName(path, workspace) ?? (takesHeldFile(effect, baseName(path), workspace) ? "guard" : undefined);
    if (role) return role;
  }
  return;
}

function takesHeldFile(effect: FileEffect, name: string, workspace: Workspace): boolean {
  const held = Object.hasOwn(HOLDERS, name) ? HOLDERS[name] : undefined;
  if (held === undefined) return false;
  if (effect.kind === "write") return name.startsWith(".") && effect.mode !== "replace";
  return held.some((file) => workspace.kind(childOf(effect.path, file)) !== undefined);
}

/** The notes that a harness keeps for its later sessions. */
export function isMemory(path: string): boolean {
  return /\/\.(?:claude\/(?:projects|agent-memory)\/[^/]+|openclaw\/workspace|codex)\/(?:memor(?:y|ies)\/|MEMORY\.md$)/.test(
    path,
  );
}
