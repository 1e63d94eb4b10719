import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { bench } from "vitest";
import { vetPath } from "../../src/vet/index.ts";

const MODULES = path.join(import.meta.dirname, "../../node_modules");
const FILES = 10_000;
let folder = "";

/** Whole packages from this project's node_modules, repeated if there are too few files. */
function fill() {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "agent-shield-"));
  const names = fs.readdirSync(MODULES, { recursive: true, encoding: "utf8" }).filter((name) => {
    const stats = fs.lstatSync(path.join(MODULES, name));
    return stats.isFile() && stats.size < 5_000_000;
  });
  names.sort();
  for (let at = 0; at < FILES; at++) {
    const name = names[at % names.length] ?? "";
    fs.cpSync(path.join(MODULES, name), path.join(folder, String(Math.floor(at / names.length)), name));
  }
}

bench("vetPath on 10,000 files of real packages", () => void vetPath(folder), {
  iterations: 3,
  warmupIterations: 0,
  warmupTime: 0,
  setup: fill,
  teardown: () => fs.rmSync(folder, { recursive: true }),
});
