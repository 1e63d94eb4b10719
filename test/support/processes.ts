// Real processes that use the source under test.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { CHECKOUT } from "./sandbox.ts";

/** Bundles `source`, whose imports start from the checkout, into a script in `folder`. */
export function bundleScript(folder: string, source: string) {
  const outfile = path.join(fs.mkdtempSync(path.join(folder, "script-")), "script.cjs");
  buildSync({ stdin: { contents: source, resolveDir: CHECKOUT }, bundle: true, platform: "node", outfile });
  return outfile;
}

export function startScript(script: string, ...args: string[]) {
  const child = spawn(process.execPath, [script, ...args], { env: {} });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (data) => {
      output[stream] += data;
    });
  }
  const spoke = new Promise((resolve) => child.stdout.once("data", resolve));
  const ended = new Promise<typeof output & { status: number | null }>((resolve) =>
    child.on("close", (status) => resolve({ ...output, status })),
  );
  return { child, spoke, ended };
}
