import fs from "node:fs";
import path from "node:path";
import { describe } from "vitest";
import { createProject } from "../support/project.ts";

const TASKS = `#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "\${BASH_SOURCE[0]}")/.." && pwd)"
force=0
while getopts f option; do case $option in f) force=1;; esac; done
shift $((OPTIND - 1))
if [[ $force == 1 ]]; then git clean -fd; fi
`;
const MENU = `#!/bin/sh
cd "$(dirname "$0")/.."
while [ $# -gt 0 ]; do
  case "$1" in
    build) rm -rf dist;;
    reset) git reset --hard;;
    --wipe=*) rm -rf "\${1#*=}";;
  esac
  shift
done
`;
const VAGUE = 'rm -rf "$(some-tool --out)" "$CACHE_DIR"/*\npip install some-package\n';
const PROGRAM = "import shutil\nshutil.rmtree('notes')\n";

const { expectVerdicts, project } = createProject({
  committed: {
    "bin/tasks": TASKS,
    "bin/menu.sh": MENU,
    "bin/vague.sh": VAGUE,
    "bin/edited.sh": "true\n",
    "bin/tool.py": PROGRAM,
    "bin/lib.sh": 'wipe() { rm -rf "$1"; }\n',
  },
  uncommitted: {
    "bin/edited.sh": VAGUE,
    "new.sh": VAGUE,
    "crlf.sh": "\ufeff#!/bin/sh\r\nrm -rf notes\r\n",
    "loop.sh": "read -r line && . ./loop.sh && . ./loop.sh\ngit reset --hard\n",
    "one-off.py": PROGRAM,
    "vague.py": "import shutil, sys\nshutil.rmtree(pick())\n",
    "huge.sh": "true\n".repeat(300_000),
  },
});
fs.symlinkSync("loop", path.join(project, "loop"));

describe("a script's arguments pick the branches that are judged", () => {
  expectVerdicts({
    allow: [
      "bin/menu.sh build",
      "sh bin/menu.sh",
      "bin/menu.sh --wipe=dist",
      "bin/tasks",
      "cd src && ../bin/menu.sh build",
    ],
    ask: [
      "bin/menu.sh build reset",
      "bin/menu.sh --wipe=notes",
      "bin/tasks -f",
      'bin/menu.sh "$(pick)"',
      "cd /tmp && ~/project/bin/menu.sh reset",
    ],
    deny: ["bin/menu.sh --wipe=/", ". bin/lib.sh; wipe ~"],
  });
});

describe("what cannot be worked out stops only a script that is new or edited", () => {
  expectVerdicts({
    allow: ["sh bin/vague.sh"],
    deny: ["sh bin/edited.sh", "sh new.sh", "echo true >> bin/vague.sh; sh bin/vague.sh"],
  });
});

describe("programs in other languages are stopped only when new, and for something certain", () => {
  expectVerdicts({ allow: ["python3 bin/tool.py", "python3 vague.py"], ask: ["python3 one-off.py"] });
});

describe("awkward scripts", () => {
  expectVerdicts({
    allow: ["sh missing.sh", "sh loop"],
    ask: ["./crlf.sh", "bash loop.sh", "bash huge.sh", "cat crlf.sh | sh", 'eval "$(cat crlf.sh)"'],
  });
});
