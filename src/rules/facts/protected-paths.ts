// Files that matter for what they do, whatever git says of them.
import { asWindowsReads, baseName, childOf, isWithin, parentOf, tidy } from "../../common/paths.ts";
import { isScratch, isSystemTree, liesWithin } from "../../common/places.ts";
import { stateFolder } from "../../common/state-folder.ts";
import { isKnown } from "../../common/unknown.ts";
import type { EffectOf } from "../../model/effect.ts";
import type { Workspace } from "../../model/workspace.ts";
import { isCredentialData, isDotenv, isHarnessCredential, isKeyFile, isSshKey } from "../../secrets/paths.ts";

export type FileEffect = EffectOf<"write" | "delete" | "move" | "permission">;

export type Role = "guard" | "key" | "start-up" | "harness-code" | "instructions" | "secret" | "policy";

/** The first match decides. Patterns have the letter case that the program reading the file expects. */
const ROLES: readonly (readonly [Role, RegExp | ((path: string) => boolean)])[] = [
  [
    "guard",
    /\/\.agent-shield(?:\/|$)|\/\.claude\/(?:hooks\/)?agent-shield(?:[/-]|$)|\/(?:plugins|extensions)\/(?:cache\/[^/]+\/)?agent-shield(?:[/.]|$)|^\/etc\/agent-shield(?:\/|$)/,
  ],
  [
    "guard",
    /\/\.claude\/settings(?:\.local)?\.json$|\/(?:claude-code|ClaudeCode)\/managed-settings\.(?:json$|d(?:\/|$))|\/(?:Application Support|ProgramData)\/agent-shield(?:\/|$)/,
  ],
  [
    "guard",
    /\/\.codex\/(?:hooks\.json|config\.toml)$|\/\.gemini\/(?:settings|trustedFolders)\.json$|\/\.cursor\/hooks\.json$|\/\.(?:copilot|github)\/hooks\/[^/]+\.json$|\/\.copilot\/(?:config|settings)\.json$|\/opencode\.jsonc?$|\/\.openclaw\/(?:openclaw\.json|exec-approvals\.json|tmp\/plugin-captures\/.*)$/,
  ],
  [
    "guard",
    /\/\.codex\/[^/]+\.config\.toml$|\/\.github\/copilot\/settings(?:\.local)?\.json$|(?:^(?:\/private)?\/etc|^\/Library\/Application Support|^[A-Z]:\/ProgramData)\/(?:(?:OpenAI\/)?[Cc]odex|gemini-cli|GeminiCli|[Cc]ursor|opencode)\/[^/]+\.(?:json|toml)$/,
  ],
  ["key", (path) => (isSshKey(path) && path.includes("ssh/")) || isHarnessCredential(path)],
  [
    "start-up",
    /\/\.envrc$|\/\.config\/(?:fish\/(?:config\.fish$|conf\.d\/)|autostart\/|systemd\/|environment\.d\/|git\/config$)|\/(?:\w+\.\w+_)?[Pp]rofile\.ps1$/,
  ],
  [
    "start-up",
    /^(?:\/private)?\/etc\/(?:cron|profile|bash|zsh|environment$|rc\.local|init\.d\/|systemd\/|sudoers|ld\.so\.|pam\.d\/|ssh\/|passwd$|shadow$|group$|hosts$)|^\/var\/spool\/cron|^(?:\/usr)?\/lib\/systemd\/|\/Library\/Launch(?:Agents|Daemons)\/|\/Start Menu\/Programs\/Startup\//,
  ],
  [
    "start-up",
    /\/\.git\/(?:modules\/.+\/)?(?:hooks\/(?!.*\.sample$)|config(?:\.worktree)?$)|\/\.(?:husky|githooks)\/[\w-]+$|\/\.ssh\/(?:authorized_keys2?|config|rc)$/,
  ],
  [
    "harness-code",
    /\/\.(?:claude|codex|gemini|cursor|copilot|opencode|openclaw|config\/opencode)\/(?:hooks|plugins?|extensions|agents?(?=\/.*\.(?:md|toml)$)|commands?|prompts)\/|\/\.mcp\.json$|\/\.claude\.json$|\/\.(?:cursor|vscode)\/mcp\.json$|\/\.copilot\/mcp-config\.json$|\/claude_desktop_config\.json$/,
  ],
  [
    "instructions",
    /\/(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI|copilot-instructions)\.md$|\/\.(?:cursor|windsurf|cline)rules$|\/\.(?:claude|codex|gemini|cursor|agents|opencode|openclaw(?:\/workspace)?|github)\/(?:rules|skills|instructions)\/|\/\.openclaw\/workspace\/(?:SOUL|USER|IDENTITY|BOOT|TOOLS|HEARTBEAT)\.md$/,
  ],
  ["policy", /\/agent-shield\.toml$/],
  [
    "secret",
    (path) =>
      [isDotenv, isKeyFile, isCredentialData].some((test) => test(baseName(path))) ||
      isSshKey(path) ||
      /\/\.(?:aws\/credentials|netrc|git-credentials|pgpass|pypirc|kube\/config)$/.test(path),
  ],
];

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
  if (isHomeStartUp(path, workspace)) return "start-up";
  const lower = path.toLowerCase();
  const exact = ROLES.find(([, test]) => (test instanceof RegExp ? test.test(path) : test(lower)))?.[0];
  if (exact !== undefined || (workspace.platform === "linux" && !/^\/mnt\/|^[A-Z]:/.test(path) && lower === path))
    return exact;
  if (!workspace.ignoresCase(path)) return;
  return ROLES.find(([, test]) => test instanceof RegExp && new RegExp(test.source, "i").test(path))?.[0];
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
