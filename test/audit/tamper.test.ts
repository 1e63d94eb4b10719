import fs from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { AuditError, AuditLog, verifyLog } from "../../src/audit/index.ts";
import { generateSigningKey, rotateSigningKey } from "../../src/audit/signing.ts";
import { createLog, ENTRY, rechain, stopClock } from "../support/audit.ts";

const anchored = (everyRows: number) => (home: string) => ({
  anchor: { path: path.join(home, "anchors"), everyRows, everyMinutes: 0 },
});

describe("with the chain alone", () => {
  it("a change to any one byte is found, on its line", () => {
    const { file, fill } = createLog();
    fill(3);
    const original = fs.readFileSync(file);
    for (let at = 0; at < original.length; at++) {
      const changed = Buffer.from(original);
      changed[at] = (changed[at] ?? 0) ^ (1 << (at % 8));
      fs.writeFileSync(file, changed);
      const line = original.subarray(0, at).toString().split("\n").length;
      expect(verifyLog(file), `byte ${at}`).toMatchObject({ status: "tampered", fault: { line } });
    }
  });

  it("a cut at the end is not", () => {
    const { log, fill, lines, setLines } = createLog();
    fill(5);
    setLines(lines().slice(0, 3));
    expect(log.verify()).toMatchObject({ ok: true, rows: 3, unanchoredTail: 3 });
  });

  it.each([
    ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
    ["byte order mark", (text: string) => `\ufeff${text}`],
    ["UTF-16", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["blank line", (text: string) => `${text}\n`],
  ])("an editor's %s is named", (cause, save) => {
    const { log, file, fill } = createLog();
    fill(2);
    fs.writeFileSync(file, save(fs.readFileSync(file, "utf8")));
    expect(log.verify().fault?.reason).toContain(cause);
  });

  it("a later writer neither stops at damage nor covers it up", () => {
    const { log, file, fill, rows } = createLog();
    fill(2);
    fs.appendFileSync(file, "not a row");
    fill(1);
    expect(rows().map(({ seq }) => seq)).toEqual([1, 2, 3]);
    expect(log.verify()).toMatchObject({ status: "tampered", fault: { line: 3 } });
  });

  it("a newer format is unreadable, not tampered", () => {
    const { log, fill, lines, setLines } = createLog();
    fill(1);
    setLines(rechain(lines().map((line) => line.replace('"v":1', '"v":2'))));
    expect(log.verify()).toMatchObject({ status: "unreadable", fault: { reason: expect.stringContaining("newer") } });
  });
});

it("every edit, insertion, deletion and reordering up to the last anchor is found, in any file, even if rehashed", async () => {
  const { log, file, fill, archives } = createLog((home) => ({ ...anchored(5)(home), rotateBytes: 2_000 }));
  fill(20);
  log.checkpoint();
  const files = [...archives(), file];
  const originals = files.map((each) => fs.readFileSync(each, "utf8").split("\n").slice(0, -1));
  const all = originals.flat();
  const index = fc.nat(all.length - 1);
  const change = fc.oneof(
    fc.tuple(index, fc.nat(300), fc.nat(5), fc.string({ unit: "grapheme", maxLength: 4 })).map(
      ([at, from, length, text]) =>
        (lines: string[]) =>
          lines.map((line, each) => (each === at ? line.slice(0, from) + text + line.slice(from + length) : line)),
    ),
    fc.tuple(index, fc.oneof(fc.constantFrom(...all), fc.json())).map(
      ([at, line]) =>
        (lines: string[]) =>
          lines.toSpliced(at, 0, line),
    ),
    fc.tuple(index, fc.integer({ min: 1, max: all.length })).map(
      ([at, count]) =>
        (lines: string[]) =>
          lines.toSpliced(at, count),
    ),
    fc.tuple(index, index).map(
      ([from, to]) =>
        (lines: string[]) =>
          lines.toSpliced(from, 1).toSpliced(to, 0, ...lines.slice(from, from + 1)),
    ),
  );
  const forge = (lines: string[]) => {
    try {
      return rechain(lines);
    } catch {
      return lines;
    }
  };
  expect(files.length).toBeGreaterThan(2);
  await fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), fc.boolean(), (changes, rehash) => {
      const edited = changes.reduce((lines, apply) => apply(lines), all);
      const changed = rehash ? forge(edited) : edited;
      // Rows that are well hashed and follow the last anchor are what any writer may add.
      fc.pre(!rehash || all.some((line, at) => changed[at] !== line));
      const rest = [...changed];
      files.forEach((each, at) => {
        const lines = rest.splice(0, each === file ? rest.length : originals[at]?.length);
        fs.writeFileSync(each, lines.map((line) => `${line}\n`).join(""));
      });
      expect(log.verify().ok).toBe(changed.join("\n") === all.join("\n"));
    }),
    { seed: 4, numRuns: 600 },
  );
});

describe("anchors", () => {
  it("go out by rows or minutes, and hold only a place in the chain", () => {
    const pass = stopClock();
    const shipper = vi.fn();
    const { fill, rows } = createLog(() => ({ anchor: { shipper, everyRows: 4 } }));
    fill(5);
    pass(15 / 1440);
    fill(2);
    const expected = rows().filter(({ seq }) => [1, 4, 6].includes(seq));
    expect(shipper.mock.calls).toEqual(expected.map(({ seq, entry_hash, ts }) => [{ seq, entry_hash, ts }]));
  });

  it("show a cut, also once more rows have been written, and a log that was started afresh", () => {
    const { log, file, fill, lines, setLines } = createLog(anchored(4));
    fill(6);
    setLines(lines().slice(0, 4));
    expect(log.verify()).toMatchObject({ ok: true, anchors: 1 });
    setLines(lines().slice(0, 2));
    expect(log.verify().fault?.reason).toContain("cut after row 2");
    fill(3);
    expect(log.verify().fault?.reason).toContain("row 4 differs from its anchor");
    fs.rmSync(file);
    fill(1);
    expect(log.verify().status).toBe("tampered");
  });

  it("read the same with a BOM, CRLF, blank lines and a torn receipt", () => {
    const { log, home, fill } = createLog(anchored(1));
    fill(3);
    const file = path.join(home, "anchors");
    fs.writeFileSync(
      file,
      `\ufeff${fs.readFileSync(file, "utf8").replace("\n", '\n{"v":1,"se').replaceAll("\n", "\r\n\r\n")}`,
    );
    expect(log.verify()).toMatchObject({ ok: true, anchors: 3, notes: [] });
  });

  it("never block a row when they fail: one row records the gap, and each later row tries again", () => {
    const shipper = vi.fn<() => unknown>(() => JSON.parse("{"));
    const { log, fill, actions, warnings } = createLog(() => ({
      failClosed: true,
      anchor: { shipper, everyRows: 2, everyMinutes: 0 },
    }));
    fill(3);
    expect([log.anchorGap, warnings.length]).toEqual([true, 2]);
    shipper.mockImplementation(() => undefined);
    fill(1);
    expect(log.anchorGap).toBe(false);
    expect(actions()).toEqual(["bash", "bash", "audit.anchor", "bash", "bash"]);
  });

  it("notice a shipper that rejects later", async () => {
    const { log, fill } = createLog(() => ({ anchor: { shipper: () => Promise.reject(new Error("down")) } }));
    fill(1);
    await expect.poll(() => log.anchorGap).toBe(true);
  });

  it("go to a command's stdin", () => {
    const { file, home, fill } = createLog((home) => ({
      anchor: { command: ["tee", "-a", path.join(home, "sent")], everyRows: 1 },
    }));
    fill(2);
    expect(verifyLog(file, { anchors: path.join(home, "sent") })).toMatchObject({ ok: true, anchors: 2 });
  });
});

describe("checkpoints", () => {
  function signedLog() {
    const pass = stopClock();
    const made = createLog((home) => ({ signingKey: path.join(home, "key"), checkpoints: { everyRows: 5 } }));
    return { ...made, pass, key: generateSigningKey(path.join(made.home, "key")) };
  }

  it("sign the first row, every so many, and the tail on request", () => {
    const { log, fill, key } = signedLog();
    fill(6);
    expect(log.verify({ publicKey: key.publicKeyPath })).toMatchObject({ ok: true, checkpoints: 2, unsignedTail: 2 });
    log.checkpoint();
    log.checkpoint();
    expect(log.verify({ publicKey: key.publicKey })).toMatchObject({ ok: true, checkpoints: 3, unsignedTail: 0 });
  });

  it("show a rehashed edit, and with the public key, signatures that were stripped", () => {
    const { log, fill, lines, setLines, key } = signedLog();
    fill(20);
    const original = lines();
    setLines(rechain(original.map((line) => line.replace("echo 2 ", "echo X "))));
    expect(log.verify().fault?.reason).toContain("signature");
    for (const kept of [0, 2]) {
      setLines(rechain(original.filter((line, at) => at < kept || !line.includes("audit.checkpoint"))));
      expect([log.verify().status, log.verify(key).status]).toEqual(["intact", "tampered"]);
    }
  });

  it("by another key do not pass, even if it claims an endorsement", () => {
    const { log, home, fill, key, options } = signedLog();
    fill(1);
    const other = generateSigningKey(path.join(home, "other"));
    rotateSigningKey(other.path);
    fs.writeFileSync(other.path, fs.readFileSync(other.path, "utf8").replace(other.publicKey, key.publicKey));
    fill(1);
    new AuditLog({ ...options, signingKey: other.path }).checkpoint();
    expect(log.verify(key).fault?.reason).toContain("neither the given key nor a successor");
  });

  it("verify with the first key or the newest, after rotations and pruning", () => {
    const { log, fill, key, pass } = signedLog();
    const keys = [key];
    for (let year = 0; year < 3; year++) {
      fill(2);
      pass(365);
      keys.push(rotateSigningKey(key.path));
      log.maintain();
    }
    expect(new Set(keys.map(({ publicKey }) => publicKey)).size).toBe(4);
    for (const { publicKey } of keys) expect(log.verify({ publicKey })).toMatchObject({ ok: true, files: 1 });
  });

  it("that cannot be signed block a fail-closed log, and cost any other only a warning", () => {
    const { log, key, options, warnings, actions } = signedLog();
    fs.writeFileSync(key.path, "not a key");
    expect(() => new AuditLog({ ...options, failClosed: true }).append(ENTRY)).toThrow(AuditError);
    log.append(ENTRY);
    expect([actions(), warnings]).toEqual([["bash"], [expect.stringContaining("holds no key")]]);
  });

  it("use a key that was saved with a BOM and CRLF", () => {
    const { log, fill, key } = signedLog();
    rotateSigningKey(key.path);
    for (const file of [key.path, key.publicKeyPath])
      fs.writeFileSync(file, `\ufeff${fs.readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
    fill(1);
    for (const publicKey of [key.publicKey, key.publicKeyPath]) expect(log.verify({ publicKey }).ok).toBe(true);
  });
});
