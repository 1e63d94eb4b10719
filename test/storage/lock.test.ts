import fs from "node:fs";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { expect, it } from "vitest";
import { newClaim } from "../../src/storage/claimant.ts";
import { LockError, withLock } from "../../src/storage/lock.ts";
import { bundleScript, startScript } from "../support/processes.ts";
import { createSandbox } from "../support/sandbox.ts";

const onLinux = it.runIf(process.platform === "linux");
const AT_ONCE = { patienceMs: 0 };

function setUp() {
  const { home } = createSandbox();
  const lock = path.join(home, "state/lock");
  const script = (body: string) =>
    bundleScript(
      home,
      `import fs from "node:fs"; import { withLock } from "./src/storage/lock.ts";
       const lock = ${JSON.stringify(lock)};
       const sleep = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); ${body}`,
    );
  const plant = (claim: string) => {
    fs.mkdirSync(lock, { recursive: true });
    fs.writeFileSync(path.join(lock, claim), "");
  };
  const holder = async () => {
    const started = startScript(script(`withLock(lock, () => { fs.writeSync(1, "in"); sleep(); });`));
    await started.spoke;
    return started;
  };
  return { home, lock, script, plant, holder };
}

it("never lets two in, even as all of them clear away one dead holder", async () => {
  const { home, script, holder } = setUp();
  const counter = path.join(home, "counter");
  fs.writeFileSync(counter, "0");
  const { child } = await holder();
  const adder = script(`const file = process.argv[2]; fs.writeSync(1, "ready");
    for (let i = 0; i < 100; i++) withLock(lock, () => fs.writeFileSync(file, String(Number(fs.readFileSync(file)) + 1)), { patienceMs: 30000 });`);
  const adders = Array.from({ length: 8 }, () => startScript(adder, counter));
  await Promise.all(adders.map(({ spoke }) => spoke));
  expect(fs.readFileSync(counter, "utf8")).toBe("0");
  child.kill("SIGKILL");
  await Promise.all(adders.map(({ ended }) => ended));
  expect(fs.readFileSync(counter, "utf8")).toBe("800");
});

it("gives up on a live holder, naming it, and passes a killed one with no wait", async () => {
  const { lock, holder } = setUp();
  const { child, ended } = await holder();
  expect(() => withLock(lock, () => 1, { patienceMs: 20 })).toThrow(`Process ${child.pid} has not released`);
  child.kill("SIGKILL");
  await ended;
  expect(withLock(lock, () => 1, AT_ONCE)).toBe(1);
  expect(fs.readdirSync(lock)).toEqual([]);
});

onLinux("passes a killed holder that its parent has not yet reaped", async () => {
  const { lock, holder } = setUp();
  (await holder()).child.kill("SIGKILL");
  expect(withLock(lock, () => 1)).toBe(1);
});

onLinux("passes a terminated worker thread", async () => {
  const { lock, script } = setUp();
  const worker = new Worker(
    script(`withLock(lock, () => { require("node:worker_threads").parentPort.postMessage(1); sleep(); });`),
  );
  await new Promise((resolve) => worker.once("message", resolve));
  expect(() => withLock(lock, () => 1, AT_ONCE)).toThrow(LockError);
  await worker.terminate();
  expect(withLock(lock, () => 1)).toBe(1);
});

onLinux("passes a claim whose process id now belongs to another process", () => {
  const { lock, plant } = setUp();
  plant(newClaim().replace(/\.\d+/, ".1"));
  expect(withLock(lock, () => 1, AT_ONCE)).toBe(1);
});

it("respects a claim from another container or host until its lease ends", () => {
  const { lock, plant } = setUp();
  plant(`99999999.1.${Date.now() - 61_000}.a@elsewhere`);
  plant(".DS_Store");
  expect(withLock(lock, () => 1, AT_ONCE)).toBe(1);
  plant(`99999999.1.${Date.now()}.a@elsewhere`);
  expect(() => withLock(lock, () => 1, AT_ONCE)).toThrow(LockError);
});

it("is released by a throw", () => {
  const { lock } = setUp();
  expect(() => withLock(lock, () => JSON.parse("{"))).toThrow(SyntaxError);
  expect(fs.readdirSync(lock)).toEqual([]);
});
