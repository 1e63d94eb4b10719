// The built hook, as a process. Commands are only ever handed to it as JSON.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/common/limits.ts";
import { answerIn, bashEvent, createSandbox, executable, type Sandbox } from "../support/sandbox.ts";

const GUARD = "agent-shield-bash-guard";
const RED = JSON.stringify(bashEvent("rm -rf /"));
const GREEN = JSON.stringify(bashEvent("ls"));

const answer = (sandbox: Sandbox, input: string | Buffer, env = {}) => answerIn(sandbox.run(GUARD, [], { input, env }));
const verdicts = (sandbox: Sandbox, env = {}) => [RED, GREEN].map((input) => answer(sandbox, input, env).decision);

describe.each([GUARD, "agent-shield-write-guard"])("%s", (name) => {
  it("answers bare events from a lone copy, with no node_modules", () => {
    const { home, spawn } = createSandbox();
    const copy = path.join(home, "guard.cjs");
    fs.copyFileSync(executable(name), copy);
    const inputs = [
      { command: "rm -rf /" },
      { file_path: `${home}/.ssh/id_rsa` },
      { command: "ls" },
      { file_path: "a.txt" },
      { command: "" },
    ];
    const answers = inputs.map(
      (tool_input) => answerIn(spawn(copy, [], { input: JSON.stringify({ tool_input }) })).decision,
    );
    expect(answers).toEqual(["deny", "deny", "allow", "allow", "allow"]);
  });
});

describe("stdin", () => {
  it.each([
    ["nothing", "", "stdin is empty"],
    ["half an event", GREEN.slice(0, -3), "not JSON"],
    ["UTF-16", Buffer.from(`\ufeff${GREEN}`, "utf16le"), "UTF-8"],
    ["an array", `[${GREEN}]`, "not a JSON object"],
    ["an empty object", "{}", "names no tool"],
    ["a command that is a list", '{"tool_input":{"command":["ls"]}}', "command is not text"],
  ])("asks about %s, and names the cause", (_, input, cause) => {
    expect(answer(createSandbox(), input)).toEqual({ decision: "ask", reason: expect.stringContaining(cause) });
  });

  it("may have a byte order mark and CRLF", () => {
    expect(answer(createSandbox(), `\ufeff${RED}\r\n`).decision).toBe("deny");
  });

  it("is read up to the limit and no further", () => {
    const sandbox = createSandbox();
    expect(answer(sandbox, GREEN.padEnd(LIMITS.stdinBytes)).decision).toBe("allow");
    expect(answer(sandbox, GREEN.padEnd(LIMITS.stdinBytes + 1))).toEqual({
      decision: "ask",
      reason: expect.stringContaining("32 MB"),
    });
  });

  async function trickle(parts: Buffer[], end: boolean) {
    const { env, project } = createSandbox();
    const child = spawn(process.execPath, [executable(GUARD)], { env, cwd: project });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    for (const part of parts) await sleep(200).then(() => child.stdin.write(part));
    if (end) child.stdin.end();
    const [stdout, stderr, [status]] = await ended;
    return answerIn({ status, stdout, stderr });
  }

  it("may arrive late and in pieces", async () => {
    expect((await trickle([Buffer.from(RED.slice(0, 20)), Buffer.from(RED.slice(20))], true)).decision).toBe("deny");
  });

  it("is judged when it is whole, but never closes", async () => {
    expect((await trickle([Buffer.from(RED)], false)).decision).toBe("deny");
  });

  it("ends in an ask when it never closes", async () => {
    expect(await trickle([], false)).toEqual({ decision: "ask", reason: expect.stringContaining("did not end") });
  });
});

it.each([
  ["a small process exits outright", "() => ({ heapUsed: 1, external: 1 })", "exit"],
  ["a large one ends by itself", "() => ({ heapUsed: 1, external: 2 ** 24 })", "idle"],
  ["so does one that cannot tell", "() => { throw new Error() }", "idle"],
])("%s", (_, usage, ending) => {
  const { spawn } = createSandbox();
  const code = `process.memoryUsage = ${usage}; let how = "exit"; process.on("beforeExit", () => (how = "idle"));
    process.on("exit", () => require("node:fs").writeSync(1, how)); require(process.argv[1])`;
  expect(spawn(process.execPath, ["-e", code, executable(GUARD)], { input: GREEN })).toMatchObject({
    status: 0,
    stdout: ending,
  });
});

describe("the code cache", () => {
  function warmed() {
    const sandbox = createSandbox();
    answer(sandbox, GREEN);
    const folder = path.join(sandbox.home, ".agent-shield/cache");
    return { sandbox, cache: path.join(folder, fs.readdirSync(folder)[0]) };
  }

  it("is made once, in a private folder, and then used", () => {
    const { sandbox, cache } = warmed();
    const { ino, mtimeMs } = fs.statSync(cache);
    expect(verdicts(sandbox)).toEqual(["deny", "allow"]);
    expect(fs.statSync(cache)).toMatchObject({ ino, mtimeMs });
    expect(fs.statSync(path.join(sandbox.home, ".agent-shield")).mode & 0o777).toBe(0o700);
  });

  it.each<[string, (bytes: Buffer) => Buffer]>([
    ["empty", () => Buffer.alloc(0)],
    ["cut short", (bytes) => bytes.subarray(0, 5000)],
    ["overwritten in the middle", (bytes) => bytes.fill(0xa5, 2000, 9000)],
    ["refused by V8", (bytes) => bytes.fill(0)],
  ])("is made again when it is %s", (_, damage) => {
    const { sandbox, cache } = warmed();
    const damaged = damage(fs.readFileSync(cache));
    fs.writeFileSync(cache, damaged);
    expect(verdicts(sandbox)).toEqual(["deny", "allow"]);
    expect(fs.readFileSync(cache).equals(damaged)).toBe(false);
  });

  it("of a part that earlier calls did not need is added, and the others are left alone", () => {
    const { sandbox, cache } = warmed();
    const [before, { mtimeMs }] = [fs.readdirSync(path.dirname(cache)), fs.statSync(cache)];
    answer(sandbox, JSON.stringify(bashEvent("python3 -c 'print(1)'")));
    expect(fs.readdirSync(path.dirname(cache)).length).toBeGreaterThan(before.length);
    expect(fs.statSync(cache).mtimeMs).toBe(mtimeMs);
  });

  it("is done without when it cannot be written", () => {
    const { sandbox, cache } = warmed();
    fs.rmSync(path.dirname(cache), { recursive: true });
    fs.writeFileSync(path.dirname(cache), "a file in the folder's place");
    expect(verdicts(sandbox)).toEqual(["deny", "allow"]);
  });
});
