// Keyed hashes, by which a session recognises a value again without holding it.
import { sha256 } from "../storage/sha256.ts";

export type Fingerprint = (text: string) => string;

/** Fingerprints apart by spaces, oldest first. One string is far quicker to load than a list of thousands. */
export type PrintSet = string;

const PRINT_LENGTH = 16;

/** The key is fetched only once something needs hashing, which most calls never do. */
export function fingerprinter(findKey: () => string): Fingerprint {
  let key: string | undefined;
  return (text) => {
    key ??= findKey();
    return sha256(`${key}\0${text}`).slice(0, PRINT_LENGTH);
  };
}

export function holdsAny(set: PrintSet, texts: readonly string[], fingerprint: Fingerprint): boolean {
  return set !== "" && texts.some((text) => set.includes(fingerprint(text)));
}

export function printsIn(set: PrintSet): string[] {
  return set === "" ? [] : set.split(" ");
}

/** Past `most`, the oldest are forgotten. */
export function withPrints(set: PrintSet, prints: readonly string[], most: number): PrintSet {
  return prints.length === 0 ? set : [...new Set([...printsIn(set), ...prints])].slice(-most).join(" ");
}
