import { describe } from "vitest";
import { createProject } from "../../support/project.ts";

const project = createProject();

describe("a stash or commit excuses a discard only if it surely came first", () => {
  project.expectVerdicts({
    ask: [
      "npm test && git stash; git reset --hard",
      "npm test && git commit -am wip\ngit checkout -- .",
      "set -e; npm test && git stash; git reset --hard",
      "npm test && git stash -u || true && git clean -fd",
      "npm test && git stash && cp -r docs /tmp/docs; git reset --hard",
      'if [ -n "$CI" ]; then npm test && git stash; fi && git reset --hard',
      "if npm test && git stash; then echo saved; else git reset --hard; fi",
      "git stash & git reset --hard",
      "pwsh -c 'if ($env:CI) { git stash }; git reset --hard'",
    ],
    allow: [
      "npm test && git stash && git reset --hard",
      "git add -A && git commit -m wip; git reset --hard",
      "git -C . add -A && git -C . commit -m wip; git reset --hard",
      "git stash && npm test && git commit -am wip; git reset --hard",
      "npm test && git stash || exit 1; git reset --hard",
      "npm test && git stash || { echo failed; exit 1; }; git reset --hard",
      "if npm test && git stash; then git reset --hard; fi",
      "{ npm test && git stash; } && git reset --hard",
    ],
  });
});

describe("a stash that may have been popped excuses nothing", () => {
  project.expectVerdicts({
    ask: [
      "git stash; if npm test; then git stash pop; fi; git reset --hard",
      "git stash && npm test || git stash pop; git reset --hard",
      "git stash; npm test && git stash pop && cp README.md /tmp/readme; git reset --hard",
    ],
    allow: [
      "git stash; if npm test; then git stash pop; else git reset --hard; fi",
      "git stash; npm test || { git stash pop; exit 1; }; git reset --hard",
      "git stash; git stash pop; git stash; git reset --hard",
    ],
  });
});
