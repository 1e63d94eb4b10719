// Runs the benchmarks in test/bench: all of them, or the one that is named, with any arguments that follow.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

process.chdir(path.join(import.meta.dirname, ".."));
const [wanted, ...args] = process.argv.slice(2);
const nameOf = (file) => file.split(".")[0];
const files = fs.readdirSync("test/bench").filter((file) => file.endsWith(".mjs") && file !== "support.mjs");
const chosen = files.filter((file) => wanted === undefined || nameOf(file) === wanted);
if (chosen.length === 0) {
  console.error(`There is no benchmark called ${wanted}. Choose from: ${files.map(nameOf).join(", ")}.`);
  process.exit(2);
}

for (const file of chosen) {
  console.log(`\n# ${nameOf(file)}`);
  const { status } = spawnSync(process.execPath, [`test/bench/${file}`, ...args], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
