import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { AuditError, AuditLog, decisionEntry } from "../../src/audit/index.ts";
import { combine } from "../../src/engine/combine.ts";
import type { Operation } from "../../src/model/tool-call.ts";
import { createLog, ENTRY, hashOf, rechain } from "../support/audit.ts";

const ALLOW = combine([]);
const call = (cwd: string, ...operations: Operation[]) => ({
  tool: "Tool",
  args: { content: "file text" },
  operations,
  cwd,
});
const unknownCall = (args: Record<string, unknown>) => ({ tool: "mcp__db__query", args, operations: [], cwd: "/" });

describe("a row", () => {
  it("has the documented fields and hash, in a private file", () => {
    const { log, file, lines } = createLog(() => ({ machine: "box" }));
    const finding = { rule: "loss.x", verdict: "ask", risk: "high", reason: "Loses work.", paths: ["/a"] } as const;
    const shell = call("/p", { kind: "shell", language: "bash", command: "echo a\necho b" });
    const circumstances = { harness: "claude-code", sessionId: "s", callId: "c", labels: ["external"] };
    log.append(decisionEntry(shell, combine([finding]), circumstances));
    log.append(ENTRY);
    expect(JSON.parse(lines()[0] ?? "")).toEqual({
      ...{
        v: 1,
        seq: 1,
        ts: expect.stringMatching(/^\d{4}-.*Z$/),
        actor: "agent",
        role: "unknown",
        session: "s",
        machine: "box",
      },
      ...{
        action: "bash",
        target: "echo a\necho b",
        outcome: "ask",
        prev_hash: "0".repeat(64),
        entry_hash: expect.any(String),
      },
      details: {
        ...{ tool: "Tool", harness: "claude-code", call_id: "c", cwd: "/p", rule: "loss.x", risk: "high" },
        ...{ reason: "agent-shield [loss.x]: Loses work.", labels: ["external"], findings: [finding] },
      },
    });
    expect(rechain(lines())).toEqual(lines());
    expect([file, path.dirname(file)].map((each) => fs.statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
  });

  it("holds the hashes of a write, and never its content", () => {
    const { log, project, lines } = createLog();
    fs.writeFileSync(path.join(project, "a"), "old file text");
    execFileSync("mkfifo", [path.join(project, "pipe")]);
    const hashes = (operation: Operation) => {
      const row = log.append(decisionEntry(call(project, operation), ALLOW));
      return [row?.content_sha256_before, row?.content_sha256_after];
    };
    expect(hashes({ kind: "write", path: "a", content: "file text" })).toEqual([
      hashOf("old file text"),
      hashOf("file text"),
    ]);
    expect(hashes({ kind: "write", path: "new", content: "" })).toEqual([null, hashOf("")]);
    expect(hashes({ kind: "edit", path: "a", content: "file text" })).toEqual([hashOf("old file text"), null]);
    expect(hashes({ kind: "write", path: "pipe" })).toEqual([null, null]);
    expect(hashes({ kind: "read", path: "a" })).toEqual([undefined, undefined]);
    log.append(
      decisionEntry(
        unknownCall({
          files: [{ content: "file text" }],
          edits: [{ oldText: "file text" }],
          raw: Buffer.from("file text"),
        }),
        ALLOW,
      ),
    );
    expect(lines().join()).not.toContain("file text");
    expect(lines().at(-1)).toContain(hashOf("file text"));
  });

  it("has both hash fields whatever it is about, when asked", () => {
    const { log } = createLog(() => ({ contentHashes: "every-row" }));
    expect(log.append(ENTRY)).toMatchObject({ content_sha256_before: null, content_sha256_after: null });
  });

  it("holds no secret, wherever it is put", () => {
    const { log, lines } = createLog();
    const token = `ghp_${"Zq7".repeat(12)}`;
    const args = {
      deep: [{ a: { password: "Zq7", pin: 987_654_321, credentials: { user: "Zq7" } } }],
      argv: ["login", "--password", "Zq7", "-u", "me:Zq7"],
      headers: [["Authorization", "Zq7"]],
      env: [{ name: "API_KEY", value: "Zq7" }],
      map: new Map([["api key", "Zq7"]]),
      url: new URL("https://me:Zq7@example.com"),
      json: JSON.stringify({ client_secret: "Zq7" }),
      [token]: new Error(token),
      query: "select 1",
    };
    log.append(decisionEntry(unknownCall(args), ALLOW, { sessionId: token, callId: token, actor: token }));
    for (let padding = 4_050; padding < 4_100; padding++)
      log.append({ ...ENTRY, target: `${" ".repeat(padding)}${token}` });
    expect(lines().join()).not.toMatch(/Zq7|ghp_|987654321/);
    expect(lines()[0]).toContain('"query":"select 1"');
  });

  it("stays small and verifiable whatever it is given", () => {
    const { log, lines, rows } = createLog();
    const huge = "\u0001é\ud800".repeat(400_000);
    const cyclic: Record<string, unknown> = { big: 10n, list: Array(100_000).fill(huge), run() {} };
    for (let at = 0; at < 50; at++) cyclic[`${at}${huge}`] = cyclic;
    const throwing = Object.defineProperty({}, "a", { enumerable: true, get: () => JSON.parse("{") });
    log.append(decisionEntry(call("/", { kind: "shell", language: "bash", command: "x".repeat(1e6) }), ALLOW));
    log.append(decisionEntry(unknownCall({ throwing, cyclic }), ALLOW));
    log.append({ action: huge, target: huge, outcome: huge, details: cyclic });
    expect(rows()[0]?.target).toMatch(/^x{4096}…\[995904 more characters\]$/);
    expect(Math.max(...lines().map((line) => Buffer.byteLength(line)))).toBeLessThan(150_000);
    expect(log.verify()).toMatchObject({ ok: true, rows: 3 });
  });

  it("keeps control characters as escapes, which a terminal does not obey", () => {
    const { log, lines, rows } = createLog();
    const target = "a\u001b[2J\u009b\u202e\u2028\nb";
    log.append({ ...ENTRY, target });
    expect(lines()[0]).toMatch(/^[ -~]+$/);
    expect(rows()[0]?.target).toBe(target);
  });

  it("cannot pose as one of the log's own", () => {
    const { log } = createLog(() => ({ failClosed: true }));
    expect(() => log.append({ ...ENTRY, action: "audit.prune" })).toThrow(AuditError);
  });
});

it.each([
  { path: "" },
  { retentionDays: -1 },
  { rotateBytes: Number.NaN },
  { anchor: {} },
  { anchor: { path: "a", everyRows: 0, everyMinutes: 0 } },
])("the options %j are refused", (options) =>
  expect(() => new AuditLog({ path: "log", ...options })).toThrow(AuditError),
);
