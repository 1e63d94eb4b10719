// A project whose config files a test can set, and the hook's answer under them.
import fs from "node:fs";
import path from "node:path";
import { beforeEach } from "vitest";
import { callFor } from "../../src/engine/check.ts";
import { guardCall } from "../../src/engine/guard.ts";
import type { Operation } from "../../src/model/tool-call.ts";
import { loadConfig } from "../../src/policy/index.ts";
import { setTrust } from "../../src/policy/trust-store.ts";
import { createProject, writeFiles } from "./project.ts";

export function createConfiguredProject(extra?: Parameters<typeof createProject>[0]) {
  const base = createProject(extra);
  const { home, project } = base;
  const files = {
    managed: path.join(home, "managed.toml"),
    user: path.join(home, ".agent-shield/config.toml"),
    project: path.join(project, "agent-shield.toml"),
  };
  beforeEach(() => {
    for (const each of [files.managed, path.dirname(files.user), files.project])
      fs.rmSync(each, { recursive: true, force: true });
  });
  const set = (layer: keyof typeof files, text: string) =>
    writeFiles(home, { [path.relative(home, files[layer])]: text });
  const trust = () => setTrust(home, files.project, fs.readFileSync(files.project, "utf8"));
  const load = (env = {}) => loadConfig({ cwd: project, env: { ...base.env, ...env }, managedPath: files.managed });
  const check = (command: string, env = {}) => base.check(command, { config: load(env) });
  const hook = (what: string | Operation, env = {}) => {
    const operation: Operation = typeof what === "string" ? { kind: "shell", language: "bash", command: what } : what;
    return guardCall(callFor(operation, project), { harness: "test", env: { ...base.env, ...env }, sessionId: "s1" });
  };
  return { ...base, files, set, trust, load, check, hook };
}
