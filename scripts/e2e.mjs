// Installs the pinned harnesses, then runs test/e2e where the only network is loopback.
// `--all` adds Codex, Gemini CLI, Copilot CLI and OpenCode to Claude Code and OpenClaw. Other arguments go to Vitest.
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

process.chdir(path.join(import.meta.dirname, ".."));
if (process.platform !== "linux") throw new Error("The real-harness tests need Linux, for a network namespace.");

const all = process.argv.includes("--all");
const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {});
for (const cwd of ["test/e2e", "test/e2e/openclaw", ...(all ? ["test/e2e/others"] : [])]) {
  const isInstalled = ([name, version]) => readJson(`${cwd}/node_modules/${name}/package.json`).version === version;
  if (Object.entries(readJson(`${cwd}/package.json`).dependencies).every(isInstalled)) continue;
  execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd, stdio: "inherit" });
}

const given = process.argv.slice(2).filter((argument) => argument !== "--all");
const choice = all ? given : [...given, "--exclude", "others/**"];
const namespace = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const withLoopback = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "test/e2e/vitest.config.ts"];
const { status, error } = spawnSync("unshare", [...namespace, ...withLoopback, ...vitest, ...choice], {
  stdio: "inherit",
});
if (error) throw error;
process.exitCode = status ?? 1;
