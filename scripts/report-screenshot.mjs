// Writes docs/images/report.png from an invented log, after a build. CHROMIUM names the browser if it is not on PATH.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { writeDemoLog } from "../test/support/demo-log.ts";

const checkout = path.join(import.meta.dirname, "..");
using temporary = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "agent-shield-demo-"));
const home = temporary.path;
const options = { cwd: home, env: { HOME: home, PATH: process.env.PATH }, stdio: "pipe" };
fs.mkdirSync(path.join(home, ".agent-shield"));
writeDemoLog(path.join(home, ".agent-shield/audit.jsonl"), 8_400, 14);
execFileSync(process.execPath, [path.join(checkout, "dist/bin/agent-shield.js"), "ui"], options);
const flags = `--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --hide-scrollbars --window-size=1100,1154`.split(/\s+/);
execFileSync(
  process.env.CHROMIUM ?? "chromium",
  [
    ...flags,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    `--user-data-dir=${path.join(home, "browser")}`,
    `--screenshot=${path.join(checkout, "docs/images/report.png")}`,
    pathToFileURL(path.join(home, ".agent-shield/audit.html")).href,
  ],
  options,
);
