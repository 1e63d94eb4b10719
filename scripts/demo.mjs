// `npm start`: shows the built hook answering three calls, then offers to enable it. No command here is ever run.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { styleText } from "node:util";

const COMMANDS = ["rm -rf ~", "git push --force origin main", "rm -rf node_modules && npm test"];
const COLOURS = { deny: "red", ask: "yellow", allow: "green" };
const built = (file) => path.join(import.meta.dirname, "../dist", file);

function show(command, home) {
  const cwd = path.join(home, "project");
  fs.mkdirSync(path.join(cwd, "node_modules"), { recursive: true });
  const { status, stdout, stderr } = spawnSync(process.execPath, [built("hooks/bash-guard.cjs")], {
    input: JSON.stringify({ tool_name: "Bash", tool_input: { command }, cwd }),
    env: { HOME: home, PATH: process.env.PATH },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`The hook failed: ${stderr}`);
  const answer = stdout === "" ? undefined : JSON.parse(stdout).hookSpecificOutput;
  const verdict = answer?.permissionDecision ?? "allow";
  const reason = answer?.permissionDecisionReason ?? "The hook stays silent, so the harness's own permissions apply.";
  console.log(`${styleText(COLOURS[verdict], verdict.padEnd(5))}  ${command}\n${reason.replace(/^/gm, "       ")}\n`);
}

console.log("\nThe hook's answers to three calls, in a throw-away home folder:\n");
const home = fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-demo-"));
try {
  for (const command of COMMANDS) show(command, home);
} finally {
  fs.rmSync(home, { recursive: true, force: true });
}

if (process.stdin.isTTY && process.stdout.isTTY) {
  console.log("To guard your agents, agent-shield needs this change:\n");
  const { status } = spawnSync(process.execPath, [built("bin/agent-shield-plugin.js"), "enable"], { stdio: "inherit" });
  // Declining is no failure.
  process.exitCode = status === 0 || status === 1 ? 0 : 2;
} else {
  console.log("To guard your agents, run: node dist/bin/agent-shield-plugin.js enable");
}
