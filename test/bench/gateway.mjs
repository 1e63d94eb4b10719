// What the gateway adds to a call. Run it from the project's root, after a build.
// Its arguments go to `gateway`, as in --no-audit.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { median, temporaryFolder } from "./support.mjs";

const home = temporaryFolder();
const reference = (name) => path.resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const flags = ["--lock", "lock.json", ...process.argv.slice(2)];
const gateway = [path.resolve("dist/bin/agent-shield.js"), "gateway", ...flags, "--", process.execPath];
// What any process in the middle costs, which on a busy machine is mostly waiting for a core.
const pipe = `const server = child_process.spawn(process.execPath, process.argv.slice(1), { stdio: ["pipe", "pipe", "ignore"] });
  process.stdin.pipe(server.stdin);
  server.stdout.pipe(process.stdout);`;
const prose = fs.readFileSync("docs/policy.md", "utf8");
const text = (length) => prose.repeat(Math.ceil(length / prose.length)).slice(0, length);

async function connect(args) {
  const client = new Client({ name: "bench", version: "1.0.0" });
  const launch = { command: process.execPath, args, cwd: home, env: { HOME: home }, stderr: "ignore" };
  await client.connect(new StdioClientTransport({ ...launch, maxBufferSize: 2 ** 27 }));
  return client;
}

/** The routes take turns, so that all meet the same load. The first fifth only warms up. */
async function compare(server, cases) {
  const clients = await Promise.all([[], ["-e", pipe], gateway].map((front) => connect([...front, ...server])));
  for (const [label, rounds, name, args] of cases) {
    const times = clients.map(() => []);
    for (let round = 0; round < rounds * 1.25; round++) {
      for (const [at, client] of clients.entries()) {
        const start = performance.now();
        const { isError, content } = await client.callTool({ name, arguments: args });
        if (round >= rounds / 4) times[at].push(performance.now() - start);
        if (isError) throw new Error(content[0].text);
      }
    }
    const [direct, piped, guarded] = times.map(median);
    const added = (time) => `${(time - direct).toFixed(2)} ms added`;
    const load = os.loadavg()[0].toFixed(1);
    console.log(
      `${label}: ${direct.toFixed(2)} ms direct, ${added(guarded)} by the gateway, ${added(piped)} by a bare pipe (load ${load})`,
    );
  }
  await Promise.all(clients.map((client) => client.close()));
}

fs.writeFileSync(path.join(home, "small.txt"), text(2_000));
await compare(
  [reference("everything")],
  [
    ["get-sum", 2_000, "get-sum", { a: 1, b: 2 }],
    ["echo, 2 kB each way", 2_000, "echo", { message: text(2_000) }],
    ["echo, 100 kB each way", 100, "echo", { message: text(100_000) }],
  ],
);
await compare(
  [reference("filesystem"), home],
  [["read_text_file, 2 kB", 2_000, "read_text_file", { path: "small.txt" }]],
);
await compare([path.resolve("test/integrations/mcp/notes-server.mjs")], [["a 20 MB result", 4, "big", {}]]);
