// A snapshot in the making. It takes what it can, and remembers why it could not take the rest.

import { displayText } from "../common/display.ts";
import { errorCode, errorMessage } from "../common/errors.ts";
import { lineage, parentOf } from "../common/paths.ts";
import { makePrivateFolder } from "../storage/files.ts";
import { sha256 } from "../storage/sha256.ts";
import { CHUNK_BYTES, ObjectWriter, objectsFolder } from "./objects.ts";
import { type Content, FORMAT, type Item, lengthOf, type Occasion, type Part, type Snapshot } from "./snapshot.ts";
import { saveSnapshot } from "./store.ts";

const fs = process.getBuiltinModule("node:fs");

const ID_LENGTH = 10;
const MODE_BITS = 0o7777;

export interface Bounds {
  readonly snapshotBytes: number;
  readonly storeBytes: number;
  /** Throws once the time is up. */
  checkTime(): void;
}

export const NO_BOUNDS: Bounds = { snapshotBytes: Infinity, storeBytes: Infinity, checkTime: () => undefined };

export class Draft {
  /** The first reason why something was left out. */
  shortfall: string | undefined;
  private readonly store: string;
  private readonly bounds: Bounds;
  private readonly objects: ObjectWriter;
  private readonly items: Item[] = [];
  private readonly seen = new Set<string>();
  private readonly chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  private bytes = 0;

  constructor(store: string, bounds: Bounds) {
    this.store = store;
    this.bounds = bounds;
    this.objects = new ObjectWriter(store);
    makePrivateFolder(objectsFolder(store));
  }

  /** A step that fails leaves out only its own part. */
  attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.shortfall ??= displayText(errorMessage(error), 200);
    }
  }

  /** Takes the file, link or folder at a path, with the modes of the folders above it but not a folder's content. */
  addPath(path: string): void {
    if (this.seen.has(path)) return;
    this.bounds.checkTime();
    if (!this.seen.has(parentOf(path)))
      for (const folder of lineage(path).slice(1, -1).reverse()) this.addEntry(folder);
    this.addEntry(path);
  }

  addItem(item: Item): void {
    this.items.push(item);
  }

  addBytes(bytes: Buffer, name: string): Content {
    this.reserve(bytes.length);
    const parts: Part[] = [];
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
      parts.push(this.objects.add(bytes.subarray(at, at + CHUNK_BYTES), name));
    return parts;
  }

  /** Undefined when there is nothing in it worth restoring. */
  save(occasion: Occasion): Snapshot | undefined {
    const { items, shortfall } = this;
    const stashes = items.filter(({ kind }) => kind === "stash").length;
    const files = items.filter(({ kind }) => kind !== "folder").length - stashes;
    if (files + stashes === 0) return;
    const objects = this.objects.finish();
    const id = sha256(JSON.stringify([occasion.project, objects, items])).slice(0, ID_LENGTH);
    const bytes = items.reduce((sum, item) => sum + ("content" in item ? lengthOf(item.content) : 0), 0);
    const time = new Date().toISOString();
    const snapshot = { v: FORMAT, id, time, ...occasion, files, stashes, bytes, shortfall, objects, items };
    saveSnapshot(this.store, snapshot, this.objects.addedBytes, this.bounds.storeBytes);
    return snapshot;
  }

  private addEntry(path: string): void {
    if (this.seen.has(path)) return;
    this.seen.add(path);
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (stats === undefined) {
      if (path.includes("\ufffd")) throw new Error("a file's name is not UTF-8");
      return;
    }
    const mode = stats.mode & MODE_BITS;
    if (stats.isDirectory()) this.items.push({ kind: "folder", path, mode });
    else if (stats.isSymbolicLink()) this.items.push({ kind: "link", path, target: fs.readlinkSync(path) });
    else if (stats.isFile()) this.items.push({ kind: "file", path, mode, content: this.copy(path, stats.size) });
  }

  private copy(path: string, size: number): Content {
    if (size === 0) return [];
    this.reserve(size);
    const parts: Part[] = [];
    for (const bytes of chunksOf(path, size, this.chunk)) {
      if (parts.length > 0) this.bounds.checkTime();
      parts.push(this.objects.add(bytes, path));
    }
    return parts;
  }

  private reserve(bytes: number): void {
    const { snapshotBytes } = this.bounds;
    if (this.bytes + bytes > snapshotBytes)
      throw new Error(`it is too large for a snapshot (over ${snapshotBytes / 2 ** 20} MB)`);
    this.bytes += bytes;
  }
}

/** A file's first `size` bytes, each chunk in the same `buffer`. */
export function* chunksOf(path: string, size: number, buffer: Buffer): Generator<Buffer> {
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  let file: number;
  try {
    // It may have become a link or a named pipe since it was looked at.
    file = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  } catch (error) {
    throw new Error(`${path} cannot be read (${errorCode(error)})`);
  }
  try {
    for (let at = 0; at < size;) {
      const length = fs.readSync(file, buffer, 0, Math.min(buffer.length, size - at), at);
      if (length === 0) return;
      yield buffer.subarray(0, length);
      at += length;
    }
  } finally {
    fs.closeSync(file);
  }
}
