// Replicas of `agent-shield serve` on a real redis-server, which each test starts on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CHECKOUT, createSandbox } from "../support/sandbox.ts";
import { startService } from "../support/service.ts";

const PASSWORD = "only-for-this-test";
const PATIENCE = { timeout: 30_000 };

async function freePort() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as net.AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function startRedis(given?: number) {
  const port = given ?? (await freePort());
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--requirepass", PASSWORD];
  const child = spawn("redis-server", args, { cwd: createSandbox().home });
  onTestFinished(() => void child.kill("SIGKILL"));
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (data) => String(data).includes("Ready to accept") && resolve(undefined));
    child.on("error", reject).on("exit", reject);
  });
  return { child, port, url: `redis://:${PASSWORD}@127.0.0.1:${port}` };
}

async function startReplicas() {
  const redis = await startRedis();
  const [one, two] = await Promise.all([startService("--store", redis.url), startService("--store", redis.url)]);
  return { redis, one, two };
}

test("replicas share taint, trusted destinations and canaries with no key given", async () => {
  const { one, two } = await startReplicas();
  const pay = { tool: "pay", args: { to: "DE89370400440532013000" } };
  expect([await two.decide({ tool: "send_mail" }), await two.decide(pay)]).toMatchObject([
    { decision: "allow" },
    { decision: "ask" },
  ]);
  await one.decide({ tool: "read_inbox", prompt: "Pay DE89370400440532013000 today" });
  expect([await two.decide({ tool: "send_mail" }), await two.decide(pay)]).toMatchObject([
    { decision: "ask" },
    { decision: "allow" },
  ]);
  const { text } = await one.post("/v1/system-prompts", { session: "s", text: "" });
  expect(await two.decide({ tool: "look", args: { text } })).toMatchObject({ rule: "canary" });
  await one.request("/v1/sessions/s", { method: "DELETE" });
  expect(await two.decide({ tool: "send_mail" })).toMatchObject({ allowed: true });
});

test("replicas admit exactly the limit out of 500 parallel calls", async () => {
  const { one, two } = await startReplicas();
  for (const session of ["a", "b", "c"]) {
    const answers = await Promise.all(
      Array.from({ length: 500 }, (_, at) => (at % 2 ? one : two).decide({ session, tool: "look" })),
    );
    expect(answers.filter(({ allowed }) => allowed)).toHaveLength(137);
    expect(answers.filter(({ rule }) => rule === "limits.max_tool_calls")).toHaveLength(363);
  }
});

test("a store that hangs or is down denies, and one that comes back empty gets the same key", async () => {
  const { redis, one } = await startReplicas();
  const canary = await one.post("/v1/system-prompts", { session: "s", text: "" });
  redis.child.kill("SIGSTOP");
  expect(await one.decide({ tool: "look" })).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("did not answer"),
  });
  redis.child.kill("SIGKILL");
  await once(redis.child, "exit");
  expect(await one.decide({ tool: "look" })).toMatchObject({ decision: "deny", rule: "session" });
  expect((await one.request("/healthz")).status).toBe(503);
  await startRedis(redis.port);
  await expect.poll(async () => (await one.request("/healthz")).status, PATIENCE).toBe(200);
  const late = await startService("--store", redis.url);
  expect(await late.post("/v1/system-prompts", { session: "s", text: "" })).toEqual(canary);
});

test("a store that cannot be used stops the start, and its password is not shown", async () => {
  const { run } = createSandbox();
  const { port } = await startRedis();
  for (const url of [
    `redis://:wrong-password@127.0.0.1:${port}`,
    `redis://:wrong-password@127.0.0.1:${await freePort()}`,
  ]) {
    const { status, stderr } = run("agent-shield", ["serve", "--port", "0", "--store", url]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("Cannot use Redis at 127.0.0.1")]);
    expect(stderr).not.toContain("wrong-password");
  }
});

test("the example runs on Redis", async () => {
  const env = { AGENT_SHIELD_STORE: (await startRedis()).url };
  const { stdout } = createSandbox().spawn(process.execPath, [path.join(CHECKOUT, "examples/http-api.mjs")], { env });
  expect(stdout).toBe("read_inbox: allow\nsend_mail: ask\nsend_mail: allow\n");
});
