// The head of every hook executable, and the only part of it that Node compiles from source on each call.
// The program is the comment on the file's last line. `enable` moves that line to a file of its own, named after
// the build, which saves Node from scanning it.
import type { CacheRequest, HookProgram } from "./run.ts";

/** A hash of the program, which the build puts in. */
declare const BUILD_ID: string;
/** Where each part of the program starts, and then where the rarely used declarations do. */
declare const PART_OFFSETS: readonly number[];

type ProgramReader = (offset: number, length: number) => string;

const fs = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");

const LONGEST_HEAD = 16_384;
const CHUNK_BYTES = 131_072;

/** Fresh memory costs more than the reading does, so every file is read into this. A much larger one sets off a collection. */
const scratch = Buffer.allocUnsafeSlow(2 * 2 ** 20);

function openProgram(): ProgramReader {
  const marker = `//${BUILD_ID}:`;
  const apart = `${__filename}.${BUILD_ID}`;
  const isApart = fs.existsSync(apart);
  const descriptor = fs.openSync(isApart ? apart : __filename, "r");
  const read: ProgramReader = (offset, length) => {
    if (fs.readSync(descriptor, scratch, 0, length, offset) !== length) throw new Error(`${apart} is cut short`);
    return scratch.subarray(0, length).toString();
  };
  const start = read(0, isApart ? marker.length : LONGEST_HEAD).indexOf(marker);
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
      if (!scratch.subarray(half, half + count).equals(scratch.subarray(at, at + count))) return;
    }
    return scratch.subarray(0, half);
  } catch {
    return;
  }
}

try {
  const home = process.env.HOME || process.env.USERPROFILE;
  const read = openProgram();
  const offsets = PART_OFFSETS;
  const requests: CacheRequest[] = [];
  const runPart = (part: number) => {
    const file = home && `${home}/.agent-shield/cache/${BUILD_ID}-${process.version}-${process.arch}-${part}.v8`;
    const [from = 0, to = 0] = offsets.slice(part);
    const source = read(from, to - from);
    const cachedData = file ? readCache(file) : undefined;
    const script = new Script(source, { filename: "agent-shield", cachedData });
    if (file && (!cachedData || script.cachedDataRejected)) requests.push({ file, source });
    return script.runInThisContext();
  };
  const main: HookProgram = runPart(0)(require, runPart, read, offsets.at(-1));
  main(requests);
} catch (error) {
  // Every harness takes this exit code, with a message, as a refusal.
  process.exitCode = 2;
  const cause = error instanceof Error ? error.message : error;
  fs.writeSync(
    2,
    `agent-shield is broken (${cause}). To repair it, run in your own terminal: agent-shield-plugin enable\n`,
  );
}
