// Installs the pinned harnesses, then runs test/e2e where the only network is loopback. Arguments go to Vitest.
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

process.chdir(path.join(import.meta.dirname, ".."));
if (process.platform !== "linux") throw new Error("The real-harness tests need Linux, for a network namespace.");

const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {});
const isInstalled = ([name, version]) => readJson(`test/e2e/node_modules/${name}/package.json`).version === version;
if (!Object.entries(readJson("test/e2e/package.json").dependencies).every(isInstalled)) {
  execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd: "test/e2e", stdio: "inherit" });
}

const namespace = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const withLoopback = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "test/e2e/vitest.config.ts"];
const { status, error } = spawnSync("unshare", [...namespace, ...withLoopback, ...vitest, ...process.argv.slice(2)], {
  stdio: "inherit",
});
if (error) throw error;
process.exitCode = status ?? 1;
