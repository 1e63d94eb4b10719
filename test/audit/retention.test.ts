import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { AuditLog, readRows, readRowsNewestFirst, verifyLog } from "../../src/audit/index.ts";
import { createLog, ENTRY, stopClock } from "../support/audit.ts";

const small = () => ({ rotateBytes: 1_500 });
const countUp = (length: number) => Array.from({ length }, (_, at) => at + 1);

it("rotates by size, with one chain that reads in either direction", () => {
  const { log, file, fill, archives, rows } = createLog(small);
  fill(20);
  expect(archives().length).toBeGreaterThan(3);
  expect(rows().map(({ seq }) => seq)).toEqual(countUp(20 + archives().length));
  expect([...readRowsNewestFirst(file)].reverse()).toEqual(rows());
  expect(log.verify()).toMatchObject({ ok: true, files: archives().length + 1 });
  for (const archive of archives())
    expect([verifyLog(archive).ok, fs.statSync(archive).mode & 0o777]).toEqual([true, 0o600]);
});

it("reads each row once while the log rotates under the reader", () => {
  const { file, fill, rows } = createLog(small);
  fill(10);
  const seen: number[] = [];
  for (const { seq } of readRows(file)) if (seen.push(seq) < 5) fill(5);
  expect(seen).toEqual(countUp(rows().length));
});

it("reads no rows from a log that does not exist", () => {
  const { file } = createLog();
  expect([...readRows(file), ...readRowsNewestFirst(file)]).toEqual([]);
});

it("keeps a year of daily use to its retention with no scheduler, and still verifies", () => {
  const pass = stopClock();
  const { log, fill, rows } = createLog((home) => ({ anchor: { path: path.join(home, "anchors") } }));
  for (let day = 0; day < 365; day++) {
    pass(1);
    fill(1);
  }
  const days = rows().filter(({ action }) => action === "bash").length;
  expect(days).toBeGreaterThanOrEqual(90);
  expect(days).toBeLessThanOrEqual(98);
  expect(log.verify()).toMatchObject({
    ok: true,
    notes: [expect.stringContaining("Retention (90 days) took rows 1 to")],
  });
});

it("stays within its total size", () => {
  const { log, fill, archives } = createLog(() => ({ rotateBytes: 3_000, maxTotalBytes: 10_000 }));
  fill(100);
  expect(archives().reduce((sum, file) => sum + fs.statSync(file).size, 0)).toBeLessThanOrEqual(10_000);
  expect(log.verify().ok).toBe(true);
});

it("tells the removal or emptying of any file from retention", () => {
  const pass = stopClock();
  const { log, file, fill, archives } = createLog(small);
  fill(10);
  pass(91);
  fill(15);
  expect(log.verify()).toMatchObject({ ok: true, notes: [expect.stringContaining("Retention")] });
  for (const each of [...archives(), file]) {
    const bytes = fs.readFileSync(each);
    for (const damage of [fs.rmSync, (name: string) => fs.writeFileSync(name, "")]) {
      damage(each);
      expect(log.verify().status, each).toBe("tampered");
    }
    fs.writeFileSync(each, bytes);
  }
  fs.rmSync(file);
  fill(1);
  expect(log.verify().fault?.reason).toContain("was removed or emptied");
});

it("does not prune what a fail-closed writer with a longer retention wrote", () => {
  const pass = stopClock();
  const { log, options } = createLog(() => ({ maxTotalBytes: 1 }));
  new AuditLog({ ...options, failClosed: true, retentionDays: 365 }).append(ENTRY);
  pass(364);
  expect(log.maintain()).toEqual({ rotated: true, pruned: [] });
  pass(2);
  expect(log.maintain().pruned).toHaveLength(1);
});

it.each([{ retentionDays: 0 }, { prune: false }])("prunes nothing with %j", (options) => {
  const pass = stopClock();
  const { log, fill } = createLog(() => options);
  fill(1);
  pass(5_000);
  expect(log.maintain({ rotate: true }).pruned).toEqual([]);
});

it("changes nothing in a dry run", () => {
  const pass = stopClock();
  const { log, file, fill, lines } = createLog();
  fill(1);
  pass(91);
  expect(log.maintain({ dryRun: true })).toEqual({ rotated: true, pruned: [file] });
  expect(lines()).toHaveLength(1);
});

it("still writes the row when rotation fails", () => {
  const { log, file, fill, warnings } = createLog(small);
  fill(1);
  fs.mkdirSync(`${file}.next`);
  fill(9);
  expect(warnings[0]).toContain("Cannot rotate");
  expect(log.verify()).toMatchObject({ ok: true, rows: 10 });
});
