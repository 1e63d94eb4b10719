// Files that a trace says exist, seen as if they were on the disk.
import { baseName, lineage, parentOf } from "../common/paths.ts";
import type { EntryKind } from "../model/workspace.ts";
import type { Disk } from "../workspace/disk.ts";

/** `files` holds each text by its absolute path. */
export function filesOverDisk(files: ReadonlyMap<string, string>, disk: Disk): Disk {
  const added = new Set([...files.keys()].flatMap(lineage).filter((path) => files.has(path) || !disk.stat(path)));
  const kindOf = (path: string): EntryKind => (files.has(path) ? "file" : "folder");
  return {
    stat: (path) =>
      added.has(path)
        ? { kind: kindOf(path), size: Buffer.byteLength(files.get(path) ?? ""), identity: path }
        : disk.stat(path),
    realPath: (path) => (added.has(path) ? path : disk.realPath(path)),
    readLink: disk.readLink,
    readText: (path) => files.get(path) ?? disk.readText(path),
    list(folder) {
      const own = [...added].filter((path) => parentOf(path) === folder);
      const entries = [...disk.list(folder), ...own.map((path) => ({ name: baseName(path), kind: kindOf(path) }))];
      return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
    },
  };
}
