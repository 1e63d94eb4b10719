import fs from "node:fs";
import path from "node:path";
import { createSandbox } from "../support/sandbox.ts";
import type { Files } from "./samples.ts";

/** Writes files into a new folder, which goes when the test ends. None is executable. */
export function plant(files: Files) {
  const { project } = createSandbox();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(project, name)), { recursive: true });
    fs.writeFileSync(path.join(project, name), text);
  }
  return project;
}
