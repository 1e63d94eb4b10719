// The project files that the user has let loosen the guard, each pinned to its content.
import { childOf } from "../common/paths.ts";
import { stateFolder } from "../common/state-folder.ts";
import { writeAtomically } from "../storage/files.ts";
import { sha256 } from "../storage/sha256.ts";
import { entryOf } from "./patterns.ts";
import { readSource } from "./source.ts";

type Pins = Readonly<Record<string, string>>;

const VERSION = 1;
const storePath = (home: string): string => childOf(stateFolder(home), "trust.json");

/** Digests by path. It throws if the store is damaged, or from a later release. */
function readPins(home: string): Pins {
  const source = readSource(storePath(home));
  if (source === undefined) return {};
  try {
    const { version, files } = JSON.parse("text" in source ? source.text : "");
    if (version === VERSION && typeof files === "object" && files !== null) return files;
  } catch {
    // Reported below, like any other content that is not a store.
  }
  throw new Error(
    `${storePath(home)} is not a version ${VERSION} trust store. Delete it, and trust your projects again.`,
  );
}

export function trustOf(home: string, path: string, text: string): "trusted" | "changed" | "unknown" {
  const pin = entryOf(readPins(home), path);
  return pin === undefined ? "unknown" : pin === sha256(text) ? "trusted" : "changed";
}

/** Pins `text` as the content of `path`. With no text, takes the pin away. */
export function setTrust(home: string, path: string, text: string | undefined): void {
  const files = { ...readPins(home), [path]: text === undefined ? undefined : sha256(text) };
  writeAtomically(storePath(home), `${JSON.stringify({ version: VERSION, files }, null, 2)}\n`);
}
