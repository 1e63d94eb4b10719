// The typical events that a hook's program is cut to fit. They are judged while building, and never run.

import { claudeCode } from "../../src/harness/claude-code.ts";
import type { JsonObject, Protocol } from "../../src/harness/harness.ts";
import { respond } from "../../src/harness/respond.ts";
import { runGit } from "../../src/workspace/git.ts";
import { createWorkspace } from "../../src/workspace/index.ts";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const PROJECT = {
  "package.json": '{"scripts": {"test": "vitest run", "lint": "eslint ."}, "devDependencies": {"vitest": "4"}}',
  Makefile: "build:\n\tcc -o app main.c\n",
  "README.md": "",
  ".gitignore": ".env\ndist\n",
  ".env": "PORT=3000\n",
  "src/app.ts": "export {};\n",
  "dist/app.js": "",
};

const CONFIG = {
  "../.agent-shield/config.toml": `
    exceptions = [{ package = "@example/*" }]
    [secrets]
    trusted_hosts = ["vault.example.com"]
    [audit]
    path = "~/.agent-shield/audit.jsonl"`,
  "agent-shield.toml": `
    commands = [{ match = ["terraform apply", "kubectl --context=prod*"], outcome = "ask" }]
    exceptions = [{ rule = "loss.*", path = "scratch" }]
    paths = [{ match = ["db/migrations", "*.snap"], access = ["read", "write"], outcome = "ask" }]
    rules = [{ name = "no-merges", tool = "merge_*", outcome = "deny", risk = "high" }]`,
};

const tool = (tool_name: string, tool_input: JsonObject): JsonObject => ({ tool_name, tool_input });
const bash = (command: string): JsonObject => tool("Bash", { command });
const after = (call: JsonObject, tool_response: unknown): JsonObject => ({
  ...call,
  hook_event_name: "PostToolUse",
  tool_response,
});

const READ = tool("Read", { file_path: "src/app.ts" });
const EDIT = tool("Edit", { file_path: "src/app.ts", old_string: "{}", new_string: "{ name }" });
const WRITE = tool("Write", { file_path: "src/new.ts", content: "export {};\n" });
const FETCH = tool("WebFetch", { url: "https://example.com" });
const MCP = tool("mcp__tracker__list_issues", { state: "open" });
const TEST = bash("cd src && npm run lint 2>&1 | head -5; npm test");
const OUTPUT = after(TEST, { stdout: "12 tests passed in 3s\n", stderr: "" });

type Lesson = readonly [timesInAThousand: number, event: JsonObject, files?: Readonly<Record<string, string>>];

/** The shares are rough. They only decide which code is worth loading together. */
const LESSONS: readonly Lesson[] = [
  [120, READ],
  [60, after(READ, { type: "text", file: { content: "export {};\n" } })],
  [60, EDIT],
  [30, after(EDIT, {})],
  [30, WRITE],
  [30, tool("Grep", { pattern: "name", output_mode: "content" })],
  [10, FETCH],
  [10, after(FETCH, { result: "# Guide\nSee https://docs.example.com/start for more." })],
  [10, MCP],
  [10, after(MCP, [{ type: "text", text: '{"title": "A fault", "url": "https://example.com/1"}' }])],
  [20, { hook_event_name: "UserPromptSubmit", prompt: "Fix the test in src/app.ts." }],
  [200, OUTPUT],
  [90, TEST],
  [40, bash("ls -la src; cat README.md | tail -20")],
  [40, bash("git status --short && git diff --stat; git log --oneline -5")],
  [20, bash("git add -A && git commit -m \"$(cat <<'END'\nA message\nEND\n)\"")],
  [5, bash("git checkout -b topic && git push -u origin topic")],
  [30, bash('grep -rn "name" src --include=*.ts 2>/dev/null | head -5; rg name')],
  [15, bash("sed -n '1,9p' src/app.ts")],
  [10, bash("find . -name '*.ts' | sort | wc -l; ls src/*.ts")],
  [15, bash("gh pr view 1 --json title | jq .title")],
  [10, bash("go test ./...; cargo test")],
  [5, bash("uv run pytest; python3 -m pytest")],
  [3, bash("make build")],
  [3, bash("npx vitest run; npm install")],
  [2, bash("docker compose ps")],
  [3, bash("curl -s https://example.com")],
  [5, bash('for name in a b; do [ -f "$name" ] || echo "${name}"; done')],
  [5, bash("mkdir -p notes && cp README.md notes/ && cat > notes/a.md <<END\ntext\nEND")],
  [4, bash("rm -rf dist")],
  [3, bash("git checkout -- src/app.ts")],
  [1, bash("rm -r src")],
  [4, bash("python3 -c 'import json, sys\nfor row in json.load(sys.stdin): print(row[\"name\"], len(row))'")],
  [2, bash("node -e 'const { name } = require(\"./package.json\"); console.log(name)'")],
  [40, TEST, CONFIG],
  [20, READ, CONFIG],
  [20, EDIT, CONFIG],
  [40, OUTPUT, CONFIG],
];

function makeProject(home: string, files: Readonly<Record<string, string>>): string {
  const cwd = path.join(home, "project").replaceAll("\\", "/");
  for (const [name, text] of Object.entries({ ...PROJECT, ...files })) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text);
  }
  const workspace = createWorkspace({ cwd, env: { HOME: home } });
  for (const args of [["init"], ["add", "--intent-to-add", "."]])
    runGit(args, { root: cwd, workspace, timeoutMs: 60_000 });
  return cwd;
}

/** This machine's managed config would apply in any home, and may name a log. */
function hideManagedConfig(folder: string): void {
  const isManaged = (file: unknown): boolean => String(file).endsWith("/agent-shield/config.toml");
  for (const name of ["statSync", "lstatSync"] as const) {
    const stat = fs[name];
    Object.assign(fs, {
      [name]: (file: string, options: object) => stat(isManaged(file) ? `${folder}/none` : file, options),
    });
  }
}

/** Each lesson as it goes in the middle of a session, with the work of `protocol` added to Claude Code's. */
export function lessonsFor(protocol: Protocol, folder: string): { weight: number; play: () => unknown }[] {
  hideManagedConfig(folder);
  const decode: Protocol["decode"] = (raw, host) => {
    protocol.decode(protocol.shellEvent("true", host.cwd), host);
    return claudeCode.decode(raw, host);
  };
  const projects = new Map<Lesson[2], string>();
  let calls = 0;
  return LESSONS.map(([weight, event, files], session) => {
    const cwd = projects.get(files) ?? makeProject(path.join(folder, `home-${projects.size}`), files ?? {});
    projects.set(files, cwd);
    const host = { env: { HOME: path.dirname(cwd) }, cwd, script: "" };
    const read = (): JsonObject => ({
      ...event,
      session_id: `s${session}`,
      tool_use_id: `c${calls++}`,
      transcript_path: "none",
    });
    const play = (): unknown => respond({ ...protocol, decode }, read, host);
    const answer = JSON.stringify(play());
    if (/\[unclear\.(?:config|error|syntax)/.test(answer)) throw new Error(`Lesson ${session} is faulty: ${answer}`);
    return { weight, play };
  });
}
