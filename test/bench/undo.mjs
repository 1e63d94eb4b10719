// What a snapshot adds to a hook: node test/bench/undo.mjs [RUNS], after a build. The commands are judged, never run.
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { median, temporaryFolder } from "./support.mjs";

const RUNS = Number(process.argv[2] ?? 21);
const dist = path.join(import.meta.dirname, "../../dist");
const root = temporaryFolder();
const project = path.join(root, "project");
const envOf = (home) => ({ HOME: path.join(root, home), PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` });

function write(name, content) {
  fs.mkdirSync(path.dirname(path.join(project, name)), { recursive: true });
  fs.writeFileSync(path.join(project, name), content);
}

function git(...args) {
  const identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"];
  execFileSync("git", [...identity, ...args], { cwd: project, env: envOf("on"), stdio: "pipe" });
}

function time(args, home, input = "") {
  const began = performance.now();
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd: project, env: envOf(home), input });
  if (status !== 0) throw new Error(String(stderr));
  return { ms: performance.now() - began, said: /Undo will [^:.]*/.exec(stdout)?.[0] ?? "" };
}

/** The hook as `enable` installs it, with undo on or off. */
function install(home) {
  write(`../${home}/.agent-shield/config.toml`, `[undo]\nenabled = ${home === "on"}\n`);
  time([path.join(dist, "bin/agent-shield-plugin.js"), "enable", "--yes"], home);
  const settings = JSON.parse(fs.readFileSync(path.join(root, home, ".claude/settings.json"), "utf8"));
  const { args } = settings.hooks.PreToolUse[0].hooks[0];
  return (call) => time(args, home, JSON.stringify({ hook_event_name: "PreToolUse", cwd: project, ...call }));
}

const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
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

write("../empty.cjs", "");
for (const name of ["app.ts", "clean.ts"]) write(name, "committed\n");
const [on, off] = [install("on"), install("off")];
git("init");
git("add", ".");
git("commit", "-m", "start");
write("app.ts", "stashed\n");
git("stash");
write("app.ts", "edited\n");
for (const hook of [on, off]) hook(bash("ls"));
const rows = {};
for (const [name, call, prepare, most = RUNS] of CASES) {
  prepare?.();
  const runs = Array.from({ length: Math.min(most, RUNS) }, () => {
    // An empty store each time, so that nothing is saved by deduplication.
    fs.rmSync(path.join(root, "on/.agent-shield/snapshots"), { recursive: true, force: true });
    return [time([path.join(root, "empty.cjs")], "on"), off(call), on(call)];
  });
  const [empty, without, withUndo] = [0, 1, 2].map((at) => median(runs.map((run) => run[at].ms)));
  const [ms, added] = [withUndo, withUndo - without].map(Math.round);
  const [ratio, ratioOff] = [withUndo, without].map((each) => Number((each / empty).toFixed(2)));
  rows[name] = { ms, "added ms": added, "x empty start": ratio, "with undo off": ratioOff, says: runs[0][2].said };
}
console.table(rows);
