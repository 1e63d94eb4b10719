import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/** The same for the same source, wherever it is built. */
function sourceId() {
  const root = path.join(import.meta.dirname, "../../src");
  const hash = createHash("sha256");
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".ts"));
  for (const name of names.sort()) hash.update(fs.readFileSync(path.join(root, name)));
  return hash.digest("hex").slice(0, 16);
}

/** The esbuild options that every bundle has. */
export const BUNDLE_OPTIONS = {
  bundle: true,
  platform: "node",
  target: "node26",
  // jsonc-parser's `main` is UMD, whose requires esbuild cannot follow.
  mainFields: ["module", "main"],
  define: { SOURCE_ID: JSON.stringify(sourceId()) },
  legalComments: "none",
  metafile: true,
  write: false,
  logLevel: "warning",
};

export const SHEBANG = "#!/usr/bin/env node\n";
