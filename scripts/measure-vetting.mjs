// Vets every package in the given node_modules folders, and counts the tiers. Build first.
import fs from "node:fs";
import path from "node:path";
import { vetPath } from "../dist/index.js";

const foldersIn = (folder) =>
  fs
    .readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => (name.startsWith("@") ? foldersIn(path.join(folder, name)) : path.join(folder, name)));
const nameOf = (folder) => folder.split(`node_modules${path.sep}`).at(-1);

const packages = new Map(process.argv.slice(2).flatMap((root) => foldersIn(root).map((each) => [nameOf(each), each])));
const totals = { approved: 0, review: 0, rejected: 0, files: 0 };
const start = performance.now();
for (const [name, folder] of packages) {
  const { tier, files, findings } = vetPath(folder);
  totals[tier]++;
  totals.files += files.scanned + files.data + files.unscanned;
  if (tier !== "approved") console.log(`${tier} ${name}: ${findings[0].file}: ${findings[0].why}`);
}
console.log({ packages: packages.size, ...totals, seconds: Math.round(performance.now() - start) / 1000 });
