// Drives the pinned OpenClaw. Scripts must be harmless even if the guard fails.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";
import { createSandbox } from "../../support/sandbox.ts";

const NODE = process.execPath;
const OPENCLAW = path.join(import.meta.dirname, "node_modules/openclaw/openclaw.mjs");

/** Serves one page on loopback, and gives its port. */
export async function servePage(page: string) {
  const server = http.createServer((_, response) =>
    response.writeHead(200, { "content-type": "text/plain" }).end(page),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: (server.address() as AddressInfo).port, close: () => once(server.close(), "close") };
}

/** A home with OpenClaw set up to use the model at `url`, and the guard enabled. */
export async function setUpOpenClaw(url: string, more: object = {}) {
  const sandbox = createSandbox();
  const { home, project } = sandbox;
  const spare = await servePage("");
  await spare.close();
  const settings = {
    models: {
      catalogRefresh: { enabled: false },
      providers: {
        mock: { baseUrl: `${url}/v1`, apiKey: "none", api: "openai-completions", models: [{ id: "m", name: "m" }] },
      },
    },
    agents: {
      defaults: { model: { primary: "mock/m" }, workspace: project, skipBootstrap: true, heartbeat: { every: "0m" } },
    },
    gateway: { mode: "local", port: spare.port, auth: { mode: "token", token: "only-for-this-test" } },
    update: { checkOnStart: false },
    discovery: { mdns: { mode: "off" } },
    logging: { file: path.join(home, "openclaw.log") },
    ...more,
  };
  fs.mkdirSync(path.join(home, ".openclaw"));
  fs.writeFileSync(path.join(home, ".openclaw/openclaw.json"), `// Mine.\n${JSON.stringify(settings, null, 2)}\n`);
  expect(sandbox.plugin("--harness", "openclaw", "enable", "--yes")).toMatchObject({ status: 0 });

  const TMPDIR = fs.mkdtempSync(path.join(home, "tmp-"));
  const env = { HOME: home, TMPDIR, PATH: `${path.dirname(NODE)}:/usr/bin:/bin`, SHELL: "/bin/bash", TERM: "xterm" };
  const start = (program: string, args: string[]) => {
    const child = spawn(program, args, { cwd: project, env, detached: true });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    onTestFinished(() => {
      // OpenClaw starts itself again as a child, so the whole group must go.
      if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    });
    return ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status }));
  };
  const attempt = (...args: string[]) => start(NODE, [OPENCLAW, ...args]);
  const openclaw = async (...args: string[]) => {
    const { stdout, stderr, status } = await attempt(...args);
    if (status !== 0) throw new Error(`openclaw ${args.join(" ")} exited with ${status}: ${stdout}${stderr}`);
    return stdout;
  };
  const startGateway = () => {
    const isReady = async () => expect((await fetch(`http://127.0.0.1:${spare.port}/readyz`)).ok).toBe(true);
    return Promise.race([openclaw("gateway", "run"), vi.waitFor(isReady, { timeout: 180_000, interval: 500 })]);
  };
  /** Only a client on a terminal makes the Gateway wait for an approval. */
  const startTerminalClient = (message: string) =>
    void start("script", ["-qec", `'${NODE}' '${OPENCLAW}' tui --message '${message}'`, "/dev/null"]);
  const audit = () =>
    fs
      .readFileSync(path.join(home, ".agent-shield/audit.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { ...sandbox, attempt, openclaw, startGateway, startTerminalClient, audit };
}
