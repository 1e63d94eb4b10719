import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { createInterface } from "node:readline";
import { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { verifyLog } from "../../src/audit/index.ts";
import { writeFiles } from "../support/project.ts";
import { createSandbox, executable } from "../support/sandbox.ts";
import { curl, exchange, listen, PUBLIC, startSite, startTestProxy } from "./support.ts";

const LISTS = '[egress]\nallow = ["good.test"]\ndeny = ["bad.good.test"]\n';
const TOKEN = ["ghp", "Zq81LmXw4Rt7Vb2Nc9Kd5Hs3Jf6Pg0YaTe1U"].join("_");
const connect = (target: string) => `CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n\r\n`;

async function setUp(config = LISTS, options: Partial<Parameters<typeof startTestProxy>[1]> = {}) {
  const site = await startSite();
  return { site, proxy: await startTestProxy(config, { to: site.port, ...options }) };
}

describe("with the real curl", () => {
  it("reaches an allowed host and is refused the others, plain and by tunnel, and each is logged", async () => {
    const { site, proxy } = await setUp();
    expect(await curl(proxy.url, "http://user:pw@good.test/a?q=1")).toBe("hello 200 000");
    expect(await curl(proxy.url, "-p", "http://api.good.test/b")).toBe("hello 200 200");
    expect(await curl(proxy.url, "http://bad.good.test/")).toMatch(/egress\.denied.* 403 000$/s);
    expect(await curl(proxy.url, "https://other.test/")).toBe(" 000 403");
    expect(site.seen.map(({ line }) => line)).toEqual(["GET /a?q=1", "GET /b"]);
    expect(proxy.lookedUp).toEqual(["good.test", "api.good.test"]);
    expect(proxy.dialled).toEqual([`${PUBLIC} 80`, `${PUBLIC} 80`]);
    expect(proxy.rows().map(({ target, outcome, details }) => [target, outcome, details.rule])).toEqual([
      ["http://good.test/a", "allow", null],
      ["api.good.test:80", "allow", null],
      ["http://bad.good.test/", "deny", "egress.denied"],
      ["other.test:443", "deny", "egress.unlisted"],
    ]);
    expect(verifyLog(`${proxy.home}/.agent-shield/audit.jsonl`).ok).toBe(true);
  });

  it("holds a rate limit under parallel load", async () => {
    const { site, proxy } = await setUp(`${LISTS}rate_limits = [{ host = "good.test", requests = 7, per = "hour" }]`);
    const answers = await Promise.all(
      Array.from({ length: 24 }, (_, n) => curl(proxy.url, ...(n % 2 ? ["-p"] : []), `http://h${n}.good.test/`)),
    );
    expect(answers.filter((each) => each.startsWith("hello"))).toHaveLength(7);
    expect(answers.filter((each) => each.includes(" 429"))).toHaveLength(17);
    expect(site.seen).toHaveLength(7);
    expect(await proxy.get("http://good.test/")).toMatch(/retry-after: 3\d{3}\r/);
  });

  it("passes a large upload whole, after 100 Continue", async () => {
    const { site, proxy } = await setUp();
    const body = "0123456789 line\n".repeat(200_000);
    writeFiles(proxy.home, { body });
    expect(await curl(proxy.url, "-T", `${proxy.home}/body`, "http://good.test/up")).toBe("hello 200 000");
    expect(site.seen[0]?.body === body).toBe(true);
  });

  it("works through the executable, which stops cleanly on a signal", async () => {
    const [allowed, denied] = [await startSite(), await startSite()];
    const { home, project, env } = createSandbox();
    const config = `[egress]\nallow = ["127.0.0.1"]\ndeny = ["127.0.0.1:${denied.port}"]`;
    writeFiles(home, { ".agent-shield/config.toml": config });
    const args = [executable("agent-shield"), "proxy", "--port", "0", "--json"];
    const child = spawn(process.execPath, args, { cwd: project, env });
    onTestFinished(() => void child.kill("SIGKILL"));
    const [line] = await once(createInterface(child.stdout), "line");
    const { proxy } = JSON.parse(line);
    expect(await curl(proxy, `http://127.0.0.1:${allowed.port}/`)).toBe("hello 200 000");
    expect(await curl(proxy, `http://127.0.0.1:${denied.port}/`)).toMatch(/ 403 000$/);
    expect(denied.seen).toEqual([]);
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([0, null]);
  });
});

describe("hosts and addresses", () => {
  it("is not fooled by how a denied host is spelled", async () => {
    const { proxy } = await setUp('[egress]\ndeny = ["bad.test", "bücher.test", "203.0.113.9"]');
    const names = ["BAD.test", "bad.test.", "bad.test..", "b%61d.test", "xn--bcher-kva.test"];
    const numbers = ["3405803785", "0xcb.0.0x71.9", "0313.0.0161.011", "[::ffff:203.0.113.9]", "[64:ff9b::cb00:7109]"];
    for (const host of [...names, ...numbers]) {
      expect(await proxy.get(`http://good.test@${host}/`), host).toContain("egress.denied");
      expect(await exchange(proxy.port, connect(`${host}:443`)), host).toContain("egress.denied");
    }
    expect([proxy.lookedUp, proxy.dialled]).toEqual([[], []]);
  });

  it("refuses a name that leads to a private or denied address", async () => {
    const hidden = ["127.0.0.1", "10.1.2.3", "169.254.169.254", "::1", "::ffff:192.168.0.1", "fd00::1", "fe80::1%eth0"];
    const names = Object.fromEntries([...hidden, "0.0.0.0", "2002:a00:1::"].map((each, n) => [`n${n}.test`, [each]]));
    const { proxy } = await setUp('[egress]\nallow = ["*"]\ndeny = ["198.51.100.0/24"]', {
      names: { ...names, "both.test": [PUBLIC, "198.51.100.4"], "mixed.test": ["10.0.0.1", PUBLIC] },
    });
    for (const name of Object.keys(names))
      expect(await proxy.get(`http://${name}/`), name).toContain("egress.private-address");
    expect(await proxy.get("http://both.test/")).toContain("both.test at 198.51.100.4");
    expect(proxy.dialled).toEqual([]);
    expect(await proxy.get("http://mixed.test/")).toContain("hello");
    expect(proxy.dialled).toEqual([`${PUBLIC} 80`]);
  });

  it("opens a private address for the user's list, and never for a project's", async () => {
    const names = { "wiki.test": ["10.0.0.5"], localhost: ["127.0.0.1"] };
    const list = '[egress]\nallow = ["wiki.test", "10.0.0.0/24", "localhost:3000"]';
    const [user, project] = [await setUp(list, { names }), await setUp("", { names, projectConfig: list })];
    for (const url of ["http://wiki.test/", "http://localhost:3000/"]) {
      expect(await user.proxy.get(url)).toContain("hello");
      expect(await project.proxy.get(url)).toContain("egress.private-address");
    }
    expect(await user.proxy.get("http://localhost:3001/")).toContain("egress.unlisted");
  });

  it("sends the target's own Host header, and nothing meant for the proxy", async () => {
    const { site, proxy } = await setUp();
    await curl(proxy.url, "-H", "Host: bad.good.test", "-U", "me:pw", "http://good.test:81/");
    expect(site.seen[0]?.headers.host).toBe("good.test:81");
    expect(Object.keys(site.seen[0]?.headers ?? {}).filter((name) => name.startsWith("proxy"))).toEqual([]);
  });

  it("keeps a body from posing as a second request", async () => {
    const { site, proxy } = await setUp();
    const inner = "GET /inner HTTP/1.1\r\nHost: bad.good.test\r\n\r\n";
    const head = `GET http://good.test/ HTTP/1.1\r\nHost: x\r\nConnection: close, content-length\r\n`;
    await exchange(proxy.port, `${head}Content-Length: ${inner.length}\r\n\r\n${inner}`);
    expect(site.seen.map(({ line, body }) => [line, body])).toEqual([["GET /", inner]]);
  });

  it("cuts a tunnel that greets another site, by Host header or by TLS server name", async () => {
    const received: Buffer[] = [];
    const to = await listen(
      net.createServer((socket) => socket.once("data", (data) => socket.end(`got ${received.push(data)}`))),
    );
    const proxy = await startTestProxy(LISTS, { to });
    const helloTo = (servername: string) =>
      new Promise<Buffer>((write) => {
        const socket = new Duplex({ read() {}, write });
        tls.connect({ socket, servername }).on("error", () => undefined);
      });
    const inTwoRecords = (hello: Buffer) =>
      [hello.subarray(5, 40), hello.subarray(40)].map((part) =>
        Buffer.concat([Buffer.of(0x16, 3, 1, part.length >> 8, part.length & 255), part]),
      );
    const bad = await helloTo("bad.good.test");
    for (const pieces of [[bad], inTwoRecords(bad), ["GE", "T / HTTP/1.1\r\nHo", "st: other.test\r\n\r\n"]])
      await exchange(proxy.port, connect("good.test:443"), ...pieces);
    expect(received).toEqual([]);
    expect(proxy.rows().filter(({ outcome }) => outcome === "deny")).toHaveLength(3);
    const good = await helloTo("good.test");
    expect(await exchange(proxy.port, Buffer.concat([Buffer.from(connect("good.test:443")), good]))).toContain("got 1");
    expect(received).toEqual([good]);
  });

  it("answers 400 to what is not a proxy request", async () => {
    const { proxy } = await setUp("");
    for (const url of ["/", "ftp://good.test/", "http://[x/"])
      expect(await proxy.get(url), url).toMatch(/^HTTP\/1.1 400/);
    for (const target of ["good.test", "good.test:0", "good.test:70000", "a@good.test:443"])
      expect(await exchange(proxy.port, connect(target)), target).toMatch(/^HTTP\/1.1 400/);
    expect(proxy.dialled).toEqual([]);
  });
});

describe("policy", () => {
  it("keeps a token from an allowed host that is not its issuer, and from the log", async () => {
    const { site, proxy } = await setUp('[egress]\nallow = ["good.test", "github.com"]');
    const ways = [
      ["-H", `X-Key: ${TOKEN}`],
      ["-u", `me:${TOKEN}`],
      ["-G", "-d", `k=${TOKEN}`],
      ["-d", `k=${TOKEN}`],
    ];
    for (const way of ways) expect(await curl(proxy.url, ...way, "http://good.test/")).toContain("exfiltration.secret");
    await curl(proxy.url, "-p", "-d", TOKEN, "http://good.test/");
    const head = `POST http://good.test/ HTTP/1.1\r\nHost: x\r\nContent-Length: ${TOKEN.length}\r\n\r\n`;
    expect(await exchange(proxy.port, head + TOKEN.slice(0, 9), TOKEN.slice(9))).toContain("exfiltration.secret");
    expect(JSON.stringify([site.seen, proxy.rows()])).not.toContain(TOKEN);
    expect(await curl(proxy.url, "-H", `X-Key: ${TOKEN}`, "http://api.github.com/")).toBe("hello 200 000");
  });

  it("only logs in monitor mode", async () => {
    const { proxy } = await setUp(`mode = "monitor"\n${LISTS}`);
    expect(await proxy.get("http://other.test/")).toContain("hello");
    expect(proxy.rows()).toMatchObject([{ outcome: "allow", details: { would_be: "deny", rule: "egress.unlisted" } }]);
  });

  it("follows edits, and refuses everything while the config is broken", async () => {
    const { proxy } = await setUp();
    proxy.configure("[egress]\nalow = []");
    await vi.waitFor(async () => expect(await proxy.get("http://good.test/")).toContain("unclear.config"), 5_000);
    await expect(setUp("[egress]\nalow = []")).rejects.toThrow('Did you mean "allow"');
  });

  it("refuses what a fail-closed log cannot take", async () => {
    const { proxy } = await setUp(`${LISTS}[audit]\nfail_mode = "closed"`);
    fs.mkdirSync(`${proxy.home}/.agent-shield/audit.jsonl`);
    expect(await proxy.get("http://good.test/")).toMatch(/^HTTP\/1.1 503/);
    expect(proxy.dialled).toEqual([]);
  });
});

describe("limits", () => {
  const open = (port: number) =>
    new Promise<http.IncomingMessage>((resolve) =>
      http.get({ host: "127.0.0.1", port, path: "http://good.test/", agent: false }, resolve),
    );

  it("gives up on a silent server, a silent resolver and a silent client", async () => {
    const to = await listen(net.createServer());
    const limits = { idleMs: 100, headersMs: 200 };
    const proxy = await startTestProxy(LISTS, { to, limits });
    expect(await proxy.get("http://good.test/")).toMatch(/^HTTP\/1.1 504/);
    expect(await exchange(proxy.port, connect("good.test:22"))).toMatch(/^HTTP\/1.1 200/);
    expect(await exchange(proxy.port, "GET http://good.test/ HTTP/1.1\r\n")).toMatch(/^HTTP\/1.1 408/);
    const network = { resolve: () => new Promise<never>(() => undefined), connect: () => new net.Socket() };
    const stuck = await startTestProxy('[egress]\ndeny = "x.test"', { to, network, limits: { connectMs: 50 } });
    expect(await stuck.get("http://good.test/")).toContain("Looking up good.test took over");
    expect(await stuck.get(`http://${PUBLIC}/`)).toContain(`Connecting to ${PUBLIC} took over`);
  });

  it.each([
    "",
    "nonsense\r\n\r\n",
    "HTTP/1.1 000 None\r\n\r\n",
    "HTTP/1.1 101 X\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n",
  ])("answers 502 when the server says %j", async (answer) => {
    const to = await listen(net.createServer((socket) => socket.once("data", () => socket.end(answer))));
    expect(await (await startTestProxy(LISTS, { to })).get("http://good.test/")).toMatch(/^HTTP\/1.1 502/);
  });

  it("does not pass half an answer off as whole", async () => {
    const site = await startSite((_, response) => response.write("half", () => response.destroy()));
    const answer = await open((await startTestProxy(LISTS, { to: site.port })).port);
    await expect(answer.toArray()).rejects.toThrow("aborted");
  });

  it("reads no faster than the client, and lets the server go when the client leaves", async () => {
    let [megabytes, isClosed] = [0, false];
    const site = await startSite(async (_, response) => {
      response.on("close", () => {
        isClosed = true;
      });
      for (; megabytes < 256; megabytes++) if (!response.write(Buffer.alloc(2 ** 20))) await once(response, "drain");
    });
    const answer = await open((await startTestProxy(LISTS, { to: site.port })).port);
    await sleep(700);
    expect(megabytes).toBeLessThan(64);
    answer.destroy();
    await vi.waitFor(() => expect(isClosed).toBe(true));
  });

  it("lets a tunnel's client finish sending and still hear the answer", async () => {
    const server = net.createServer({ allowHalfOpen: true }, (socket) =>
      socket.resume().on("end", () => socket.end("bye")),
    );
    const proxy = await startTestProxy(LISTS, { to: await listen(server) });
    const client = net.connect(proxy.port, "127.0.0.1");
    client.write(connect("good.test:22"));
    await once(client, "readable");
    expect((await client.end("ssh-like\n").toArray()).join("")).toMatch(/bye$/);
  });

  it("drops connections past its limit", async () => {
    const { proxy } = await setUp(LISTS, { limits: { connections: 1 } });
    await once(
      net.connect(proxy.port, "127.0.0.1").on("error", () => undefined),
      "connect",
    );
    expect(await proxy.get("http://good.test/")).toBe("");
  });

  it("finishes open requests at shutdown", async () => {
    let finish: () => unknown = () => undefined;
    const site = await startSite((_, response) => {
      response.write("first ");
      finish = () => response.end("last");
    });
    const proxy = await startTestProxy(LISTS, { to: site.port, limits: { graceMs: 60_000 } });
    const answer = await open(proxy.port);
    const closed = proxy.close();
    finish();
    expect((await answer.toArray()).join("")).toBe("first last");
    await closed;
  });
});
