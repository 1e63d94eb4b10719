import fs from "node:fs";
import path from "node:path";
import { describe, expect, it, vi } from "vitest";
import { createLog, stopClock } from "../support/audit.ts";
import { bashEvent } from "../support/sandbox.ts";

function setUp(config = "") {
  const made = createLog();
  const state = path.dirname(made.file);
  fs.mkdirSync(state);
  fs.writeFileSync(path.join(state, "config.toml"), config);
  const cli = (...args: string[]) => made.run("agent-shield", args);
  const hook = () => made.run("agent-shield-bash-guard", [], { input: JSON.stringify(bashEvent("ls")) });
  const fillLongAgo = (days: number) => {
    const then = Date.now() - days * 86_400_000;
    stopClock();
    vi.setSystemTime(then);
    made.fill(2);
    vi.useRealTimers();
  };
  return { ...made, state, cli, hook, fillLongAgo };
}

describe("audit verify", () => {
  it("exits 2 with no log, 0 when it is intact, and 1 with the place when it is not", () => {
    const { cli, file, fill, lines, setLines } = setUp();
    expect(cli("audit", "verify")).toMatchObject({ status: 2, stdout: expect.stringContaining("no such file") });
    fill(3);
    expect(cli("audit", "verify")).toMatchObject({ status: 0, stdout: expect.stringContaining("intact: 3 rows") });
    expect(cli("audit", "verify", "--anchors", "absent").status).toBe(2);
    expect(cli("audit", "verify", "--public-key", file).status).toBe(2);
    setLines(lines().toSpliced(1, 1));
    expect(cli("audit", "verify", file)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`${file}:2: row 2 `),
    });
    expect(JSON.parse(cli("audit", "verify", "--json").stdout)).toMatchObject({ ok: false, fault: { line: 2 } });
  });

  it("checks a hook's rows against the configured anchors, and a key from before a rotation", () => {
    const { cli, hook, state, lines, setLines } = setUp(
      '[audit]\nsigning_key = "key.pem"\nanchor_path = "anchors.jsonl"\n',
    );
    const key = JSON.parse(cli("audit", "keygen", "--json").stdout);
    expect([key.path, fs.statSync(key.path).mode & 0o777]).toEqual([path.join(state, "key.pem"), 0o600]);
    expect(cli("audit", "keygen")).toMatchObject({ status: 2, stderr: expect.stringContaining("already exists") });
    hook();
    hook();
    expect(cli("maintain", "--rotate-key").status).toBe(0);
    const result = JSON.parse(cli("audit", "verify", "--json", "--public-key", key.publicKey).stdout);
    expect(result).toMatchObject({ ok: true, unsignedTail: 0, unanchoredTail: 0 });
    expect(result.publicKey).not.toBe(key.publicKey);
    setLines(lines().slice(0, -1));
    expect(cli("audit", "verify").status).toBe(1);
    expect(cli("maintain")).toMatchObject({ status: 1, stderr: expect.stringContaining("tampered") });
  });
});

describe("maintain", () => {
  it("creates nothing where there is no state", () => {
    const { run, home } = createLog();
    expect(run("agent-shield", ["maintain"])).toMatchObject({ status: 0, stdout: "Nothing is due.\n" });
    expect(fs.readdirSync(home)).toEqual(["project"]);
  });

  it("prunes old rows and state, and the log still verifies", () => {
    const { cli, state, fillLongAgo, actions } = setUp();
    fillLongAgo(100);
    const session = path.join(state, "sessions/old");
    fs.mkdirSync(session, { recursive: true });
    fs.utimesSync(session, 0, 0);
    expect(cli("maintain", "--dry-run").stdout).toContain("Would remove");
    expect([actions(), fs.existsSync(session)]).toEqual([["bash", "bash"], true]);
    expect(cli("maintain", "--quiet")).toMatchObject({ status: 0, stdout: "" });
    expect([actions(), fs.existsSync(session)]).toEqual([["audit.rotate", "audit.prune"], false]);
    expect(cli("audit", "verify").status).toBe(0);
  });

  it.each([
    ['compliance = "healthcare"', 0],
    ['compliance = "healthcare', 1],
  ])("keeps rows of 100 days with %s, as does a hook", (config, status) => {
    const { cli, hook, fillLongAgo, rows } = setUp(config);
    fillLongAgo(100);
    hook();
    expect(cli("maintain").status).toBe(status);
    expect(rows()[0]?.seq).toBe(1);
  });

  it("replaces a key that is a year old", () => {
    const { cli } = setUp('[audit]\nsigning_key = "key.pem"\n');
    const key = JSON.parse(cli("audit", "keygen", "--json").stdout);
    expect(JSON.parse(cli("maintain", "--json").stdout).rotatedKey).toBe(false);
    fs.utimesSync(key.path, 0, 0);
    expect(JSON.parse(cli("maintain", "--json").stdout).rotatedKey).toBe(true);
  });
});

it("a hook under a fail-closed preset denies a call that it cannot log", () => {
  const { hook, file } = setUp('compliance = "healthcare"');
  expect(hook().stdout).toBe("");
  fs.rmSync(file);
  fs.mkdirSync(file);
  expect(JSON.parse(hook().stdout).hookSpecificOutput.permissionDecision).toBe("deny");
});
