import { expect, it } from "vitest";
import { createSandbox, executable } from "../support/sandbox.ts";

it.each(["agent-shield", "agent-shield-plugin"])("%s refuses an older Node by name", (name) => {
  const posing = 'data:text/javascript,Object.defineProperty(process, "version", { value: "v24.1.0" })';
  const run = createSandbox().spawn(process.execPath, ["--import", posing, executable(name), "--help"]);
  expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/needs Node 26.*v24\.1\.0/) });
});
