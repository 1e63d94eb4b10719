// A throw-away audit log, and a forger who knows the format.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { AuditLog, type AuditOptions, readRows } from "../../src/audit/index.ts";
import { createSandbox } from "./sandbox.ts";

export const ENTRY = { action: "bash", target: "ls", outcome: "allow" };
export const hashOf = (text: string) => createHash("sha256").update(text).digest("hex");

/** Stops the clock at the start of a day, and returns a way to move it. */
export function stopClock() {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01T00:00:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  return (days: number) => vi.setSystemTime(Date.now() + days * 86_400_000);
}

export function createLog(optionsIn: (home: string) => Partial<AuditOptions> = () => ({})) {
  const sandbox = createSandbox();
  const file = path.join(sandbox.home, ".agent-shield/audit.jsonl");
  const warnings: string[] = [];
  const options = { path: file, onWarning: (message: string) => warnings.push(message), ...optionsIn(sandbox.home) };
  const log = new AuditLog(options);
  const fill = (count: number) => {
    for (let at = 0; at < count; at++) log.append({ ...ENTRY, target: `echo ${at} é` });
  };
  const archives = () =>
    fs
      .readdirSync(path.dirname(file))
      .filter((name) => /\d{12}$/.test(name))
      .map((name) => path.join(path.dirname(file), name));
  const lines = () => fs.readFileSync(file, "utf8").split("\n").slice(0, -1);
  const setLines = (changed: string[]) => fs.writeFileSync(file, changed.map((line) => `${line}\n`).join(""));
  const rows = () => [...readRows(file)];
  const actions = () => rows().map(({ action }) => action);
  return { ...sandbox, file, options, log, warnings, fill, archives, lines, setLines, rows, actions };
}

/** Numbers and hashes the lines afresh, as docs/audit.md describes, so that the chain alone cannot tell. */
export function rechain(lines: string[]) {
  let previous = "0".repeat(64);
  return lines.map((line, at) => {
    const { entry_hash: _, ...row } = { ...JSON.parse(line), seq: at + 1, prev_hash: previous };
    previous = hashOf(JSON.stringify(row));
    return JSON.stringify({ ...row, entry_hash: previous });
  });
}
