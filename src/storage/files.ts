// Private folders and all-or-nothing writes.
const fs = process.getBuiltinModule("node:fs");
const { dirname } = process.getBuiltinModule("node:path");

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

/** What `writeAtomically` leaves behind when it is killed. */
export const TEMPORARY_NAME: RegExp = /\.\d+-[a-z\d]+\.tmp$/;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gives undefined when the file or folder that `action` needs is not there. Any other failure is thrown. */
export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Makes the folder, and any missing above it, for its owner alone. One that exists keeps its mode. */
export function makePrivateFolder(path: string): void {
  fs.mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Where a path leads through its links, or the path itself while nothing is there. */
export function followLinks(path: string): string {
  return unlessMissing(() => fs.realpathSync.native(path)) ?? path;
}

export function randomName(): string {
  return Math.random().toString(36).slice(2);
}

export interface WriteOptions {
  /** Defaults to the mode of the file that is replaced, or 0600 for a new one. */
  readonly mode?: number;
  /** False skips the flush to disk, for state that need not outlive a power cut. */
  readonly durable?: boolean;
}

/** Readers see the old content or the new, never a part. A link is written through, and missing folders are made. */
export function writeAtomically(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  const target = followLinks(path);
  const existing = fs.statSync(target, { throwIfNoEntry: false });
  if (existing === undefined) makePrivateFolder(dirname(target));
  const temporary = `${target}.${process.pid}-${randomName()}.tmp`;
  const file = fs.openSync(temporary, "wx", PRIVATE_FILE);
  try {
    try {
      fs.writeFileSync(file, data);
      fs.fchmodSync(file, options.mode ?? (existing ? existing.mode & 0o777 : PRIVATE_FILE));
      if (options.durable ?? true) fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}
