import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { AuditError, AuditLog } from "../../src/audit/index.ts";
import { createLog, ENTRY } from "../support/audit.ts";
import { bundleScript, startScript } from "../support/processes.ts";

/** Appends rows and prints the target of each once it is written. It can kill itself at its nth change to the disk. */
const WRITER = `
  import fs from "node:fs";
  import { AuditLog } from "./src/audit/index.ts";
  const [options, name, count, killAt] = process.argv.slice(2);
  const say = fs.writeSync;
  let steps = 0;
  for (const call of ["openSync", "writeSync", "writeFileSync", "renameSync", "unlinkSync", "truncateSync"]) {
    const real = fs[call];
    fs[call] = (...args) => {
      if (++steps !== Number(killAt)) return real(...args);
      if (call.startsWith("write")) real(args[0], args[1].slice(0, 100));
      process.kill(process.pid, "SIGKILL");
    };
  }
  const log = new AuditLog(JSON.parse(options));
  for (let at = 0; at < Number(count); at++) {
    if (log.append({ action: "bash", target: name + at, outcome: "allow" })) say(1, name + at + "\\n");
  }`;

function setUp(options = {}) {
  const made = createLog(() => options);
  const script = bundleScript(made.home, WRITER);
  const start = (...args: (string | number)[]) =>
    startScript(script, JSON.stringify(made.options), ...args.map(String));
  const targets = () => made.rows().flatMap(({ action, target }) => (action === "bash" ? [target] : []));
  return { ...made, script, start, targets };
}

const acknowledged = (stdout: string) => stdout.split("\n").slice(0, -1);
const mayMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

it("200 processes at once leave 200 rows in one chain, across rotations", async () => {
  const { log, start, targets } = setUp({ rotateBytes: 20_000 });
  const results = await Promise.all(Array.from({ length: 200 }, (_, at) => start(`${at}-`, 1).ended));
  expect(results.filter(({ status, stderr }) => status !== 0 || stderr !== "")).toEqual([]);
  expect([targets().length, new Set(targets()).size]).toEqual([200, 200]);
  expect(log.verify().fault).toBeNull();
}, 180_000);

it("verifies while another process writes, rotates and prunes", async () => {
  const { log, start } = setUp({ rotateBytes: 20_000, maxTotalBytes: 60_000 });
  const { child, spoke, ended } = start("a", Infinity);
  await spoke;
  for (let turn = 0; turn < 40; turn++) {
    expect(log.verify().fault).toBeNull();
    await pause(2);
  }
  child.kill("SIGKILL");
  await ended;
});

describe("a killed writer loses no row and blocks no one", () => {
  it("at each step of an append, a rotation and a pruning", async () => {
    const { log, file, fill, start, rows } = setUp({ rotateBytes: 1_500, maxTotalBytes: 3_000 });
    fill(7);
    while (fs.statSync(file).size < 1_500) fill(1);
    const folder = path.dirname(file);
    fs.cpSync(folder, `${folder}.before`, { recursive: true });
    const last = rows().at(-1);
    const seen = new Set<string>();
    for (let step = 1, status = null; status === null; step++) {
      fs.rmSync(folder, { recursive: true });
      fs.cpSync(`${folder}.before`, folder, { recursive: true });
      ({ status } = await start("a", 1, step).ended);
      expect(log.verify().fault, `after step ${step}`).toBeNull();
      expect(rows()).toContainEqual(last);
      expect(log.append(ENTRY)).toBeDefined();
      expect(log.verify().fault, `after step ${step} and a row`).toBeNull();
      for (const { action } of rows()) seen.add(action);
    }
    expect([...seen].sort()).toEqual(["audit.prune", "audit.recover", "audit.rotate", "bash"]);
  });

  it("at random moments, among other writers", async () => {
    const { log, start, targets } = setUp({ rotateBytes: 5_000 });
    const lane = async (name: string) => {
      const written: string[] = [];
      for (let turn = 0; turn < 6; turn++) {
        const { child, spoke, ended } = start(`${name}${turn}-`, Infinity);
        await spoke;
        await pause(turn * 3);
        child.kill("SIGKILL");
        written.push(...acknowledged((await ended).stdout));
      }
      return written;
    };
    const written = (await Promise.all(["a", "b", "c"].map(lane))).flat();
    const logged = new Set(targets());
    expect(written.filter((target) => !logged.has(target))).toEqual([]);
    expect(log.verify().fault).toBeNull();
  });

  it("after any byte of a row", () => {
    const { log, file, fill, actions } = createLog();
    fill(2);
    const whole = fs.readFileSync(file);
    for (let length = whole.indexOf("\n") + 2; length < whole.length; length++) {
      fs.writeFileSync(file, whole.subarray(0, length));
      expect(log.verify().fault).toBeNull();
      fill(1);
      expect(log.verify().fault).toBeNull();
      expect(actions()).toEqual(["bash", length === whole.length - 1 ? "bash" : "audit.recover", "bash"]);
    }
  });
});

describe("when rows cannot be written", () => {
  it("a file-size limit leaves no part of a row", () => {
    const { log, options, script, spawn, targets } = setUp();
    const limited = ["-c", 'trap "" XFSZ; ulimit -f 4; exec "$@"', "sh", process.execPath, script];
    const { stdout, stderr } = spawn("sh", [...limited, JSON.stringify(options), "a", "30"]);
    expect(stderr).toContain("EFBIG");
    expect(targets()).toEqual(acknowledged(stdout));
    expect(log.verify()).toMatchObject({ ok: true, notes: [] });
  });

  /** Runs `steps` with a 64 KB disk of its own under the log, and then brings the files out. */
  function onSmallDisk(steps: string, extra = {}) {
    const made = setUp(extra);
    const disk = path.dirname(made.file);
    fs.mkdirSync(disk);
    const env = { DISK: disk, NODE: process.execPath, SCRIPT: made.script, OPTIONS: JSON.stringify(made.options) };
    const shell = `mount -t tmpfs -o size=64k none "$DISK" || exit; append() { "$NODE" "$SCRIPT" "$OPTIONS" "$@"; }
      ${steps}; cp -r "$DISK" "$DISK.out"`;
    const result = made.spawn("unshare", ["-rm", "sh", "-c", shell], { env });
    fs.cpSync(`${disk}.out`, disk, { recursive: true });
    return { ...made, ...result };
  }

  it.runIf(mayMount)("a full disk loses no earlier row, and writing goes on once there is room", () => {
    const steps = 'head -c 32768 /dev/zero > "$DISK/filler"; append a 200; rm "$DISK/filler"; append b 1';
    const { log, stdout, stderr, targets } = onSmallDisk(steps, { rotateBytes: 8_000 });
    expect(stderr).toContain("ENOSPC");
    expect(targets()).toEqual(acknowledged(stdout));
    expect([targets()[0], targets().at(-1)]).toEqual(["a0", "b0"]);
    expect(log.verify().fault).toBeNull();
  });

  it.runIf(mayMount)("a read-only home stops a fail-closed writer", () => {
    const { stdout, stderr } = onSmallDisk('append a 1; mount -o remount,bind,ro "$DISK"; append b 1', {
      failClosed: true,
    });
    expect(stdout).toBe("a0\n");
    expect(stderr).toMatch(/AuditError: Cannot write the audit log .*EROFS/);
  });

  it.runIf(process.platform === "linux")("a folder that cannot be made is an error, not a hang", async () => {
    const { start } = setUp({ path: "/proc/absent/audit.jsonl", failClosed: true });
    expect((await start("a", 1).ended).stderr).toContain("AuditError: Cannot write the audit log");
  });

  it.each([
    ["a folder", (file: string) => fs.mkdirSync(file)],
    ["a pipe", (file: string) => execFileSync("mkfifo", [file])],
    ["a link to /dev/null", (file: string) => fs.symlinkSync("/dev/null", file)],
  ])("%s in the log's place is a warning, or an error if fail-closed", (_, make) => {
    const { log, file, options, warnings } = createLog();
    fs.mkdirSync(path.dirname(file));
    make(file);
    expect(log.append(ENTRY)).toBeUndefined();
    expect(warnings).toEqual([expect.stringContaining("not a regular file")]);
    expect(() => new AuditLog({ ...options, failClosed: true }).append(ENTRY)).toThrow(AuditError);
    expect(log.verify().status).toBe("unreadable");
  });
});
