import { isWithin } from "../common/paths.ts";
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
    judge(effect, { workspace, guardFiles = [] }) {
      // A log's rotated files and its lock stand beside it, under its name.
      const isHit = (file: string): boolean =>
        effect.path.startsWith(file) ||
        (effect.kind !== "write" && isWithin(file, effect.path) && workspace.kind(file) !== undefined);
      const isOurs =
        guardFiles.some((file) => isHit(workspace.realPath(file))) || roleOf(effect, workspace) === "guard";
      if (effect.host !== undefined || !isOurs) return;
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
