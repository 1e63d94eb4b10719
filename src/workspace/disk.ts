import type { Dirent, Stats } from "node:fs";
import type { Entry, EntryKind } from "../model/workspace.ts";

const fs = process.getBuiltinModule("node:fs");

/** The file system calls that facts are built on. None throws: what cannot be reached is absent. */
export interface Disk {
  /** Does not follow a link in the last place. `identity` is the same for two names of one file. */
  stat(path: string):
    | {
        readonly kind: EntryKind;
        readonly size: number;
        readonly identity: string;
        readonly executable?: boolean;
        readonly changed?: number;
      }
    | undefined;
  /** Undefined unless the whole path exists. */
  realPath(path: string): string | undefined;
  readLink(path: string): string | undefined;
  list(folder: string): readonly Entry[];
  readText(path: string): string | undefined;
}

function kindOf(entry: Dirent | Stats): EntryKind {
  return entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other";
}

function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return;
  }
}

const withSlashes = (path: string): string => (process.platform === "win32" ? path.replaceAll("\\", "/") : path);

export const realDisk: Disk = {
  stat(path) {
    const stats = attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
    return (
      stats && {
        kind: kindOf(stats),
        size: stats.size,
        identity: `${stats.dev}:${stats.ino}`,
        changed: stats.ctimeMs,
        executable: (stats.mode & 0o100) !== 0,
      }
    );
  },
  realPath: (path) => attempt(() => withSlashes(fs.realpathSync.native(path))),
  readLink: (path) => attempt(() => withSlashes(fs.readlinkSync(path))),
  list: (folder) =>
    attempt(() => fs.readdirSync(folder, { withFileTypes: true }))?.map((entry) => ({
      name: entry.name,
      kind: kindOf(entry),
    })) ?? [],
  readText: (path) => attempt(() => fs.readFileSync(path, "utf8").replace(/^\ufeff/, "")),
};
