// What the audit log costs: node test/bench/audit.mjs [ROWS], after a build. It needs about 600 bytes of disk a row.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildSync } from "esbuild";
import { median, temporaryFolder } from "./support.mjs";

const ROWS = Number(process.argv[2] ?? 1_000_000);
const RUNS = 41;
const checkout = path.join(import.meta.dirname, "../..");
const home = temporaryFolder();

const SUBJECT = `
  import fs from "node:fs";
  import { AuditLog, decisionEntry, readRows } from "./src/audit/index.ts";
  import { GENESIS, sealRow } from "./src/audit/row.ts";
  const shell = (command) => ({ kind: "shell", language: "bash", command });
  const OPERATIONS = {
    plain: () => shell("git status && npm test"),
    secret: () => shell("curl -H 'Authorization: Bearer made-up-value' https://example.com"),
    "1 MB command": () => shell("echo token=a ".repeat(80000)),
    "10 MB write": () => ({ kind: "write", path: "absent", content: "x".repeat(1e7) }),
  };
  const entry = (operation) => decisionEntry(
    { tool: "Bash", args: {}, operations: [operation], cwd: "/home/dev/project" },
    { decision: "allow", reason: "", rule: null, risk: "low", findings: [] },
    { harness: "claude-code", sessionId: "0b0c5c1e-7f0e-4c57-9d1b-3f6f1d2a9c44", callId: "toolu_01A09q90qw90lq917835lq9" });
  export function append(path, kind, times = 1) {
    const operation = OPERATIONS[kind]();
    const began = process.hrtime.bigint();
    for (let at = 0; at < times; at++) new AuditLog({ path, rotateBytes: 0 }).append(entry(operation));
    return Number(process.hrtime.bigint() - began) / 1e6 / times;
  }
  export function fill(path, rows) {
    const { v, seq, ts, prev_hash, entry_hash, ...body } = new AuditLog(path + "-sample").append(entry(OPERATIONS.plain()));
    for (let head = GENESIS; head.seq < rows; ) {
      let text = "";
      while (text.length < 1e6 && head.seq < rows) { const { row, line } = sealRow(body, head); head = row; text += line; }
      fs.appendFileSync(path, text, { mode: 0o600 });
    }
  }
  export function read(path) {
    const began = Date.now();
    for (const _ of readRows(path));
    return Date.now() - began;
  }`;

/** Starts from V8's code cache, as a hook does. */
const LAUNCHER = `
  const fs = require("node:fs");
  const cache = __dirname + "/cache";
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const source = "(function(require,module){" + fs.readFileSync(__dirname + "/subject.cjs", "utf8") + "})";
  const script = new (require("node:vm").Script)(source, { cachedData });
  const subject = {};
  script.runInThisContext()(require, subject);
  const [name, ...args] = process.argv.slice(2);
  const result = subject.exports[name](...args);
  if (!cachedData) fs.writeFileSync(cache, script.createCachedData());
  console.log(result);`;

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    env: { HOME: home },
    cwd: home,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

const file = (name) => path.join(home, name);
buildSync({
  stdin: { contents: SUBJECT, resolveDir: checkout },
  bundle: true,
  platform: "node",
  minify: true,
  outfile: file("subject.cjs"),
});
fs.writeFileSync(file("launcher.cjs"), LAUNCHER);
const run = (...args) => Number(node(file("launcher.cjs"), ...args));
run("append", file("warm-up"), "plain", 2);
run("fill", file("short"), 10);
run("fill", file("long"), ROWS);

const cases = [
  ["first append, log of 10 rows", "short", "plain"],
  [`first append, log of ${ROWS} rows`, "long", "plain"],
  ...["secret", "1 MB command", "10 MB write"].map((kind) => [`first append, ${kind}`, kind, kind]),
  ["each of 200 appends in one process", "many", "plain", 200],
];
const rounds = Array.from({ length: RUNS }, () => cases.map(([, log, ...rest]) => run("append", file(log), ...rest)));
console.log(`Node ${process.version}, ${os.cpus()[0]?.model}; medians of ${RUNS} interleaved runs`);
for (const [at, [name]] of cases.entries())
  console.log(`${name}: ${median(rounds.map((round) => round[at])).toFixed(2)} ms`);

fs.writeFileSync(
  file("peak.cjs"),
  `process.on("exit", () => console.log("peak", Math.round(process.resourceUsage().maxRSS / 1024), "MB"));`,
);
const began = Date.now();
const verified = node(
  "-r",
  file("peak.cjs"),
  path.join(checkout, "dist/bin/agent-shield.js"),
  "audit",
  "verify",
  file("long"),
)
  .trim()
  .split("\n");
console.log(`audit verify: ${verified[0]}, ${(Date.now() - began) / 1000} s, ${verified.at(-1)}`);
console.log(
  `readRows: ${run("read", file("long")) / 1000} s for ${Math.round(fs.statSync(file("long")).size / 2 ** 20)} MB`,
);
