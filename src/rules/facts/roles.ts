// Files that matter for what they do, by name.
import { baseName } from "../../common/paths.ts";
import { precomputed } from "../../common/precomputed.ts";
import { isCredentialData, isDotenv, isHarnessCredential, isKeyFile, isSshKey } from "../../secrets/paths.ts";

export type Role = "guard" | "key" | "start-up" | "harness-code" | "instructions" | "secret" | "policy";

const HARNESSES = "{.claude,.codex,.gemini,.cursor,.copilot,.opencode,.openclaw,.config/opencode}";
const MACHINE_WIDE = "{/etc,/private/etc,/Library/Application?Support,?:/ProgramData,?:/Program?Files}";

/**
 * The first role that matches decides. A pattern matches the end of a path, in the letter case that the program reading
 * the file expects. A final `/` takes in the folder and all that it holds.
 */
const PATTERNS: Readonly<Partial<Record<Role, string>>> = {
  guard: `
    .agent-shield/  ${MACHINE_WIDE}/agent-shield/  .claude/{,hooks/}agent-shield*/
    {plugins,extensions}/{,cache/*/}agent-shield{,.*}/
    node_modules/agent-shield/{plugins,.claude-plugin}/
    .claude/settings{,.local}.json  {claude-code,ClaudeCode}/managed-settings.{json,d}/
    .codex/{hooks.json,config.toml,*.config.toml}  .gemini/{settings,trustedFolders}.json  .cursor/hooks.json
    {.copilot,.github}/hooks/*.json  .copilot/{config,settings}.json  .github/copilot/settings{,.local}.json
    opencode.json{,c}  .openclaw{,-*}/{openclaw.json,exec-approvals.json,tmp/plugin-captures}/
    ${MACHINE_WIDE}/{,OpenAI/}{codex,Codex,gemini-cli,GeminiCli,cursor,Cursor,opencode}/*.{json,toml}`,
  "start-up": `
    .{bashrc,zshrc,profile}.d/  .oh-my-zsh/custom/*.zsh  .local/share/systemd/  site-packages/{site,user}customize.py
    .envrc  .config/{fish/config.fish,fish/conf.d,nushell,git/hooks,autostart,systemd,environment.d,git/config}/  {,*.*_}{P,p}rofile.ps1
    {,/private}/etc/{cron*,profile*,bash*,zsh*,environment,rc.local,init.d,systemd,sudoers*,ld.so.*,pam.d,ssh}/
    {,/private}/etc/{passwd,shadow,group,hosts}  /var/spool/cron/  {,/usr}/lib/systemd/
    Library/Launch{Agents,Daemons}/  Start?Menu/Programs/Startup/
    .git/{,modules/**/}{hooks,config,config.worktree}/  {.husky,.githooks}/*  .ssh/{authorized_keys,authorized_keys2,config,rc}`,
  "harness-code": `
    ${HARNESSES}/{hooks,plugin,plugins,extensions,command,commands,prompts}/*/  ${HARNESSES}/agent{,s}/**.{md,toml}
    .mcp.json  .claude.json  {.cursor,.vscode}/mcp.json  .copilot/mcp-config.json  claude_desktop_config.json`,
  instructions: `
    {CLAUDE,CLAUDE.local,AGENTS,AGENTS.override,GEMINI,copilot-instructions}.md  .{cursor,windsurf,cline}rules
    {${HARNESSES},.windsurf,.roo,.continue,.agents,.github,.openclaw/workspace}/{rules,skills,instructions}/*/
    .claude/output-styles/*.md  .clinerules/*.md
    .openclaw/workspace/{SOUL,USER,IDENTITY,BOOT,TOOLS,HEARTBEAT}.md`,
  policy: "agent-shield.toml",
};

const WILDCARDS: Readonly<Record<string, string>> = {
  "**": ".*",
  // No name is longer, and the bound keeps two stars in one name from being quadratic.
  "*": "[^/]{0,255}",
  "?": ".",
  ".": "\\.",
  "{": "(?:",
  ",": "|",
  "}": ")",
};

function toRegExpSource(pattern: string): string {
  const isAbsolute = /^\{?,?\//.test(pattern);
  const source = pattern.replace(/\*\*|[*?.{,}]/g, (part) => WILDCARDS[part] ?? part).replace(/\/$/, "(?:/.*)?");
  return `${isAbsolute ? "^" : "/"}${source}$`;
}

const SOURCES: readonly (readonly [role: string, source: string])[] = precomputed(() =>
  Object.entries(PATTERNS).map(([role, patterns]) => [
    role,
    patterns.trim().split(/\s+/).map(toRegExpSource).join("|"),
  ]),
);

/** Source files outside the special folders have no role, and most writes are to those. */
const PLAIN_SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|css|html)$/;
const SPECIAL_FOLDER = /\/\.|agent-shield|^\/(?:private|etc|var|usr|lib)\/|library\/|startup\//i;
const CREDENTIAL_STORE =
  /\/\.(?:aws\/credentials|netrc|git-credentials|pgpass|pypirc|kube\/config|docker\/config\.json|config\/gh\/hosts\.yml)$/;

const compiled = new Map<string, RegExp>();

function matches(source: string, flags: string, path: string): boolean {
  const pattern = compiled.get(flags + source) ?? new RegExp(source, flags);
  compiled.set(flags + source, pattern);
  return pattern.test(path);
}

/** `ignoresCase` is asked only when letter case would decide. */
export function roleOfName(path: string, ignoresCase: () => boolean): Role | undefined {
  if ((PLAIN_SOURCE.test(path) && !SPECIAL_FOLDER.test(path)) || path.endsWith(".sample")) return;
  const lower = path.toLowerCase();
  const found = SOURCES.find(
    ([, source]) => matches(source, "i", path) && (matches(source, "", path) || ignoresCase()),
  );
  const role = found?.[0] as Role | undefined;
  if (role === "guard") return role;
  if ((isSshKey(lower) && lower.includes("ssh/")) || isHarnessCredential(lower)) return "key";
  const isSecret = isDotenv(baseName(lower)) || isKeyFile(baseName(lower)) || isCredentialData(lower);
  return role ?? (isSecret || isSshKey(lower) || CREDENTIAL_STORE.test(lower) ? "secret" : undefined);
}
