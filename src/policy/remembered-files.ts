// Parsing and checking a config file costs a fresh process several milliseconds, so a hook keeps the result.

import { stateFolder } from "../common/state-folder.ts";
import { VERSION } from "../common/version.ts";
import { redact } from "../secrets/values.ts";
import { writeAtomically } from "../storage/files.ts";
import type { CheckedFile } from "./check-file.ts";
import type { LayerKind } from "./config.ts";
import type { PolicyFile } from "./file.ts";
import { readConfigText } from "./read-config.ts";

/** A hash of the source, which the build puts in. Two builds of one version may read a file differently. */
declare const SOURCE_ID: string | undefined;

/** For each kind of layer, so that the folder stays small with no upkeep. */
const SLOTS = 256;

function placeOf(home: string, kind: LayerKind, path: string, text: string): { key: string; slot: string } {
  // The text itself, because hashing it would cost a fresh process much of what this saves.
  const key = `${typeof SOURCE_ID === "string" ? SOURCE_ID : VERSION}\n${path}\n${text}`;
  return { key, slot: `${stateFolder(home)}/checked-config/${kind}-${key.length % SLOTS}.json` };
}

/** Keeps `file` as what `text` says. */
export function remember(home: string, kind: LayerKind, path: string, text: string, file: PolicyFile): void {
  const { key, slot } = placeOf(home, kind, path, text);
  const entry = JSON.stringify({ key, file });
  // JSON has no infinity, and no secret goes into a state file.
  if (entry.includes(":null") || redact(text) !== text) return;
  try {
    // The entry stands twice, because damage that leaves it valid JSON could drop a rule.
    writeAtomically(slot, `${entry}\n${entry}`, { durable: false });
  } catch {
    // The next call is slower, and no different.
  }
}

/** As `readConfigText`. An entry is used only for the same text, path and build. */
export function readRemembered(home: string, kind: LayerKind, path: string, text: string): CheckedFile {
  const { key, slot } = placeOf(home, kind, path, text);
  try {
    const [entry = "", copy] = process.getBuiltinModule("node:fs").readFileSync(slot, "utf8").split("\n");
    const kept = JSON.parse(entry);
    if (entry === copy && kept.key === key && kept.file) return { file: kept.file, problems: [] };
  } catch {
    // A missing or damaged entry is made again.
  }
  const checked = readConfigText(path, text);
  if (checked.problems.length === 0) remember(home, kind, path, text, checked.file);
  return checked;
}
