// Times `agent-shield replay` on 100,000 calls in four git projects. Each call has a 2 KB result.
// Usage: node test/bench/replay.mjs [SESSIONS.jsonl], where a line is {cwd, calls: [{tool_name, tool_input}]}.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { temporaryFolder } from "./support.mjs";

const CALLS = 100_000;
const checkout = path.resolve(import.meta.dirname, "../..");
const cli = path.join(checkout, JSON.parse(fs.readFileSync(path.join(checkout, "package.json"))).bin["agent-shield"]);
const source = fs.readFileSync(path.join(checkout, "src/engine/shield.ts"), "utf8");
const invented = Array.from({ length: 20 }, (_, at) => [
  { tool_name: "Read", tool_input: { file_path: `src/f${at}.ts` } },
  { tool_name: "Edit", tool_input: { file_path: `src/f${at}.ts`, old_string: "a", new_string: "b" } },
  { tool_name: "Bash", tool_input: { command: `grep -rn name${at} src | head -20 && git status --short` } },
  { tool_name: "Bash", tool_input: { command: `git diff src/f${at}.ts > changes.txt` } },
]).flat();
const sessions = process.argv[2]
  ? fs.readFileSync(process.argv[2], "utf8").trim().split("\n").map(JSON.parse)
  : [{ cwd: "/nowhere", calls: invented }];

const home = temporaryFolder();
const env = { HOME: home, PATH: process.env.PATH };
const put = (name, text) => {
  fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
  fs.writeFileSync(path.join(home, name), text);
};
for (const project of ["p0", "p1", "p2", "p3"]) {
  for (let at = 0; at < 200; at++) put(`${project}/src/f${at}.ts`, "a");
  for (const args of ["init", "add .", "-c user.name=dev -c user.email=dev@example.com commit -m start"])
    execFileSync("git", args.split(" "), { cwd: path.join(home, project), env, stdio: "pipe" });
  put(`${project}/src/f1.ts`, "edited");
}
for (let made = 0, at = 0; made < CALLS; at++) {
  const session = sessions[at % sessions.length];
  const cwd = path.join(home, `p${at % 4}`);
  const rows = session.calls.slice(0, CALLS - made).flatMap(({ tool_name: name, tool_input }) => {
    const id = `call-${made++}`;
    const input = JSON.parse(JSON.stringify(tool_input).replaceAll(session.cwd, cwd));
    const content = source.slice(made % 3_000).slice(0, 2_000);
    return [
      { type: "assistant", cwd, message: { content: [{ type: "tool_use", id, name, input }] } },
      { type: "user", cwd, message: { content: [{ type: "tool_result", tool_use_id: id, content }] } },
    ];
  });
  put(`.claude/projects/p/${at}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}
put("usage.cjs", 'process.on("exit", () => console.error(process.uptime(), process.resourceUsage()));');
const args = ["-r", path.join(home, "usage.cjs"), cli, "replay", "--examples", "0"];
execFileSync(process.execPath, args, { env, stdio: "inherit" });
