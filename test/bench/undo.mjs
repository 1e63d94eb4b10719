// What a snapshot adds to a hook: node test/bench/undo.mjs [RUNS], after a build. The commands are judged, never run.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { bash, createMachine, median, time } from "./support.mjs";

const RUNS = Number(process.argv[2] ?? 21);
const machine = createMachine({ "app.ts": "committed\n", "clean.ts": "committed\n" });
const { cwd: project, write, git } = machine;

/** The hook as `enable` installs it, in a home that has undo on or off. Both judge the same project. */
function hookIn(home, enabled) {
  home.write("../.agent-shield/config.toml", `[undo]\nenabled = ${enabled}\n`);
  const args = home.enable();
  return (call) => {
    const input = JSON.stringify({ hook_event_name: "PreToolUse", cwd: project, ...call });
    let said;
    const ms = time(() => (said = /Undo will [^:.]*/.exec(home.node(args, input).stdout)?.[0] ?? ""));
    return { ms, said };
  };
}

const writeTool = (name) => ({ tool_name: "Write", tool_input: { file_path: name, content: "new\n" } });
const fill = (folder, count) => {
  for (let at = 0; at < count; at++) write(`${folder}/${at % 30}/${at}.md`, randomBytes(1_000));
};

/** Name, call, what to make first, and how many runs at most. */
const CASES = [
  ["Write, new file", writeTool("new.ts")],
  ["Write over a clean file", writeTool("clean.ts")],
  ["Write over an edited file", writeTool("app.ts")],
  ["rm of one untracked file", bash("rm draft.md"), () => write("draft.md", "untracked\n")],
  ["git reset --hard, one edit", bash("git reset --hard")],
  ["git stash drop", bash("git stash drop")],
  ["1,000 files of 1 kB", bash("rm -r small"), () => fill("small", 1_000)],
  ["10,000 files of 1 kB", bash("rm -r many"), () => fill("many", 10_000), 5],
  ["One file of 100 MB", bash("rm large.db"), () => write("large.db", randomBytes(1e8)), 5],
  ["One file of 8 GB", bash("rm large.db"), () => fs.truncateSync(path.join(project, "large.db"), 8e9), 5],
  ["50,000 files of 1 kB", bash("rm -r many"), () => fill("many", 50_000), 3],
];

const [on, off] = [hookIn(machine, true), hookIn(createMachine(), false)];
write("app.ts", "stashed\n");
git("stash");
write("app.ts", "edited\n");
for (const hook of [on, off]) hook(bash("ls"));
const rows = {};
for (const [name, call, prepare, most = RUNS] of CASES) {
  prepare?.();
  const runs = Array.from({ length: Math.min(most, RUNS) }, () => {
    // An empty store each time, so that nothing is saved by deduplication.
    fs.rmSync(path.join(machine.home, ".agent-shield/snapshots"), { recursive: true, force: true });
    return [{ ms: time(machine.emptyStart) }, off(call), on(call)];
  });
  const [empty, without, withUndo] = [0, 1, 2].map((at) => median(runs.map((run) => run[at].ms)));
  const [ms, added] = [withUndo, withUndo - without].map(Math.round);
  const [ratio, ratioOff] = [withUndo, without].map((each) => Number((each / empty).toFixed(2)));
  rows[name] = { ms, "added ms": added, "x empty start": ratio, "with undo off": ratioOff, says: runs[0][2].said };
}
console.table(rows);
