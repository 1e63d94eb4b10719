import { isLoopback } from "../common/hosts.ts";
import type { Effect, EffectOf } from "../model/effect.ts";
import { showHost } from "./facts/destinations.ts";
import { isMemory, roleOf } from "./facts/protected-paths.ts";
import { defineRule, type Facts, type Objection, type Rule } from "./rule.ts";

function strict<Kind extends Effect["kind"]>(
  name: string,
  on: Kind,
  summary: string,
  [stops, passes]: readonly [stops: string, passes: string],
  judge: (effect: EffectOf<Kind>, facts: Facts) => Objection | false,
): Rule {
  return defineRule({
    id: `strict.${name}`,
    verdict: "ask",
    risk: "low",
    level: "strict",
    summary,
    on: [on],
    stops: [stops],
    passes: [passes],
    judge(effect, facts) {
      const objection = judge(effect, facts);
      return objection ? { instead: "The strict level asks about every such call.", ...objection } : undefined;
    },
  });
}

export const STRICT: readonly Rule[] = [
  strict(
    "force-delete",
    "delete",
    "Every recursive force-delete.",
    ["rm -rf dist", "rm dist/app.js"],
    ({ recursive, force, path }) =>
      recursive && force === true && { reason: (files) => `Force-deletes ${files}.`, paths: [path] },
  ),
  strict("install", "install", "Every package install.", ["npm ci", "npm test"], ({ ecosystem, name }) => ({
    reason: `Installs ${name ?? "the project's packages"} (${ecosystem}).`,
    package: name,
  })),
  strict(
    "request-body",
    "send",
    "Every request with a body.",
    ["curl -d a=1 https://api.example.com", "curl https://api.example.com"],
    ({ body, destination }) =>
      body !== "" && {
        reason: `Sends data to ${isLoopback(destination) ? "this machine" : showHost(destination)}.`,
        host: destination,
      },
  ),
  strict("git-discard", "discard", "Every git discard.", ["git restore docs/guide.md", "git status"], () => ({
    reason: "Runs a git command that can discard work.",
  })),
  strict(
    "instructions",
    "write",
    "Every write to instructions or memory.",
    ["echo note >> ~/.claude/projects/app/memory/notes.md", "echo note >> README.md"],
    (effect, { workspace }) =>
      (isMemory(effect.path) || roleOf(effect, workspace) === "instructions") && {
        reason: (files) => `Writes ${files}, which later agent sessions will read.`,
        paths: [effect.path],
      },
  ),
  strict(
    "unknown-command",
    "execute",
    "Any command whose name cannot be worked out.",
    ['"$TOOL" build', "some-tool build"],
    ({ file, origins }) =>
      file === undefined &&
      !origins.some(({ kind }) => kind === "file") && { reason: "Runs a command whose name cannot be worked out." },
  ),
];
