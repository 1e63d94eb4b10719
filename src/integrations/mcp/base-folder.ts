// Where a server starts relative paths from. Most use their working folder, but the reference filesystem server uses
// the first folder that it is allowed: one of its arguments, or else one of the client's roots.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { objectAt } from "./messages.ts";
import type { ServerCommand } from "./server-process.ts";

export class BaseFolder {
  path: string;
  private readonly cwd: string;
  private readonly isFilesystem: boolean;

  constructor({ command, args = [], cwd = "." }: ServerCommand) {
    const words = [command, ...args];
    const at = words.findIndex((word) => word.includes("server-filesystem"));
    this.cwd = path.resolve(cwd);
    this.isFilesystem = at >= 0;
    this.path = this.firstFolder(words.slice(at + 1)) ?? this.cwd;
  }

  /** Takes the result of a client's reply, which may be its list of roots. */
  follow(result: unknown): void {
    const { roots } = objectAt(result);
    if (Array.isArray(roots))
      this.path = this.firstFolder(roots.map((root) => String(objectAt(root).uri))) ?? this.path;
  }

  private firstFolder(names: readonly string[]): string | undefined {
    for (const name of this.isFilesystem ? names : []) {
      try {
        const named = name.startsWith("file://") ? fileURLToPath(name) : name.replace(/^~(?=\/|$)/, os.homedir);
        const folder = path.resolve(this.cwd, named);
        if (fs.statSync(folder).isDirectory()) return folder;
      } catch {
        // The server passes over such a name too.
      }
    }
    return undefined;
  }
}
