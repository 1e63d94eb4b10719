import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { writeAtomically } from "../../src/storage/files.ts";
import { linesOfFile } from "../../src/storage/lines.ts";
import { sha256 } from "../../src/storage/sha256.ts";
import { DAY_MS, sweepState, sweepStateWhenDue } from "../../src/storage/sweep.ts";
import { keepFilling } from "../support/processes.ts";
import { createSandbox } from "../support/sandbox.ts";

const modeOf = (file: string) => fs.statSync(file).mode & 0o777;

describe("writeAtomically", () => {
  it("makes a private file in private folders, and keeps the mode of one that it replaces", () => {
    const file = path.join(createSandbox().home, "a/b/file");
    writeAtomically(file, "one");
    expect([modeOf(file), modeOf(path.dirname(file))]).toEqual([0o600, 0o700]);
    fs.chmodSync(file, 0o664);
    writeAtomically(file, "two");
    expect([modeOf(file), fs.readFileSync(file, "utf8")]).toEqual([0o664, "two"]);
  });

  it("writes through a link, whether or not its target exists", () => {
    const { project } = createSandbox();
    fs.symlinkSync("real", path.join(project, "link"));
    for (const text of ["one", "two"]) {
      writeAtomically(path.join(project, "link"), text);
      expect(fs.readFileSync(path.join(project, "real"), "utf8")).toBe(text);
    }
  });

  it("leaves nothing behind when it fails", () => {
    const { home, project } = createSandbox();
    expect(() => writeAtomically(project, "text")).toThrow();
    expect(fs.readdirSync(home)).toEqual(["project"]);
  });
});

it("sha256 gives the same hash before and after it changes implementation", () => {
  const known = "4a99557e4033c3539de2eb65472017cad5f9557f7a0625a09f1c3f6e2ba69c4c";
  expect(sha256("é")).toBe(known);
  for (const length of [0, 55, 56, 63, 64, 65, 500]) {
    const text = "x".repeat(length);
    expect(sha256(text)).toBe(hash("sha256", text));
  }
  sha256("x".repeat(100_000));
  expect(sha256("é")).toBe(known);
});

it("lines read in either direction make up the file, however long they are", async () => {
  const file = path.join(createSandbox().home, "lines");
  const length = fc.oneof(
    fc.nat(3),
    fc.integer({ min: 4_090, max: 4_100 }),
    fc.constantFrom(70_000, 2 ** 20, 2 ** 21 + 1),
  );
  await fc.assert(
    fc.property(fc.array(length, { maxLength: 6 }), (lengths) => {
      const text = lengths.map((each, at) => String(at).repeat(each)).join("\n");
      fs.writeFileSync(file, text);
      for (const lines of [[...linesOfFile(file)], [...linesOfFile(file, "backwards")].reverse()]) {
        expect(lines.map(({ bytes, ended }) => `${bytes}${ended ? "\n" : ""}`).join("") === text).toBe(true);
        if (text.length < 2 ** 20) expect(lines.slice(0, -1).every(({ ended }) => ended)).toBe(true);
      }
    }),
    { seed: 4, numRuns: 60 },
  );
});

describe("sweeping state", () => {
  function stateWith(ages: Record<string, number>) {
    const { project: state } = createSandbox();
    const age = (name: string, days: number) => {
      const time = new Date(Date.now() - days * DAY_MS);
      fs.lutimesSync(path.join(state, name), time, time);
    };
    for (const name of Object.keys(ages))
      if (!name.endsWith("/")) writeAtomically(path.join(state, name), "", { durable: false });
    for (const [name, days] of Object.entries(ages)) age(name, days);
    return { state, age, left: () => Object.keys(ages).filter((name) => fs.existsSync(path.join(state, name))) };
  }

  it("removes what has expired and nothing else", () => {
    const kept = {
      "config.toml": 900,
      "notes.tmp": 900,
      "sessions/new": 29,
      "sessions/busy/": 40,
      "sessions/busy/a": 1,
    };
    const { state, left } = stateWith({
      ...kept,
      "sessions/old/a": 31,
      "sessions/old/": 31,
      "trust.json.12-ab.tmp": 2,
    });
    expect(sweepState(state, { dryRun: true })).toHaveLength(2);
    expect(left()).toHaveLength(8);
    sweepState(state);
    expect(left()).toEqual(Object.keys(kept));
  });

  it("keeps only the newest when there are too many", () => {
    const { state, left } = stateWith({ "a/1": 3, "a/2": 1, "a/3": 2 });
    sweepState(state, { table: [{ folder: "a", days: 30, most: 2 }] });
    expect(left()).toEqual(["a/2", "a/3"]);
  });

  it("goes on past a folder that has come into use again", async () => {
    const { state } = stateWith({ "a/busy/file": 0, "b/idle/file": 0 });
    await keepFilling(path.join(state, "a/busy"), createSandbox().home);
    const table = ["a", "b"].map((folder) => ({ folder, days: 30, most: 0 }));
    expect(sweepState(state, { table })).toContain(path.join(state, "b/idle"));
  });

  it("follows no link", () => {
    const { state, age, left } = stateWith({ "documents/thesis": 900, "cache/new": 0 });
    fs.symlinkSync("documents", path.join(state, "sessions"));
    fs.symlinkSync("../documents", path.join(state, "cache/link"));
    age("cache/link", 900);
    expect(sweepState(state)).toEqual([path.join(state, "cache/link")]);
    expect(left()).toHaveLength(2);
  });

  it("happens by itself once a day", () => {
    const { state, age, left } = stateWith({ "sessions/a": 31, "sessions/b": 1 });
    sweepStateWhenDue(state);
    age("sessions/b", 31);
    age("swept", 0.5);
    sweepStateWhenDue(state);
    expect(left()).toEqual(["sessions/b"]);
    age("swept", 1.1);
    sweepStateWhenDue(state);
    expect(left()).toEqual([]);
  });
});
