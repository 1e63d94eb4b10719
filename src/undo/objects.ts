// Content, stored once under its hash. Large files are cut into chunks, and small ones share a pack, because making a
// file costs far more than filling one.
import { PRIVATE_FILE, randomName, unlessMissing } from "../storage/files.ts";
import { sha256 } from "../storage/sha256.ts";
import { DAY_MS, SNAPSHOT_DAYS } from "../storage/sweep.ts";
import type { Content, Part } from "./snapshot.ts";

const fs = process.getBuiltinModule("node:fs");

export const CHUNK_BYTES: number = 2 ** 20;
const LARGEST_PACKED = 16_384;
const USUAL_FILES_IN_PACK = 64;
const BLOCK_BYTES = 4_096;

export const objectsFolder = (store: string): string => `${store}/objects`;

/** The room that a file takes on a usual disk. */
export const onDisk = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

/** Names decide where packs end, so that adding or changing one file leaves the other packs as they were. */
function endsPack(name: string): boolean {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return (hash >>> 16) % USUAL_FILES_IN_PACK === 0;
}

export class ObjectWriter {
  /** The room taken by objects that the store did not yet have. */
  addedBytes = 0;
  private readonly folder: string;
  private readonly names: string[] = [];
  private pack: { readonly index: number; readonly pieces: Uint8Array[]; length: number } | undefined;

  constructor(store: string) {
    this.folder = objectsFolder(store);
  }

  /** `bytes` may be reused afterwards. `name` is the file that they belong to. */
  add(bytes: Uint8Array, name: string): Part {
    if (bytes.length > LARGEST_PACKED) return [this.names.push(this.put(bytes)) - 1, 0, bytes.length];
    this.pack ??= { index: this.names.push("") - 1, pieces: [], length: 0 };
    const part = [this.pack.index, this.pack.length, bytes.length] as const;
    this.pack.pieces.push(Buffer.from(bytes));
    this.pack.length += bytes.length;
    if (this.pack.length >= CHUNK_BYTES || endsPack(name)) this.closePack();
    return part;
  }

  /** The objects that parts count from. */
  finish(): readonly string[] {
    this.closePack();
    return this.names;
  }

  private closePack(): void {
    if (this.pack) this.names[this.pack.index] = this.put(Buffer.concat(this.pack.pieces));
    this.pack = undefined;
  }

  /** An object's time is that of its last use, so it outlives every snapshot that needs it. */
  private put(bytes: Uint8Array, name = sha256(bytes)): string {
    const path = `${this.folder}/${name}`;
    const now = new Date();
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    // A sweep may be about to remove one this old.
    if (existing && now.getTime() - existing.mtimeMs > SNAPSHOT_DAYS * DAY_MS) return this.put(bytes, `${name}+`);
    // Objects are not flushed, so a power cut can have spoilt one.
    if (existing && unlessMissing(() => fs.readFileSync(path))?.equals(bytes)) fs.utimesSync(path, now, now);
    else {
      const temporary = `${path}.${process.pid}-${randomName()}.tmp`;
      try {
        fs.writeFileSync(temporary, bytes, { mode: PRIVATE_FILE, flag: "wx" });
        fs.renameSync(temporary, path);
      } catch (error) {
        fs.rmSync(temporary, { force: true });
        throw error;
      }
      this.addedBytes += onDisk(bytes.length);
    }
    return name;
  }
}

export class ObjectReader {
  private readonly folder: string;
  private readonly names: readonly string[];
  private last: { readonly index: number; readonly bytes: Buffer } | undefined;

  constructor(store: string, names: readonly string[]) {
    this.folder = objectsFolder(store);
    this.names = names;
  }

  /** Throws rather than give bytes that are not the ones that were kept. */
  *read(content: Content): Generator<Buffer> {
    for (const [index, offset, length] of content) {
      if (this.last?.index !== index) {
        const name = this.names[index] ?? "";
        const bytes = unlessMissing(() => fs.readFileSync(`${this.folder}/${name}`));
        if (bytes === undefined || !name.startsWith(sha256(bytes))) throw new Error("its copy is missing or damaged");
        this.last = { index, bytes };
      }
      yield this.last.bytes.subarray(offset, offset + length);
    }
  }
}
