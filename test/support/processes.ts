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

/** Starts a process that keeps making files in `folder`, and in it again if it goes. Resolves once it is under way. */
export async function keepFilling(folder: string, scriptFolder: string) {
  const script = bundleScript(
    scriptFolder,
    `import fs from "node:fs";
    for (let count = 0; ; count++) {
      try {
        fs.mkdirSync(process.argv[2], { recursive: true });
        fs.writeFileSync(process.argv[2] + "/" + (count % 2000) + ".tmp", "");
      } catch {}
      if (count === 2000) fs.writeSync(1, "under way");
    }`,
  );
  await startScript(script, folder).spoke;
}

export function startScript(script: string, ...args: string[]) {
  const child = spawn(process.execPath, [script, ...args], { env: {} });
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
  // It must be gone before the test's folder is removed.
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  return { child, spoke, ended };
}
