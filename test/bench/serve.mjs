// Decisions a second from one `agent-shield serve` on loopback. Run it from the project's root, after a build.
// Its arguments go to `serve`, as in --no-audit or --store.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { temporaryFolder } from "./support.mjs";

const CONNECTIONS = 64;
const SECONDS = 5;
const home = temporaryFolder();
const token = randomUUID();
const policy = {
  extends: path.resolve("templates/config/application.yaml"),
  limits: { max_tool_calls: 1e9, max_identical_calls: 1e9 },
};
fs.writeFileSync(path.join(home, "policy.json"), JSON.stringify(policy));
const args = ["serve", "--policy", "policy.json", "--port", "0", "--json", ...process.argv.slice(2)];
const service = spawn(process.execPath, [path.resolve("dist/bin/agent-shield.js"), ...args], {
  cwd: home,
  env: { HOME: home, AGENT_SHIELD_TOKEN: token },
  stdio: ["ignore", "pipe", "inherit"],
});
const { port } = new URL(JSON.parse(await once(service.stdout, "data")).url);

/** Linux only: the seconds that the service's main thread has had a core for. */
function busySeconds() {
  const file = `/proc/${service.pid}/schedstat`;
  return fs.existsSync(file) ? Number.parseInt(fs.readFileSync(file, "utf8"), 10) / 1e9 : Number.NaN;
}

/** One request at a time on a bare socket, since an HTTP client would cost as much as the service. */
function caller(until, times) {
  const body = JSON.stringify({ session: randomUUID(), tool: "search_docs", args: { url: "https://example.com/a" } });
  const request = `POST /v1/decisions HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  return new Promise((resolve, reject) => {
    const socket = net.connect(port, "127.0.0.1").on("error", reject).on("close", resolve);
    let sent;
    const send = () => {
      sent = performance.now();
      if (sent < until) socket.write(request);
      else socket.end();
    };
    socket.on("connect", send).on("data", (reply) => {
      if (!reply.includes('"allowed":true')) reject(new Error(String(reply)));
      times.push(performance.now() - sent);
      send();
    });
  });
}

async function run(seconds) {
  const times = [];
  const [start, busy] = [performance.now(), busySeconds()];
  await Promise.all(Array.from({ length: CONNECTIONS }, () => caller(start + seconds * 1000, times)));
  const percentile = (share) => times.sort((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  const rate = Math.round((times.length * 1000) / (performance.now() - start));
  const cost = Math.round(((busySeconds() - busy) * 1e6) / times.length);
  return `${rate} a second, ${cost} µs of CPU each, median ${percentile(0.5)} ms, p99 ${percentile(0.99)} ms (load ${os.loadavg()[0].toFixed(1)})`;
}

try {
  await run(2);
  console.log(await run(SECONDS));
} finally {
  service.kill();
  await once(service, "exit");
}
