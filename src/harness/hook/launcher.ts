// The head of every hook executable, and the only part of it that Node compiles from source on each call.
// The program is the comment on the file's last line. `enable` moves that line to a file of its own, named after
// the build, which saves Node from scanning it.
import type { CacheRequest, HookProgram } from "./run.ts";

/** A hash of the program, which the build puts in. */
declare const BUILD_ID: string;
/** The length of the part that is compiled at once. */
declare const COMMON_LENGTH: number;

type ProgramReader = (offset: number, length: number) => string;

const fs = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");

const CHUNK_BYTES = 32_768;

/** Fresh memory costs more than the reading does, so both files are read into this. Untouched pages cost nothing. */
const scratch = Buffer.allocUnsafeSlow(16 * 2 ** 20);

/** Reads part of the program's line: first what most calls need, and later each declaration that turns out to be. */
function openProgram(): ProgramReader {
  const marker = `//${BUILD_ID}:`;
  const apart = `${__filename}.${BUILD_ID}`;
  const isApart = fs.existsSync(apart);
  const descriptor = fs.openSync(isApart ? apart : __filename, "r");
  const read: ProgramReader = (offset, length) => {
    if (fs.readSync(descriptor, scratch, 0, length, offset) !== length) throw new Error(`${apart} is cut short`);
    return scratch.toString("latin1", 0, length);
  };
  const start = read(0, isApart ? marker.length : CHUNK_BYTES).indexOf(marker);
  if (start < 0) throw new Error(`${apart} is missing or damaged`);
  return (offset, length) => read(start + marker.length + offset, length);
}

/** V8 does not check a cache for damage, and may crash on it. So the file holds it twice, and the halves must agree. */
function readCache(file: string): Buffer | undefined {
  try {
    const descriptor = fs.openSync(file, "r");
    const half = fs.fstatSync(descriptor).size >> 1;
    if (half === 0 || fs.readSync(descriptor, scratch, 0, half, 0) !== half) return;
    for (let at = 0; at < half; at += CHUNK_BYTES) {
      const count = Math.min(CHUNK_BYTES, half - at);
      if (fs.readSync(descriptor, scratch, half, count, half + at) !== count) return;
      if (scratch.compare(scratch, half, half + count, at, at + count) !== 0) return;
    }
    return scratch.subarray(0, half);
  } catch {
    return;
  }
}

try {
  const home = process.env.HOME || process.env.USERPROFILE;
  const file = home && `${home}/.agent-shield/cache/${BUILD_ID}-${process.version}-${process.arch}.v8`;
  const readProgram = openProgram();
  const source = readProgram(0, COMMON_LENGTH);
  const cachedData = file ? readCache(file) : undefined;
  const script = new Script(source, { filename: "agent-shield", cachedData });
  const request: CacheRequest | undefined =
    file && (!cachedData || script.cachedDataRejected) ? { file, script } : undefined;
  // A cache would remember which functions grew hot, and V8 would compile those to machine code on every start.
  if (request) process.getBuiltinModule("node:v8").setFlagsFromString("--no-sparkplug");
  const main: HookProgram = script.runInThisContext()(require, readProgram);
  main(request);
} catch (error) {
  // Every harness takes this exit code, with a message, as a refusal.
  process.exitCode = 2;
  const cause = error instanceof Error ? error.message : error;
  fs.writeSync(
    2,
    `agent-shield is broken (${cause}). To repair it, run in your own terminal: agent-shield-plugin enable\n`,
  );
}
