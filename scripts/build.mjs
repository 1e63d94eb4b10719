// Builds dist/ from package.json's `exports` and `bin`. With --quick it skips type declarations and tidying up.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { claudeCodePlugin } from "./build/claude-code-plugin.mjs";
import { buildHooks } from "./build/hooks.mjs";
import { buildLibrary } from "./build/library.mjs";
import { thirdPartyNotices } from "./build/notices.mjs";
import { buildOpenClawPlugin } from "./build/openclaw.mjs";

const { values: options } = parseArgs({ options: { quick: { type: "boolean" } } });
process.chdir(path.join(import.meta.dirname, ".."));

function filesUnder(folder) {
  return fs.readdirSync(folder, { recursive: true }).filter((name) => fs.statSync(path.join(folder, name)).isFile());
}

function declarations() {
  using temporary = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "agent-shield-types-"));
  const folder = temporary.path;
  const tsc = ["node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json", "--outDir", folder];
  execFileSync(process.execPath, tsc, { stdio: "inherit" });
  return filesUnder(folder).map((name) => ({
    path: path.join("dist/types", name),
    text: fs.readFileSync(path.join(folder, name), "utf8"),
  }));
}

/** Something may be running from dist/, so it must never see half a file. */
function writeAtomically({ path: file, text }) {
  const draft = `${file}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  fs.renameSync(draft, file);
}

function removeAllBut(files) {
  const current = new Set(files.map((file) => path.resolve(file.path)));
  for (const name of filesUnder("dist")) {
    if (!current.has(path.resolve("dist", name)) && !name.endsWith(".tmp")) fs.rmSync(path.join("dist", name));
  }
}

const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));
const builds = await Promise.all([buildLibrary(manifest), buildHooks(), buildOpenClawPlugin()]).catch((error) => {
  // esbuild has already printed its own errors.
  if (!error.errors) console.error(error);
  process.exit(1);
});
const files = [
  ...builds.flatMap((build) => build.files),
  { path: "dist/THIRD_PARTY_NOTICES.txt", text: thirdPartyNotices(builds.flatMap((build) => build.inputs)) },
  ...(options.quick ? [] : declarations()),
];
files.push(...claudeCodePlugin(files));
files.forEach(writeAtomically);
if (!options.quick) removeAllBut(files);
