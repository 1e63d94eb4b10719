// What the benchmarks share: a throwaway home, and timing in turns.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const CHECKOUT = path.join(import.meta.dirname, "../..");
export const CLI = path.join(CHECKOUT, "dist/bin/agent-shield.js");

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => percentile(values, 0.5);
export const rounded = (value, digits = 2) => Number(value.toFixed(digits));

/** A folder that is removed when the benchmark ends. */
export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-bench-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function time(work) {
  const began = performance.now();
  work();
  return performance.now() - began;
}

/** The median of `runs` timings, in ms. */
export const typicalTime = (work, runs) => median(Array.from({ length: runs }, () => time(work)));

/** Each job's times in ms. The jobs take turns, so that a change in load falls on all alike. Two rounds warm up. */
export async function inTurns(jobs, rounds) {
  const times = Object.fromEntries(Object.keys(jobs).map((name) => [name, []]));
  for (let round = -2; round < rounds; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      const began = performance.now();
      await job();
      if (round >= 0) times[name].push(performance.now() - began);
    }
  }
  return times;
}

/** A home with a git project that has a secret file and one unsaved edit. */
export function createMachine(files = {}) {
  const home = temporaryFolder();
  const cwd = path.join(home, "project");
  const options = { cwd, env: { HOME: home, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` } };
  const write = (name, content) => {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), content);
  };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...args], {
      ...options,
      stdio: "ignore",
    });
  const node = (args, input = "", exits = [0]) => {
    const result = spawnSync(process.execPath, args, { ...options, input, encoding: "utf8", maxBuffer: 2 ** 28 });
    if (!exits.includes(result.status)) throw new Error(`${args.join(" ")}: ${result.stderr}${result.stdout}`);
    return result;
  };
  const start = {
    "../empty.cjs": "",
    "../peak.cjs": 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));',
    "package.json": '{"scripts":{"test":"vitest run"},"devDependencies":{"vitest":"4"}}',
    ".gitignore": ".env\n",
    ".env": "API_KEY=made-up-8f14e45fceea167a5a36\n",
    "src/app.ts": "committed\n",
  };
  for (const [name, content] of Object.entries({ ...start, ...files })) write(name, content);
  git("init");
  git("add", ".");
  git("commit", "-m", "start");
  write("src/app.ts", "edited\n");
  return {
    home,
    cwd,
    options,
    write,
    git,
    node,
    emptyStart: () => node([path.join(home, "empty.cjs")]),
    peakMegabytes: (args, input) => Number(node(["-r", path.join(home, "peak.cjs"), ...args], input).stderr) / 1024,
    /** Wires Claude Code, and gives the arguments that Node gets for each call. */
    enable() {
      node([CLI, "plugin", "enable", "--yes"]);
      const { hooks } = JSON.parse(fs.readFileSync(path.join(home, ".claude/settings.json"), "utf8"));
      return hooks.PreToolUse[0].hooks[0].args;
    },
  };
}

export const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });

let calls = 0;
/** A Claude Code event. One with a `tool_response` comes after its call. */
export const eventOf = (cwd, call) => ({
  session_id: "bench",
  transcript_path: "",
  cwd,
  hook_event_name: "tool_response" in call ? "PostToolUse" : "PreToolUse",
  tool_use_id: `call-${calls++}`,
  ...call,
});

/** A config template with every example in it switched on. */
export const everySetting = (name) =>
  fs
    .readFileSync(path.join(CHECKOUT, "templates/config", name), "utf8")
    .replace(/^# (?=\[|\w+ = )/gm, "")
    .replace(/^level.*/m, "");
