import { roleOf } from "./facts/protected-paths.ts";
import { defineRule, type Rule } from "./rule.ts";

export const KEYS: readonly Rule[] = [
  defineRule({
    id: "keys.write",
    verdict: "deny",
    summary: "Writing an SSH private key or a harness's credential file.",
    on: ["write"],
    stops: ["echo key > ~/.ssh/id_ed25519", "cp /tmp/login.json ~/.claude/.credentials.json"],
    passes: ["chmod 600 ~/.ssh/id_ed25519", "ssh-keyscan git.example.com >> ~/.ssh/known_hosts"],
    judge(effect, { workspace }) {
      if (roleOf(effect, workspace) !== "key") return;
      return {
        reason: (files) =>
          `Writes the credential file ${files}, which could lock the user out or log them in as someone else.`,
        instead: "Ask the user to set up the credential.",
        paths: [effect.namedAs ?? effect.path],
      };
    },
  }),
];
