// The vetted files. This is the only part of vetting that touches the disk, and it never leaves the target.

import fs from "node:fs";
import path from "node:path";
import { errorCode } from "../common/errors.ts";
import { childOf } from "../common/paths.ts";
import type { Entry } from "../model/workspace.ts";

export const MOST_ENTRIES = 200_000;
export const LARGEST_FILE = 5_000_000;

/** A file that is swapped for a link or a pipe after the walk must not be followed or waited for. */
const OPEN_FLAGS = fs.constants.O_RDONLY | (fs.constants.O_NOFOLLOW ?? 0) | (fs.constants.O_NONBLOCK ?? 0);
const decoder = new TextDecoder();

export const causeOf = (error: unknown): string => `it could not be read (${errorCode(error) ?? String(error)})`;

/** Names are relative to the target's folder, with forward slashes. The folder itself is "". */
export class Tree {
  /** Each file's real path. */
  readonly files: Map<string, string> = new Map();
  readonly folders: Map<string, Entry[]> = new Map([["", []]]);
  /** What the walk had to leave out, and why. */
  readonly omitted: Map<string, string> = new Map();
  private root = "";
  private entries = 0;

  constructor(target: string) {
    try {
      this.root = fs.realpathSync.native(target);
      if (fs.statSync(this.root).isDirectory()) this.walk();
      else this.add("", path.basename(path.resolve(target)), this.root, fs.statSync(this.root));
    } catch (error) {
      this.omitted.set(".", errorCode(error) === "ENOENT" ? "it does not exist" : causeOf(error));
    }
    if (this.files.size + this.omitted.size === 0) this.omitted.set(".", "it holds no files");
  }

  /** Up to `limit` bytes from the start of a file. `size` is that of the whole file. */
  read(name: string, limit: number = LARGEST_FILE): { text: string; size: number } {
    const descriptor = fs.openSync(this.files.get(name) ?? "", OPEN_FLAGS);
    try {
      const { size } = fs.fstatSync(descriptor);
      const bytes = Buffer.allocUnsafe(Math.min(size, limit));
      const text = decoder.decode(bytes.subarray(0, fs.readSync(descriptor, bytes)));
      return { text: text.replaceAll("\r\n", "\n"), size };
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Undefined unless all of the file can be read. */
  text(name: string, limit: number = LARGEST_FILE): string | undefined {
    try {
      const { text, size } = this.read(name, limit);
      return size > limit ? undefined : text;
    } catch {
      return;
    }
  }

  private walk(): void {
    // Folders join the map while it is being gone through.
    for (const folder of this.folders.keys()) {
      const real = path.join(this.root, folder);
      try {
        const entries = fs.readdirSync(real, { withFileTypes: true });
        this.entries += entries.length;
        if (this.entries > MOST_ENTRIES) {
          this.omitted.set(".", `it holds over ${MOST_ENTRIES} files, and the rest were left out`);
          return;
        }
        for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1)))
          this.add(folder, entry.name, path.join(real, entry.name), entry);
      } catch (error) {
        this.omitted.set(folder || ".", causeOf(error));
      }
    }
  }

  private add(folder: string, base: string, real: string, entry: fs.Dirent | fs.Stats): void {
    const name = folder === "" ? base : childOf(folder, base);
    if (entry.isSymbolicLink()) this.addLink(folder, base, real, name);
    else if (entry.isFile()) {
      this.files.set(name, real);
      this.folders.get(folder)?.push({ name: base, kind: "file" });
    } else if (entry.isDirectory()) {
      this.folders.set(name, []);
      this.folders.get(folder)?.push({ name: base, kind: "folder" });
    } else this.omitted.set(name, "it is a pipe, a socket or a device");
  }

  /** A linked file is scanned under the link's name too, since a name decides how it is used. */
  private addLink(folder: string, base: string, link: string, name: string): void {
    try {
      const real = fs.realpathSync.native(link);
      if (real !== this.root && !real.startsWith(path.join(this.root, path.sep)))
        this.omitted.set(name, "it is a link that leaves the vetted folder");
      else if (!fs.statSync(real).isDirectory()) this.add(folder, base, real, fs.statSync(real));
    } catch {
      this.omitted.set(name, "it is a link that loops or leads nowhere");
    }
  }
}
