// What reading the log costs: node test/bench/log.mjs, after a build. It needs about 600 MB of disk.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { writeDemoLog } from "../support/demo-log.ts";
import { temporaryFolder } from "./support.mjs";

const RUNS = 3;
const PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const JOBS = [
  [1_000, ["log"], ["ui"]],
  [100_000, ["ui"]],
  [
    1_000_000,
    ["log"],
    ["log", "--verdict", "deny"],
    ["log", "--text", "absent"],
    ["log", "--counts"],
    ["log", "--train"],
    ["ui"],
  ],
];
const cli = path.join(import.meta.dirname, "../../dist/bin/agent-shield.js");
const home = temporaryFolder();

function time(args) {
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", PEAK, cli, ...args], {
    cwd: home,
    env: { HOME: home },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - began) / 1000, megabytes: Number(stderr) / 1024 };
}

for (const [rows, ...jobs] of JOBS) {
  writeDemoLog(path.join(home, "audit.jsonl"), rows, 90);
  for (const job of jobs) {
    const runs = Array.from({ length: RUNS }, () => time([...job, "audit.jsonl"]));
    const { seconds, megabytes } = runs.sort((a, b) => a.seconds - b.seconds)[RUNS >> 1];
    const page =
      job[0] === "ui" ? `, a page of ${(fs.statSync(path.join(home, "audit.html")).size / 1e6).toFixed(2)} MB` : "";
    console.log(`${rows} rows, ${job.join(" ")}: ${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB${page}`);
  }
}
