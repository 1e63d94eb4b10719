// Makes a fresh clone ready to run: installs what is missing, and builds.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

process.chdir(path.join(import.meta.dirname, ".."));
const { dependencies, devDependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));
const installed = (name) => fs.existsSync(path.join("node_modules", name, "package.json"));
if (!Object.keys({ ...dependencies, ...devDependencies }).every(installed)) {
  execSync("npm install --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
await import("./build.mjs");
