// Loopback servers, and a proxy whose network is made up: whatever it decides, it can reach only those servers.
import { execFile } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import net, { type AddressInfo } from "node:net";
import path from "node:path";
import { onTestFinished } from "vitest";
import { readRows } from "../../src/audit/index.ts";
import { type ProxyOptions, startProxy } from "../../src/integrations/proxy/index.ts";
import { writeFiles } from "../support/project.ts";
import { createSandbox } from "../support/sandbox.ts";

/** Stands for a public address. It is from a range kept for documentation, and is never dialled. */
export const PUBLIC = "203.0.113.7";

export async function listen(server: net.Server) {
  const sockets = new Set<net.Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => undefined)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return (server.address() as AddressInfo).port;
}

/** Without a handler, it reads the body and answers "hello". */
export async function startSite(handle?: http.RequestListener) {
  const seen: { line: string; headers: http.IncomingHttpHeaders; body: string }[] = [];
  const server = http.createServer((request, response) => {
    const entry = { line: `${request.method} ${request.url}`, headers: request.headers, body: "" };
    seen.push(entry);
    request.on("data", (chunk) => {
      entry.body += chunk;
    });
    request.on("end", () => (handle ? handle(request, response) : response.end("hello")));
  });
  return { port: await listen(server), seen };
}

interface Setup extends Partial<ProxyOptions> {
  /** Every connection that the proxy makes goes to this port on loopback. */
  to: number;
  names?: Record<string, string[]>;
  projectConfig?: string;
}

export async function startTestProxy(config: string, { to, names = {}, projectConfig, ...options }: Setup) {
  const { home, project, env } = createSandbox();
  const configure = (text: string) => writeFiles(home, { ".agent-shield/config.toml": text });
  configure(config);
  if (projectConfig) writeFiles(project, { "agent-shield.toml": projectConfig });
  const [lookedUp, dialled]: [string[], string[]] = [[], []];
  const proxy = await startProxy({
    port: 0,
    cwd: project,
    env,
    managedPath: path.join(home, "managed.toml"),
    ...options,
    limits: { graceMs: 50, ...options.limits },
    network: {
      resolve: async (name) => {
        lookedUp.push(name);
        return names[name] ?? [PUBLIC];
      },
      connect: (address, port) => {
        dialled.push(`${address} ${port}`);
        return net.connect({ host: "127.0.0.1", port: to, allowHalfOpen: true });
      },
      ...options.network,
    },
  });
  onTestFinished(() => proxy.close());
  const port = Number(new URL(proxy.url).port);
  const rows = () => [...readRows(path.join(home, ".agent-shield/audit.jsonl"))];
  const get = (url: string, headers = "") =>
    exchange(port, `GET ${url} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n${headers}\r\n`);
  return { ...proxy, home, port, lookedUp, dialled, rows, configure, get };
}

/** Sends raw bytes to a loopback port, and gives all that comes back. */
export async function exchange(port: number, ...pieces: (string | Buffer)[]) {
  const socket = net.connect(port, "127.0.0.1").on("error", () => undefined);
  let text = "";
  socket.on("data", (chunk) => {
    text += chunk;
  });
  const closed = new Promise((resolve) => socket.on("close", resolve));
  for (const [at, piece] of pieces.entries()) {
    if (at > 0) await new Promise((resolve) => setTimeout(resolve, 30));
    socket.write(piece);
  }
  await closed;
  return text;
}

/** The real curl. With a proxy it looks no name up, and connects to nothing else. */
export function curl(proxy: string, ...args: string[]) {
  const fixed = ["-q", "-s", "-m", "20", "--noproxy", "", "-x", proxy, "-w", " %{http_code} %{http_connect}"];
  return new Promise<string>((resolve, reject) =>
    execFile("curl", [...fixed, ...args], { env: { PATH: process.env.PATH } }, (error, stdout) =>
      error?.code === "ENOENT" ? reject(error) : resolve(stdout),
    ),
  );
}
