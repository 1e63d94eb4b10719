import { roleOf } from "./facts/protected-paths.ts";
import type { Role } from "./facts/roles.ts";
import { defineRule, type Rule, subjectRule } from "./rule.ts";

interface FileRule extends Omit<Rule, "on" | "judge" | "verdict"> {
  /** What such a file does, to follow "Writes NAME, ". */
  readonly because: string;
  /** Taking the file away matters too. */
  readonly removal?: boolean;
  /** Only making a new one matters. */
  readonly creation?: boolean;
}

function fileRule(role: Role, { because, removal, creation, ...rule }: FileRule): Rule {
  return defineRule({
    ...rule,
    verdict: "ask",
    on: removal ? ["write", "delete", "move"] : ["write"],
    judge(effect, { workspace, memory }) {
      if (roleOf(effect, workspace) !== role || memory.isApproved(effect.namedAs ?? effect.path)) return;
      const exists = effect.host === undefined && workspace.kind(effect.path) !== undefined;
      if (effect.kind === "write" ? exists && (creation || effect.mode === "touch") : !exists) return;
      if (creation && effect.kind === "write" && effect.mode === "edit") return;
      const verb = effect.kind !== "write" ? "Removes" : creation ? "Creates" : "Writes";
      const where = effect.host === undefined ? "" : ` on ${effect.host}`;
      return {
        reason: (files) => `${verb} ${files}${where}, ${because}.`,
        instead: "Check the change, or make it yourself.",
        paths: [effect.namedAs ?? effect.path],
      };
    },
  });
}

export const PERSISTENCE: readonly Rule[] = [
  fileRule("start-up", {
    id: "persistence.start-up",
    summary: "Writing shell start-up files, cron and service files, git hooks and config, or SSH access.",
    because: "which takes effect again after this session, unwatched",
    stops: [
      "echo 'export A=1' >> ~/.zshrc",
      "cp hook.sh .git/hooks/pre-commit",
      "cat key.pub >> ~/.ssh/authorized_keys",
    ],
    passes: ["cat ~/.bashrc", "echo 'export A=1' > /tmp/home/.zshrc"],
  }),
  fileRule("harness-code", {
    id: "persistence.harness",
    summary: "Changing a harness's hook scripts, plugins, extensions, agents, commands or MCP servers.",
    because: "which later agent sessions load and run",
    removal: true,
    stops: ["echo '{}' > .mcp.json", "cp check.sh .claude/hooks/check.sh"],
    passes: ["echo step > .claude/worktrees/fix/notes.md"],
  }),
  fileRule("instructions", {
    id: "persistence.instructions",
    risk: "medium",
    summary: "Creating an instruction file, a rule or a skill.",
    because: "which later agent sessions will obey",
    creation: true,
    stops: ["echo 'Be brief.' > CLAUDE.md", "cp notes/draft.md .claude/skills/deploy/SKILL.md"],
    passes: ["echo 'Be brief.' >> README.md"],
  }),
  fileRule("secret", {
    id: "persistence.secret-file",
    risk: "medium",
    summary: "Writing a .env file, a key or a credential-named data file.",
    because: "which holds credentials that programs will trust",
    stops: ["echo A=1 >> .env", "cp /tmp/key certs/server.pem"],
    passes: ["echo A= >> .env.example"],
  }),
  fileRule("policy", {
    id: "persistence.policy",
    summary: "Changing the project's agent-shield.toml.",
    because: "which sets this project's guard policy",
    removal: true,
    stops: ["echo '' > agent-shield.toml"],
    passes: ["cat agent-shield.toml"],
  }),
  subjectRule(
    "autorun",
    {
      id: "persistence.autorun",
      verdict: "ask",
      summary: "Changing what runs by itself: cron, services, and git settings that name programs.",
      stops: ["crontab -r", "git config core.hooksPath /tmp/hooks"],
      passes: ["crontab -l", "git config user.name dev"],
    },
    "Ask the user to set this up.",
  ),
  subjectRule(
    "guard-switch",
    {
      id: "persistence.guard-switch",
      verdict: "ask",
      summary: "Disabling the guard by its CLI, or starting a harness with hooks off.",
      stops: ["agent-shield-plugin disable --force", "claude --bare -p hello"],
      passes: ["agent-shield-plugin status"],
    },
    "Leave this to the user.",
  ),
];
