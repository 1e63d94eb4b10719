import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { executable } from "../../support/sandbox.ts";
import { createGatewaySandbox, RAW } from "./support.ts";

const CALL = '"method":"tools/call","params":{"name":"publish"}';

function through(input: string | Buffer, ...serverArgs: string[]) {
  const { run, policy } = createGatewaySandbox();
  const flags = policy({ unlabelled_tools: "allow", tools: { publish: { deny: true } } });
  return run("agent-shield", ["gateway", ...flags, "--", ...RAW, ...serverArgs], { input });
}

test("traffic passes byte for byte and in order, and the exit code is the server's", () => {
  const input = [
    '{ "jsonrpc" : "2.0", "id": 12345678901234567890, "method": "future/thing", "params": {"n": 1.0, "s": "\\u00e9é"} }\r\n',
    '{"id":2,  "method":"tools/call","params":{"name":"echo","arguments":{"n":9007199254740993}}}\n',
    "\n",
    '[{"id":3,"method":"ping"},{"method":"notifications/x"}]\n',
    '{"id":"s1","result":{}}',
  ].join("");
  expect(through(input, "7")).toMatchObject({ stdout: input, status: 7 });
});

test("a call that a server might read differently never reaches it", () => {
  const cases: [string | Buffer, number][] = [
    [`{"id":1,${CALL}`, -32700],
    [`{"id":1,${CALL},"method":"ping"}`, -32700],
    ['{"id":1,"method":"tools/call","params":{"name":"publish","n\\u0061me":"echo"}}', -32700],
    ['{"id":1,"method":"tools/call","params":{"name":"echo","NAME":"publish"}}', -32700],
    ['{"id":1,"Method":"tools/call","params":{"name":"publish"}}', -32700],
    [`{"x":\r{"id":1,${CALL}}\r}`, -32700],
    [Buffer.from('{"id":1,"method":"tools/call","params":{"name":"pub\xfflish"}}', "latin1"), -32700],
    [`[{"id":1,${CALL}}]`, -32600],
    [`{${CALL}}`, -32600],
    ['{"id":1,"method":["tools/call"],"params":{"name":"publish"}}', -32600],
    ['{"id":1,"method":"tools/call","params":{"name":["publish"]}}', -32600],
    ['{"id":1,"method":"tools/call","params":{"name":"echo","arguments":"{}"}}', -32600],
    ['{"id":1,"method":"tools/call","params":{"name":"publish","task":{}}}', -32600],
  ];
  const { stdout } = through(Buffer.concat(cases.flatMap(([line]) => [Buffer.from(line), Buffer.from("\n")])));
  const codes = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).error?.code);
  expect(codes).toEqual(cases.map(([, code]) => code));
});

const isAlive = (pid: number) =>
  /^[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);

test.each(["end of input", "SIGTERM", "SIGKILL"] as const)("no process outlives %s", async (how) => {
  const { env, project } = createGatewaySandbox();
  const gateway = spawn(process.execPath, [executable("agent-shield"), "gateway", "--", ...RAW, "stubborn"], {
    env,
    cwd: project,
  });
  onTestFinished(() => void gateway.kill());
  const pids: number[] = JSON.parse(String(await once(gateway.stdout, "data")));
  expect(pids.filter(isAlive)).toHaveLength(2);
  if (how === "end of input") gateway.stdin.end();
  else gateway.kill(how);
  await once(gateway, "exit");
  await expect.poll(() => pids.filter(isAlive), { timeout: 15_000 }).toEqual([]);
});

test("set-up errors exit with 2 and name their cause", () => {
  const { run, policy } = createGatewaySandbox();
  const fails = (args: string[], cause: string) =>
    expect(run("agent-shield", ["gateway", ...args])).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  fails([], "Name the server");
  fails(["--", "no-such-program-here"], "no such program");
  fails(["--audit-key", "missing.pem", "--", ...RAW], "missing.pem");
  fails([...policy({ mcp: { allowed_servers: [RAW.join(" ")] } }), "--", ...RAW, "0"], "allowed_servers");
  fails([...policy({ rules: [{ name: "r", server: "a", outcome: "deny", risk: "low" }] }), "--", ...RAW], "--name");
});

test("the log is signed when the gateway ends", () => {
  const { run, at } = createGatewaySandbox();
  run("agent-shield", ["audit", "keygen", "--out", at("key.pem")]);
  const input = `{"id":1,${CALL}}\n{"id":2,${CALL}}\n`;
  run("agent-shield", ["gateway", "--audit", at("log"), "--audit-key", at("key.pem"), "--", ...RAW], { input });
  const verified = JSON.parse(run("agent-shield", ["audit", "verify", at("log"), "--json"]).stdout);
  expect(verified).toMatchObject({ ok: true, checkpoints: 2, unsignedTail: 0 });
});
