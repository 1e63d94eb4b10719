// Makes a fresh clone ready to run: installs what is missing, and builds.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

process.chdir(path.join(import.meta.dirname, ".."));
const { dependencies, devDependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));
const installed = (name) => fs.existsSync(path.join("node_modules", name, "package.json"));
if (!Object.keys({ ...dependencies, ...devDependencies }).every(installed)) {
  // The npm command that started this passes its options on, and its stdout may be someone's input.
  const here = "--global=false --location=project --prefix=. --dry-run=false --include=dev";
  execSync(`npm install ${here} --ignore-scripts --no-audit --no-fund`, { stdio: ["ignore", 2, 2] });
}
await import("./build.mjs");
