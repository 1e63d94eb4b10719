// What egress control costs: in a hook, and through the proxy. Run it after a build. Everything stays on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { createInterface } from "node:readline";
import { CLI, createMachine, median } from "./support.mjs";

const machine = createMachine();
const { options } = machine;
const configure = (text) => machine.write("../.agent-shield/config.toml", text);

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const listOf = (size) =>
  `[egress]\nallow = ${JSON.stringify([...Array.from({ length: size - 2 }, (_, n) => `h${n}.test`), "good.test", "127.0.0.1"])}\n`;
const RATE = 'rate_limits = [{ host = "*", requests = 1000000, per = "hour" }]\n';
const CONFIGS = {
  "no [egress]": 'level = "default"',
  "20 hosts": listOf(20),
  "20 hosts and a rate limit": listOf(20) + RATE,
  "2,000 hosts": listOf(2_000),
};

async function hooks() {
  const args = machine.enable();
  machine.git("remote", "add", "origin", "https://good.test/r.git");
  for (const command of ["ls", "curl https://good.test", "git fetch origin"]) {
    const event = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command }, cwd: options.cwd };
    const hook = () => {
      const { stdout } = machine.node(args, JSON.stringify(event));
      if (stdout.length > 0) throw new Error(`The hook stopped ${command}: ${stdout}`);
    };
    const times = Object.fromEntries(Object.keys(CONFIGS).map((name) => [name, []]));
    // In turns, so that other load on the machine falls on all alike.
    for (let round = 0; round < 21; round++) {
      for (const [name, config] of Object.entries(CONFIGS)) {
        configure(config);
        if (round === 0) hook();
        times[name].push(await timed(hook));
      }
    }
    for (const name in times) console.log(`hook, ${command}, ${name}: ${median(times[name]).toFixed(1)} ms`);
  }
}

async function proxy() {
  const megabyte = Buffer.from("a line of ordinary text, 32 long".repeat(2 ** 15));
  const pour = async (stream, megabytes) => {
    for (let n = 0; n < megabytes; n++) if (!stream.write(megabyte)) await once(stream, "drain");
    stream.end();
  };
  const site = http.createServer((request, response) => pour(response, Number(request.url.slice(1))));
  await once(site.listen(0, "127.0.0.1"), "listening");
  configure(listOf(20) + RATE.replace("*", "127.0.0.1"));
  const child = spawn(process.execPath, [CLI, "proxy", "--port", "0", "--json"], options);
  try {
    const [line] = await once(createInterface(child.stdout), "line");
    const direct = site.address().port;
    const get = async (port, megabytes) => {
      const target = `${port === direct ? "" : `http://127.0.0.1:${direct}`}/${megabytes}`;
      const [answer] = await once(http.get({ host: "127.0.0.1", port, path: target }), "response");
      if (answer.statusCode !== 200) throw new Error(`Refused with ${answer.statusCode}`);
      await once(answer.resume(), "end");
    };
    for (const [name, port] of Object.entries({ direct, proxied: new URL(JSON.parse(line).proxy).port })) {
      const times = [];
      for (let n = 0; n < 500; n++) times.push(await timed(() => get(port, 0)));
      const worker = async () => {
        for (let n = 0; n < 40; n++) await get(port, 0);
      };
      const parallel = await timed(() => Promise.all(Array.from({ length: 50 }, worker)));
      const bulk = await timed(() => get(port, 512));
      console.log(
        `${name}: ${median(times).toFixed(1)} ms a request, ${Math.round(2e6 / parallel)} a second from 50 clients, ${Math.round(512e3 / bulk)} MiB/s`,
      );
    }
  } finally {
    child.kill();
    await once(child, "exit");
    site.close();
  }
}

await hooks();
await proxy();
