// Private folders and all-or-nothing writes.
import { errorCode } from "../common/errors.ts";

const fs = process.getBuiltinModule("node:fs");
const { dirname, resolve } = process.getBuiltinModule("node:path");

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

/** What `writeAtomically` leaves behind when it is killed. */
export const TEMPORARY_NAME: RegExp = /\.\d+(?:-[a-z\d]+)?\.tmp$/;

/** Gives undefined when the file or folder that `action` needs is not there. Any other failure is thrown. */
export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Node's own recursive `mkdir` never returns where a folder that exists refuses with ENOENT, as /proc does. */
function makeFolder(path: string, mode: number): void {
  if (fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  try {
    fs.mkdirSync(path, mode);
  } catch (error) {
    // Another process may have been quicker.
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

/** Makes the folder, and any missing above it, for its owner alone. One that exists keeps its mode. */
export function makePrivateFolder(path: string): void {
  makeFolder(path, PRIVATE_FOLDER);
}

/** Removes a file or a whole folder. Gives false when another process adds to the folder meanwhile, and so keeps it. */
export function removeUnlessInUse(path: string): boolean {
  try {
    fs.rmSync(path, { recursive: true, force: true });
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOTEMPTY") return false;
    throw error;
  }
}

/** Where a path leads through its links, even if nothing is there yet. */
export function followLinks(path: string): string {
  const real = unlessMissing(() => fs.realpathSync.native(path));
  if (real !== undefined) return real;
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(followLinks(dirname(path)), fs.readlinkSync(path))) : path;
}

export function randomName(): string {
  return Math.random().toString(36).slice(2);
}

export interface WriteOptions {
  /** Defaults to the mode of the file that is replaced, or 0600 for a new one. */
  readonly mode?: number;
  /** True leaves the modes of a new file and new folders to the umask, as befits files in a project. */
  readonly shared?: boolean;
  /** False skips the flush to disk, for state that need not outlive a power cut. */
  readonly durable?: boolean;
}

/** Readers see the old content or the new, never a part. A link is written through, and missing folders are made. */
export function writeAtomically(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  const target = followLinks(path);
  const existing = fs.statSync(target, { throwIfNoEntry: false });
  if (existing === undefined) makeFolder(dirname(target), options.shared ? 0o777 : PRIVATE_FOLDER);
  const temporary = `${target}.${process.pid}-${randomName()}.tmp`;
  const file = fs.openSync(temporary, "wx", options.shared && !existing ? 0o666 : PRIVATE_FILE);
  try {
    try {
      fs.writeFileSync(file, data);
      if (existing && process.getuid?.() === 0) fs.fchownSync(file, existing.uid, existing.gid);
      const mode = options.mode ?? existing?.mode;
      if (mode !== undefined) fs.fchmodSync(file, mode);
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
