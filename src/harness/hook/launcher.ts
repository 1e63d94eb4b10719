// The head of every hook executable, and the only part of it that Node compiles from source on each call.
// The program is the comment on the file's last line. `enable` moves that line to a file of its own, named after
// the build, which saves Node from scanning it.
import type { CacheRequest, HookProgram } from "./run.ts";

/** A hash of the program, which the build puts in. */
declare const BUILD_ID: string;

const fs = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");

function readProgram(): string {
  const marker = `//${BUILD_ID}:`;
  const apart = `${__filename}.${BUILD_ID}`;
  const bytes = fs.readFileSync(fs.existsSync(apart) ? apart : __filename);
  const start = bytes.indexOf(marker);
  if (start < 0) throw new Error(`${apart} is missing or damaged`);
  return bytes.toString("latin1", start + marker.length);
}

/** V8 does not check a cache for damage, and may crash on it. So the file holds it twice, and the halves must agree. */
function readCache(file: string): Buffer | undefined {
  try {
    const bytes = fs.readFileSync(file);
    const half = bytes.subarray(0, bytes.length >> 1);
    return half.length > 0 && half.equals(bytes.subarray(half.length)) ? half : undefined;
  } catch {
    return undefined;
  }
}

try {
  const home = process.env.HOME || process.env.USERPROFILE;
  const file = home && `${home}/.agent-shield/cache/${BUILD_ID}-${process.version}-${process.arch}.v8`;
  const cachedData = file ? readCache(file) : undefined;
  const script = new Script(readProgram(), { filename: "agent-shield", cachedData });
  const program = { exports: {} as { default: HookProgram } };
  script.runInThisContext()(require, program);
  const request: CacheRequest | undefined =
    file && (!cachedData || script.cachedDataRejected) ? { file, script } : undefined;
  program.exports.default(request);
} catch (error) {
  // Every harness takes this exit code, with a message, as a refusal.
  process.exitCode = 2;
  const cause = error instanceof Error ? error.message : error;
  fs.writeSync(
    2,
    `agent-shield is broken (${cause}). To repair it, run in your own terminal: agent-shield-plugin enable\n`,
  );
}
