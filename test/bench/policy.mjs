// What a config file and the SDK cost. Run it from the project's root, after a build.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { checkCommand, loadConfig, Shield } from "../../dist/index.js";

const COMMAND = "cd src && npm test 2>&1 | tail -20";
const ROUNDS = 40;
const root = fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-bench-"));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const switchedOn = (name) =>
  fs
    .readFileSync(`templates/config/${name}`, "utf8")
    .replace(/^# (?=\[|\w+ = )/gm, "")
    .replace(/^level.*/m, "");

function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function machine(name, files) {
  const home = path.join(root, name);
  const cwd = path.join(home, "project");
  for (const folder of ["project/src", ".agent-shield"]) fs.mkdirSync(path.join(home, folder), { recursive: true });
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(home, file), text);
  const options = { cwd, env: { HOME: home, PATH: process.env.PATH } };
  const run = (program, ...args) => spawnSync(process.execPath, [program, ...args], { ...options, input });
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: COMMAND },
    cwd,
  });
  run(path.resolve("dist/bin/agent-shield-plugin.js"), "enable", "--yes");
  const { args } = JSON.parse(fs.readFileSync(path.join(home, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0]
    .hooks[0];
  return { options, run, hook: () => run(...args) };
}

const bare = machine("bare", { "empty.cjs": "" });
const configured = machine("configured", {
  ".agent-shield/config.toml": switchedOn("user.toml"),
  "project/agent-shield.toml": switchedOn("project.toml"),
});
const starts = {
  "empty Node": () => bare.run("../empty.cjs"),
  "hook, no config": bare.hook,
  "hook, user and project files": configured.hook,
};
const rounds = Array.from({ length: ROUNDS }, () => Object.values(starts).map(time));
Object.keys(starts).forEach((name, index) => {
  const ratio = median(rounds.map((round) => round[index] / round[0]));
  console.log(`${name}: ${median(rounds.map((round) => round[index])).toFixed(1)} ms, ${ratio.toFixed(2)}x`);
});

const config = loadConfig(configured.options);
const rules = Array.from({ length: 1000 }, (_, index) => ({
  name: `r${index}`,
  tool: `t${index}.*`,
  outcome: "deny",
  risk: "low",
}));
const evaluating = (policy, audit) => {
  const shield = Shield.fromPolicy(policy, { ...bare.options, audit });
  return () => shield.evaluate({ tool: "search_docs", args: { url: "https://example.com/a" } });
};
const calls = {
  checkCommand: () => checkCommand(COMMAND, configured.options),
  "checkCommand, with config": () => checkCommand(COMMAND, { ...configured.options, config }),
  "evaluate, no log": evaluating("templates/config/application.yaml", false),
  "evaluate, logged": evaluating("templates/config/application.yaml", undefined),
  "evaluate, 1,000 rules, no log": evaluating({ rules }, false),
};
for (const [name, call] of Object.entries(calls)) {
  console.log(`${name}: ${(median(Array.from({ length: 4000 }, () => time(call))) * 1000).toFixed(0)} µs`);
}
fs.rmSync(root, { recursive: true });
