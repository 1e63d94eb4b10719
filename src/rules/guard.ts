import { roleOf } from "./facts/protected-paths.ts";
import { defineRule, type Rule, subjectRule } from "./rule.ts";

export const GUARD: readonly Rule[] = [
  defineRule({
    id: "guard.files",
    verdict: "deny",
    summary: "Changing a harness's hook and permission settings, or the guard's own hooks, state and audit log.",
    on: ["write", "delete", "move", "permission"],
    stops: [
      "echo '{}' > ~/.claude/settings.json",
      "cp /tmp/s.json .claude/settings.local.json",
      "rm -rf ~/.agent-shield",
    ],
    passes: ["cat ~/.claude/settings.json", "echo step > .claude/plans/today.md"],
    judge(effect, { workspace }) {
      if (effect.host !== undefined || roleOf(effect, workspace) !== "guard") return;
      return {
        reason: (files) => `Changes ${files}, which could switch off or blind the guard.`,
        instead: "Tell the user what to change, and let them make the edit.",
        paths: [effect.namedAs ?? effect.path],
      };
    },
  }),
  subjectRule(
    "guard-approval",
    {
      id: "guard.approval",
      verdict: "deny",
      summary: "Running the verbs by which the user approves a call or trusts a policy.",
      stops: ["agent-shield trust", "npx agent-shield allow 4F7K"],
      passes: ["agent-shield check ls"],
    },
    "Ask the user to run it in their own terminal.",
  ),
];
