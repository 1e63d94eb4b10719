import fs from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, it } from "vitest";
import { createLog, ENTRY } from "../support/audit.ts";

it("writes a turn's rows at its end, in order and chained", async () => {
  const { log, file, fill, rows } = createLog(() => ({ batched: true }));
  fill(3);
  expect(fs.existsSync(file)).toBe(false);
  await nextTurn();
  expect(rows().map(({ target }) => target)).toEqual(["echo 0 é", "echo 1 é", "echo 2 é"]);
  expect(log.verify().ok).toBe(true);
});

it("loses no other row to one that cannot be written, nor to the program's end", () => {
  const { log, fill, rows, warnings } = createLog(() => ({ batched: true }));
  fill(1);
  log.append({ ...ENTRY, action: "audit.checkpoint" });
  fill(1);
  log.checkpoint();
  expect([rows().length, warnings.length]).toEqual([2, 1]);
});

it("never keeps a fail-closed log waiting", () => {
  const { log } = createLog(() => ({ batched: true, failClosed: true }));
  expect(log.append(ENTRY)?.seq).toBe(1);
});
