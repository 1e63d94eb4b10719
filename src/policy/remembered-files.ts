// Parsing and checking a config file costs a fresh process several milliseconds, so a hook keeps the result.
import manifest from "../../package.json" with { type: "json" };
import { stateFolder } from "../common/state-folder.ts";
import { writeAtomically } from "../storage/files.ts";
import { sha256 } from "../storage/sha256.ts";
import type { CheckedFile } from "./check-file.ts";
import type { LayerKind } from "./config.ts";
import { readConfigText } from "./read-config.ts";

/** As `readConfigText`. Entries are found by content and release, and there are at most 256 for each kind of layer. */
export function readRemembered(home: string, kind: LayerKind, path: string, text: string): CheckedFile {
  const key = sha256(`${manifest.version}\0${path}\0${text}`);
  const slot = `${stateFolder(home)}/checked-config/${kind}-${key.slice(0, 2)}.json`;
  try {
    const kept = JSON.parse(process.getBuiltinModule("node:fs").readFileSync(slot, "utf8"));
    if (kept.key === key && kept.file) return { file: kept.file, problems: [] };
  } catch {
    // A missing or damaged entry is made again.
  }
  const checked = readConfigText(path, text);
  const entry = JSON.stringify({ key, file: checked.file });
  // JSON has no infinity, and a shipper's command line may hold a credential.
  if (checked.problems.length > 0 || entry.includes(":null") || checked.file.audit?.anchor_command) return checked;
  try {
    writeAtomically(slot, entry, { durable: false });
  } catch {
    // The next call is slower, and no different.
  }
  return checked;
}
