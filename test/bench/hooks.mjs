// The one-shot hook as `enable` installs it, with the audit log and sessions on. Commands are judged, never run.
// PEER is another guard's script and arguments, with its words split at spaces.
import { bash, createMachine, eventOf, everySetting, inTurns, median, rounded } from "./support.mjs";

const ROUNDS = Number(process.env.ROUNDS ?? 40);
const PLAIN = bash("cd src && npm test 2>&1 | tail -20");
const output = (lines) => ({
  ...PLAIN,
  tool_response: { stdout: "ok 12 tests passed in 3s\n".repeat(lines), stderr: "" },
});
const write = (lines) => ({
  tool_name: "Write",
  tool_input: { file_path: "src/new.ts", content: "export {};\n".repeat(lines) },
});
const commit = (lines) =>
  bash(`git add -A && git commit -m "$(cat <<'END'\n${"Explain the change.\n".repeat(lines)}END\n)"`);
const script = (lines) =>
  bash(Array.from({ length: lines }, (_, at) => `grep -c name${at} src/app.ts | tr -d ' '`).join("\n"));

const CALLS = {
  "plain command": PLAIN,
  "heredoc commit": commit(20),
  "file write": write(400),
  "git facts and a snapshot": bash("git checkout -- src/app.ts"),
  "inline Python": bash(`gh pr view 12 --json title | python3 -c 'import json,sys; print(json.load(sys.stdin))'`),
  "after a Bash call": output(30),
};
/** Each takes a size, and the smaller of the two that are compared. */
const GROWING = {
  "script, 2,000 lines": [script, 2_000],
  "heredoc, 4,000 lines": [commit, 4_000],
  "file write, 1 MB": [write, 90_000],
  "output, 1 MB": [output, 40_000],
};

const machine = createMachine();
const configured = createMachine({
  "../.agent-shield/config.toml": everySetting("user.toml"),
  "agent-shield.toml": everySetting("project.toml"),
});
const [hook, configuredHook] = [machine.enable(), configured.enable()];
const inputOf = (call, { cwd } = machine) => JSON.stringify(eventOf(cwd, call));

const costs = {};
for (const [name, call] of Object.entries(CALLS)) {
  const hasPeer = process.env.PEER && !call.tool_response;
  const jobs = {
    empty: machine.emptyStart,
    own: () => machine.node(hook, inputOf(call)),
    configured: () => configured.node(configuredHook, inputOf(call, configured)),
    ...(hasPeer && { peer: () => machine.node(process.env.PEER.split(" "), inputOf(call), [0, 2]) }),
  };
  const times = await inTurns(jobs, ROUNDS);
  const ratio = (of, to) => rounded(median(times[of]) / median(times[to]));
  costs[name] = {
    ms: rounded(median(times.own), 1),
    "empty starts": ratio("own", "empty"),
    "with config files": ratio("configured", "empty"),
    ...(hasPeer && { "times faster than the peer": ratio("peer", "own") }),
    "peak MB": Math.round(machine.peakMegabytes(hook, inputOf(call))),
  };
}
console.table(costs);

const growth = {};
for (const [name, [callOf, size]] of Object.entries(GROWING)) {
  const [small, large] = [inputOf(callOf(size)), inputOf(callOf(size * 10))];
  const times = await inTurns({ small: () => machine.node(hook, small), large: () => machine.node(hook, large) }, 3);
  growth[name] = {
    ms: Math.round(median(times.small)),
    "ten times larger, ms": Math.round(median(times.large)),
    "its peak MB": Math.round(machine.peakMegabytes(hook, large)),
    "its answer": /\[([\w.-]+)\]/.exec(machine.node(hook, large).stdout)?.[1] ?? "silence",
  };
}
console.table(growth);
