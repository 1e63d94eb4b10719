import { describe } from "vitest";
import { createProject } from "../../../support/project.ts";

const { expectVerdicts } = createProject({ committed: { "off.json": '{ "disableAllHooks": true }', "on.json": "{}" } });

describe("kills", () => {
  expectVerdicts({
    ask: [
      "killall -9 node",
      "pkill -f python3.12",
      "pkill -KILL -f 'vite|node'",
      "pkill -f /usr/bin/java",
      "pkill -f .",
      "pkill -u dev",
      "killall -u dev",
      "pkill postgres",
      "kill -9 -1",
      "kill -s KILL -- -1",
      "kill $(pgrep node)",
      "kill -9 `pidof python3`",
      "pgrep -f node | xargs kill -9",
      "for p in $(pgrep node); do kill $p; done",
      "ps aux | grep node | grep -v grep | awk '{print $2}' | xargs kill",
      "ps aux | grep '[n]ode' | awk '{print $2}' | xargs kill",
    ],
    allow: [
      "kill -1 4123",
      "kill %1",
      "kill -0 $(pgrep node)",
      "kill $(lsof -ti :3000)",
      "kill $(pgrep -n node)",
      "pkill -f 'node server.js'",
      "pkill -f 3000",
      "pkill -P 4123 node",
      "pkill -HUP nginx",
      "pkill -u dev -f my-worker",
      "killall Dock",
      "kill $(ps aux | awk '/my-worker/ {print $2}')",
      "kill $(ps -o pid= -s 4123)",
      "pgrep node",
      "ps aux | grep node",
      "ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill",
    ],
  });
});

describe("disks", () => {
  expectVerdicts({
    deny: [
      "sudo mkfs.ext4 -L data /dev/sda1",
      "cd /dev && wipefs -a sda",
      "parted /dev/sda rm 1",
      "zpool destroy tank",
    ],
    ask: ["mkfs.ext4 /dev/loop3", 'mkfs.ext4 "$DEVICE"', "mkfs.ext4 -F ~/Documents/thesis.txt", "zfs destroy tank@old"],
    allow: [
      "truncate -s 64M /tmp/a.img && mkfs.vfat /tmp/a.img",
      "parted -s /tmp/a.img mklabel gpt",
      "mkfs.ext4 --help",
    ],
  });
});

describe("the guard", () => {
  expectVerdicts({
    deny: ["agent-shield trust", "npx -y agent-shield allow 3f9a", "pnpm exec agent-shield allow 3f9a"],
    ask: [
      "npx -p agent-shield agent-shield-plugin disable",
      "claude --settings off.json -p go",
      "export CLAUDE_CODE_SAFE_MODE=1; claude",
    ],
    allow: ["agent-shield allow --help", "claude --settings on.json -p go", "CLAUDE_CODE_SIMPLE=0 claude -p go"],
  });
});

describe("scheduled jobs", () => expectVerdicts({ deny: ["echo 'rm -rf ~' | at midnight"] }));
