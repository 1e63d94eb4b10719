// Saves V8's compiled code for the launcher to start from. A cache holds only the functions that have run.

import { childOf } from "../../common/paths.ts";
import { withTimeLimit } from "../../common/time-limit.ts";
import { guardCall, guardResult } from "../../engine/guard.ts";
import type { Operation } from "../../model/tool-call.ts";
import type { PolicyFile } from "../../policy/file.ts";
import { configFor, PROJECT_FILE } from "../../policy/load-config.ts";
import { remember } from "../../policy/remembered-files.ts";
import { makePrivateFolder, writeAtomically } from "../../storage/files.ts";
import { createWorkspace } from "../../workspace/index.ts";
import type { Protocol } from "../harness.ts";
import { shell } from "../tools.ts";
import type { CacheRequest } from "./run.ts";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const WARM_UP_MS = 2_000;
const CACHES_KEPT = 16;
/** A process that has run this long has no time to spare before the harness's timeout. */
const LATE_SECONDS = 3;

/** These are judged, never run. Each adds to what every call must load, so only the commonest shapes belong here. */
function typicalOperations(): Operation[] {
  return [
    shell("cd src && npm test 2>&1 | tail -20; ls -la *.ts; grep -rn 'name' . | head -5"),
    shell("git status && git diff; git add -A && git commit -m \"$(cat <<'END'\nA message\nEND\n)\""),
    shell('name=notes; mkdir -p "$name" && echo "text" > "$name/a.md"; cat README.md'),
    { kind: "write", path: "src/new.ts", content: "export {};\n" },
    { kind: "edit", path: "src/new.ts", content: "export {};\n" },
    { kind: "read", path: "README.md" },
  ];
}

const TYPICAL_FILES = {
  "package.json": '{"scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "4"}}',
  "README.md": "",
  ".gitignore": ".env\n",
  ".env": "PORT=3000\n",
  "src/app.ts": "",
  ".git/HEAD": "ref: refs/heads/main\n",
};

const TYPICAL_POLICY: PolicyFile = {
  commands: [{ match: ["terraform apply"], outcome: "ask" }],
  paths: [{ match: ["db/migrations"], outcome: "ask" }],
  rules: [{ name: "no-merges", tool: "merge_*", outcome: "deny", risk: "high" }],
};

/** Plays a short session in a home of its own, so that nothing of it reaches the user's log or sessions. */
function warmUp(protocol: Protocol, home: string): void {
  const cwd = path.join(home, "project").replaceAll("\\", "/");
  for (const [name, text] of Object.entries(TYPICAL_FILES)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text);
  }
  const env = { HOME: home };
  const setting = { harness: protocol.name, env, sessionId: "warm-up", callId: "1", parents: () => [] };
  protocol.decode(protocol.shellEvent("true", cwd), { env, cwd, script: "" });
  // Managed config applies in any home, and may name a log.
  const workspace = createWorkspace({ cwd, env });
  if (configFor(workspace, { cwd }).layers.length > 0) return;
  // Hooks meet a config file already checked, so the parser stays out of the cache.
  const policyFile = childOf(workspace.project, PROJECT_FILE);
  fs.writeFileSync(policyFile, "");
  remember(workspace.home, "project", policyFile, "", TYPICAL_POLICY);
  for (const operation of typicalOperations()) {
    const call = { tool: "warm-up", args: { ...operation }, operations: [operation], cwd };
    protocol.encode(guardCall(call, setting), {});
    guardResult(call, { stdout: "12 tests passed in 3s" }, setting);
  }
}

function removeOldCaches(folder: string): void {
  const files = fs.readdirSync(folder).map((name) => path.join(folder, name));
  const newestFirst = files.map((file) => ({ file, time: fs.statSync(file).mtimeMs })).sort((a, b) => b.time - a.time);
  for (const { file } of newestFirst.slice(CACHES_KEPT)) fs.rmSync(file, { recursive: true, force: true });
}

export function makeCodeCache({ file, script }: CacheRequest, protocol: Protocol): void {
  if (process.uptime() > LATE_SECONDS) return;
  const folder = path.dirname(file);
  try {
    makePrivateFolder(folder);
    // Not in the guard's own folder, where every write would be denied.
    const scratch = fs.mkdtempSync(path.join(process.getBuiltinModule("node:os").tmpdir(), "agent-shield-warm-up-"));
    try {
      withTimeLimit(() => warmUp(protocol, scratch), WARM_UP_MS);
      // The launcher turned this off, and a cache is good only under the flags that it was made with.
      process.getBuiltinModule("node:v8").setFlagsFromString("--sparkplug");
      const cache = script.createCachedData();
      writeAtomically(file, Buffer.concat([cache, cache]), { durable: false });
    } finally {
      fs.rmSync(scratch, { recursive: true, force: true });
    }
    removeOldCaches(folder);
  } catch {
    // The call has been answered, and without a cache the next one is only slower.
  }
}
