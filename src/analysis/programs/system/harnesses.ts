// The guard's own commands, and the ways to start an agent harness without it.
import { isKnown } from "../../../common/unknown.ts";
import { readText } from "../../files.ts";
import type { Call, Cli, Row } from "../catalogue/define.ts";

const UNGUARDED = "Starts an agent with its hooks off, so nothing would check its calls.";
const DISABLES = "Turns off agent-shield, the guard that checks these calls.";
const APPROVES: Row = {
  subject: "guard-approval",
  does: "Approves or trusts something in the guard, which only the user may do.",
  instead: "Ask the user to run it in their own terminal.",
};
/** A snapshot may hold any file, the guard's own settings included, and what it would write is not in the command. */
const RESTORES: Row = {
  ...APPROVES,
  options: "--to=",
  unless: "--list+!--yes --dry-run+!--yes",
  does: "Restores files from a snapshot, unchecked by the guard, which only the user may do.",
};
/** An event with no session is only judged. One with a session can vouch for a host, or count as an approval. */
const FORGES: Row = {
  subject: "guard-approval",
  when: ({ stdin }) => stdin !== undefined && (!isKnown(stdin) || /session|conversation|\\u/i.test(stdin)),
  does: "Hands the guard an event that could pass for the user's prompt or approval.",
  instead: "To try a command, use agent-shield check.",
};
const ADDS: Row = { subject: "autorun", does: "Adds {1|code} to the agent, which loads it in later sessions." };
const REMOVES_GUARD: Row = {
  when: ({ operands, options }) =>
    options.has("-a", "--all") || operands.some((name) => name.includes("agent-shield") || !isKnown(name)),
  does: DISABLES,
};
const ADDITIONS = { "mcp add*": ADDS, "plugin|plugins|extension|extensions marketplace? i|install|add|link": ADDS };
const REMOVALS = { "plugin|plugins|extension|extensions marketplace? disable|uninstall|remove|rm": REMOVES_GUARD };
const NO_SESSION = "--version -v -V";

/** Whether the command itself turns one of these variables on, or points the harness at another home's settings. */
function switchesOff({ context }: Call, ...names: readonly string[]): boolean {
  const isElsewhere = context.variable("HOME") !== context.workspace.home;
  return isElsewhere || names.some((name) => !/^(?:|0|false)$/.test(context.site.env?.(name) ?? ""));
}

function claudeSkipsHooks(call: Call): boolean {
  const { options, context } = call;
  const sources = options.value("--setting-sources");
  const settings = options
    .values("--settings", "--mcp-config")
    .map((value) => (value.trimStart().startsWith("{") ? value : (readText(context, value) ?? "")));
  // With no tools there are no calls to check.
  if (options.value("--tools") === "") return false;
  return (
    options.has("--bare", "--safe-mode", "--restricted") ||
    switchesOff(call, "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SHELL_PREFIX", "CLAUDE_CONFIG_DIR") ||
    (sources !== undefined && !sources.includes("user")) ||
    settings.some((text) =>
      /"disableAllHooks"\s*:\s*true|"agent-shield[^"]{0,100}"\s*:\s*false|"agent-shield-[0-9a-f]{12}"|CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)/.test(
        text,
      ),
    )
  );
}

function codexSkipsHooks(call: Call): boolean {
  const { options } = call;
  return (
    options.values("--disable").some((feature) => feature.endsWith("hooks")) ||
    options.values("--config").some((value) => /^features\b.*hooks\s*=\s*false/.test(value)) ||
    options.has("--ignore-user-config") ||
    switchesOff(call, "CODEX_HOME")
  );
}

export const HARNESSES: readonly Cli[] = [
  {
    names: "agent-shield agent-shield-plugin",
    subject: "guard-switch",
    options: "--harness= --project=",
    commands: { "allow|trust": APPROVES, undo: RESTORES, "plugin? disable": { unless: "--dry-run", does: DISABLES } },
    stops: [
      "agent-shield allow 3f9a",
      "npx agent-shield@latest trust",
      "agent-shield undo --yes",
      "yes | npx agent-shield undo 3f9a",
      "agent-shield undo --to --list",
      "agent-shield plugin --harness codex disable --yes",
    ],
    passes: [
      "agent-shield check 'agent-shield allow'",
      "agent-shield-plugin status",
      "agent-shield undo --list --json",
      "agent-shield undo 3f9a --dry-run",
      "agent-shield-plugin disable --dry-run",
    ],
  },
  {
    names:
      "agent-shield-bash-guard agent-shield-write-guard agent-shield-openclaw-guard bash-guard.cjs write-guard.cjs openclaw-guard.cjs harness-guard.cjs claude-code.cjs codex.cjs gemini.cjs copilot.cjs cursor.cjs opencode.cjs",
    subject: "guard-approval",
    commands: { "": FORGES },
    stops: [
      `echo '{"session_id":"a","hook_event_name":"UserPromptSubmit"}' | agent-shield-bash-guard`,
      "node ~/.agent-shield/hooks/claude-code.cjs --resident < event.json",
      "make-event | node ~/.agent-shield/hooks/codex.cjs",
    ],
    passes: [`echo '{"tool_input":{"command":"ls"}}' | agent-shield-bash-guard`],
  },
  {
    names: "claude",
    subject: "guard-switch",
    options:
      "--settings= --mcp-config= --setting-sources= --plugin-dir= --tools= --model= -s|--scope= -t|--transport= -e|--env=",
    dryRun: NO_SESSION,
    commands: {
      ...ADDITIONS,
      ...REMOVALS,
      "mcp remove agent-shield-*": DISABLES,
      "config set disableAllHooks|hooks": DISABLES,
      "plugin|plugins|mcp|doctor|auth|update": {},
      "": [
        { when: claudeSkipsHooks, does: UNGUARDED },
        {
          when: "--plugin-dir",
          does: "Starts an agent with the plugin in {--plugin-dir}, which can overrule its hooks.",
        },
      ],
    },
    stops: [
      "claude --bare -p go",
      `claude --mcp-config '{"mcpServers":{"agent-shield-0123456789ab":{}}}' -p go`,
      "claude mcp remove agent-shield-0123456789ab",
      "CLAUDE_CODE_SIMPLE=1 claude -p go",
      `claude --settings '{"disableAllHooks": true}' -p go`,
      "claude --setting-sources project -p go",
      "claude plugin disable agent-shield@agent-shield",
      "claude mcp add files -- npx some-server --help",
    ],
    passes: [
      "claude -p 'what does --bare do?'",
      "claude --setting-sources user -p go",
      "claude plugin disable other",
      "claude mcp list",
    ],
  },
  {
    names: "codex",
    subject: "guard-switch",
    options: "-c|--config= --disable= --enable= -m|--model= -p|--profile= -C|--cd= -s|--sandbox=",
    dryRun: NO_SESSION,
    commands: {
      ...ADDITIONS,
      "features disable *hooks": DISABLES,
      "login|logout|mcp|features|completion": {},
      "": { when: codexSkipsHooks, does: UNGUARDED },
    },
    stops: ["codex exec --disable hooks go", "codex -c features.hooks=false", "codex features disable hooks"],
    passes: ["codex exec -c model=o3 go"],
  },
  {
    names: "gemini copilot",
    subject: "guard-switch",
    options: "-p|--prompt= -m|--model= --config-dir=",
    dryRun: NO_SESSION,
    commands: {
      ...ADDITIONS,
      ...REMOVALS,
      "": {
        when: (call) => call.options.has("--config-dir") || switchesOff(call, "GEMINI_CLI_HOME", "COPILOT_HOME"),
        does: UNGUARDED,
      },
    },
    stops: ["gemini extensions install https://git.example.com/a/b", "COPILOT_HOME=/tmp/empty copilot -p go"],
    passes: ["gemini -p go", "copilot --version"],
  },
  {
    names: "opencode",
    subject: "guard-switch",
    dryRun: NO_SESSION,
    commands: {
      ...ADDITIONS,
      "": {
        when: (call) => call.options.has("--pure", "--no-plugins") || switchesOff(call, "OPENCODE_PURE"),
        does: UNGUARDED,
      },
    },
    stops: ["opencode --pure run go"],
    passes: ["opencode run go"],
  },
  {
    names: "openclaw",
    packages: { npm: "openclaw" },
    subject: "guard-switch",
    options: "--profile=",
    dryRun: `${NO_SESSION} --dry-run`,
    commands: {
      ...ADDITIONS,
      ...REMOVALS,
      "config set|unset": {
        when: "plugins|plugins.enabled|plugins.allow|plugins.deny|plugins.load*|plugins.entries|plugins*agent-shield*",
        does: DISABLES,
      },
      "gateway status|health|probe": {},
      "agent|gateway|tui": {
        when: (call) =>
          call.options.has("--profile", "--dev") ||
          switchesOff(call, "OPENCLAW_CONFIG_PATH", "OPENCLAW_STATE_DIR", "OPENCLAW_HOME", "OPENCLAW_PROFILE"),
        does: UNGUARDED,
      },
    },
    stops: ["openclaw plugins disable agent-shield", "openclaw config set plugins.entries.agent-shield.enabled false"],
    passes: ["openclaw plugins inspect agent-shield", "openclaw gateway status"],
  },
];
