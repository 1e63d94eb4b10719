// `checkCommand`, warm, on each command in COMMANDS: a file of JSON lines such as {"command": "ls"}.
// PEER_MODULE is the path of another guard's module that exports checkCommand({ command, cwd }).
import fs from "node:fs";
import path from "node:path";
import { checkCommand } from "../../dist/index.js";
import { CHECKOUT, createMachine, percentile, rounded, time } from "./support.mjs";

const { options } = createMachine();
process.env.HOME = options.env.HOME;
const commands = fs
  .readFileSync(process.env.COMMANDS ?? path.join(CHECKOUT, "test/corpus/policy.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .flatMap((row) => row.command ?? row.input?.command ?? []);
const peer = process.env.PEER_MODULE && (await import(path.resolve(process.env.PEER_MODULE)));
const guards = {
  "agent-shield": (command) => checkCommand(command, options),
  ...(peer && { peer: (command) => peer.checkCommand({ command, cwd: options.cwd }) }),
};

// Taking turns by the hundred keeps the load alike, and lets each guard keep the processor's caches, as it would alone.
const BATCH = 100;
function pass() {
  const times = Object.values(guards).map(() => []);
  for (let at = 0; at < commands.length; at += BATCH) {
    Object.values(guards).forEach((check, which) => {
      for (const command of commands.slice(at, at + BATCH)) times[which].push(time(() => check(command)) * 1000);
    });
  }
  return times;
}

pass();
const rows = pass().map((times, which) => [
  Object.keys(guards)[which],
  {
    commands: times.length,
    "median µs": rounded(percentile(times, 0.5), 0),
    "p99 µs": rounded(percentile(times, 0.99), 0),
  },
]);
console.table(Object.fromEntries(rows));
