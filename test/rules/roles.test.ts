import path from "node:path";
import { expect, it } from "vitest";
import { checkPath } from "../../src/engine/check.ts";
import { loadConfig } from "../../src/policy/index.ts";
import { roleOfName } from "../../src/rules/facts/roles.ts";
import { createProject, writeFiles } from "../support/project.ts";

const NAMES = {
  guard: `/h/.agent-shield /h/.agent-shield/a/b.js /etc/agent-shield/config.toml /p/.claude/hooks/agent-shield/claude-code.cjs
    /h/.config/opencode/plugins/agent-shield.js /etc/claude-code/managed-settings.d/a.json /h/.openclaw-work/openclaw.json
    /etc/codex/config.toml C:/ProgramData/OpenAI/Codex/config.toml /p/opencode.jsonc`,
  "start-up": `/p/.envrc /h/.config/systemd/user/a.service /etc/cron.d/job /private/etc/hosts /p/.git/hooks/pre-commit
    /p/.git/modules/a/b/config /p/.husky/pre-push /h/Library/LaunchAgents/a.plist /usr/lib/systemd/system/a.service`,
  "harness-code": "/p/.claude/hooks/check.py /p/.claude/agents/team/review.md /p/.mcp.json /h/.claude/plugins/a/b/c.js",
  instructions: "/p/docs/AGENTS.md /p/.claude/skills/a/SKILL.md /p/.github/instructions/a.md /p/.cursorrules",
  key: "/h/.ssh/id_rsa /etc/ssh/ssh_host_rsa_key /h/.codex/auth.json",
  secret: "/p/.env.local /p/test/id_rsa /h/.aws/credentials",
  none: `/p/src/settings.json /p/src/hooks/use-a.ts /p/etc/hosts /p/.git/hooks/pre-commit.sample /p/.claude/plans/a.md
    /h/.openclaw/workspace/notes.md /h/.openclaw/agents/main/notes.txt /p/docs/agents.md /p/agent-shield/README.md /p/myCLAUDE.md`,
};

it.each(Object.entries(NAMES).flatMap(([role, names]) => names.split(/\s+/).map((name) => [name, role])))(
  "%s has the role %s",
  (name, role) => expect(roleOfName(name, () => false) ?? "none").toBe(role),
);

const { home, project, env, check } = createProject();

it("protects an audit log that the config has moved", () => {
  writeFiles(home, {
    ".agent-shield/config.toml": '[audit]\npath = "~/logs/agent.jsonl"\n',
    "logs/agent.jsonl": "{}\n",
  });
  const config = loadConfig({ cwd: project, env });
  expect(checkPath(path.join(home, "logs/agent.jsonl"), { cwd: project, env, config }).rule).toBe("guard.files");
  expect(check("rm -r ~/logs", { config }).rule).toBe("guard.files");
  expect(check("echo a > ~/logs/other.txt", { config }).decision).toBe("allow");
});

it("protects OpenClaw's settings wherever its variable puts them", () => {
  const OPENCLAW_CONFIG_PATH = path.join(home, "claw.json5");
  expect(checkPath(OPENCLAW_CONFIG_PATH, { cwd: project, env: { ...env, OPENCLAW_CONFIG_PATH } }).decision).toBe(
    "deny",
  );
});
