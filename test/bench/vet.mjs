// Vets whole packages from this project's node_modules, repeated if there are too few files.
import fs from "node:fs";
import path from "node:path";
import { vetPath } from "../../src/vet/index.ts";
import { CHECKOUT, temporaryFolder, typicalTime } from "./support.mjs";

const MODULES = path.join(CHECKOUT, "node_modules");
const FILES = 10_000;

const folder = temporaryFolder();
const names = fs.readdirSync(MODULES, { recursive: true }).filter((name) => {
  const stats = fs.lstatSync(path.join(MODULES, name));
  return stats.isFile() && stats.size < 5_000_000;
});
names.sort();
for (let at = 0; at < FILES; at++) {
  const name = names[at % names.length];
  fs.cpSync(path.join(MODULES, name), path.join(folder, String(Math.floor(at / names.length)), name));
}
console.log(`vetPath on ${FILES} files of real packages: ${Math.round(typicalTime(() => vetPath(folder), 3))} ms`);
