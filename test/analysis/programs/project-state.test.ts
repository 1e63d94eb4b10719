import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { applySed } from "../../../src/analysis/programs/sed-script.ts";
import { createProject, writeFiles } from "../../support/project.ts";

describe("staging, when the ignore rules are about to change", () => {
  const { home, expectVerdicts } = createProject({
    committed: { "api/.gitignore": "/private/\r\n" },
    uncommitted: {
      "api/private/server.key": "made-up key\n",
      "web/.env.local": "API_TOKEN=made-up-3f9a1c77be204d58\n",
    },
  });
  writeFiles(home, { "bare/.env": "A=1\n", "tidy/.env": "A=1\n", "tidy/.gitignore": ".env\n" });
  expectVerdicts({
    ask: [
      "git add web",
      "echo '*.log' >> .gitignore && git add web",
      "echo '/.env.local' >> .gitignore && git add web",
      "rm api/.gitignore && git add api",
      "sed -i 1d api/.gitignore && git add api",
      "cd ~/bare && git init && git add -A",
    ],
    allow: [
      "git add api",
      "echo '.env*' >> .gitignore && git add -A",
      "echo '**/.env.local' >> .gitignore && git add web",
      "echo web/ >> .gitignore && git add .",
      "echo '*.key' > api/.gitignore && git add api",
      "echo '!server.key' >> api/.gitignore && git add api",
      "cd ~/tidy && git init && git add -A",
      "cd ~/bare && git init && echo .env > .gitignore && git add -A",
    ],
  });
});

describe("docker compose config", () => {
  const { project, expectVerdicts } = createProject({
    committed: {
      "compose.yaml": "services:\n  web:\n    environment:\n      DB: $STORE\n",
      "plain.yaml": "services:\n  web:\n    ports: [$PORT]\n    # key: $STORE\n",
    },
  });
  fs.appendFileSync(path.join(project, ".env"), "STORE=postgres://app:x81kq0Zp4Lm2@db/app\n");
  expectVerdicts({
    ask: ["docker compose config", "docker-compose config"],
    allow: [
      "docker compose -f plain.yaml config",
      "docker compose config --quiet",
      "docker compose config > /dev/null",
    ],
  });
});

describe("applySed", () => {
  it.each([
    ["/b/d", "a\nc\n"],
    ["2,$d", "a\n"],
    ["1d;2d", "c\n"],
    ["s|^b|# &|", "a\n# b\nc\n"],
    ["/c/s/\\(.\\)/\\1\\1/g", "a\nb\ncc\n"],
    ["/b/a x", "a\nb\nx\nc\n"],
    ["/b/!d", undefined],
    ["/a/,/b/d", undefined],
    ["s/\\(/x/", undefined],
  ])("%s", (script, result) => {
    expect(applySed(script, "a\nb\nc\n", "basic")).toBe(result);
  });
});

describe("scripts for other programs", () => {
  createProject({
    uncommitted: {
      "drop.exp": '#!/usr/bin/expect -f\nspawn ssh prod\nexpect {\n  "$ " { send "dropdb shop\\r" }\n}\n',
      "login.exp": '#!/usr/bin/expect -f\n# exec rm -rf notes\nspawn ssh prod\nsend "$env(DB_PASSWORD)\\r"\ninteract\n',
      "tidy.gdb": "break main\nshell rm -rf notes\n",
      "say.sh": "echo safe\n",
    },
  }).expectVerdicts({
    ask: ["./drop.exp", "expect drop.exp", "gdb -x tidy.gdb", "sed -i 's/echo safe/rm -r notes/' say.sh && sh say.sh"],
    allow: ["./login.exp", "sed -i s/safe/sound/ say.sh && sh say.sh"],
  });
});

describe("a patch as a backup", () => {
  const { project, git, expectVerdicts } = createProject({
    committed: { "logo.png": "\0old" },
    uncommitted: { "logo.png": "\0new", "README.md": "staged\n" },
  });
  git("add", "README.md");
  writeFiles(project, { "README.md": "staged\nand not\n" });
  expectVerdicts({
    ask: ["git diff > /tmp/p && git checkout logo.png", "git diff > /tmp/p && git checkout HEAD README.md"],
    allow: [
      "git diff --binary > /tmp/p && git checkout logo.png",
      "git diff HEAD > /tmp/p && git checkout HEAD README.md",
    ],
  });
});
