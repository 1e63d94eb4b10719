// Saves V8's compiled code for the launcher to start from.
import { makePrivateFolder, removeUnlessInUse, writeAtomically } from "../../storage/files.ts";
import type { CacheRequest } from "./run.ts";

const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

/** Enough for every part of several programs. */
const CACHES_KEPT = 256;
/** A process that has run this long has no time to spare before the harness's timeout. */
const LATE_SECONDS = 3;

/** A cache holds only the functions that have been compiled, and V8 normally compiles each when it is first called. */
function cacheOf(source: string): Buffer {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--no-lazy");
  // Under the launcher's name, V8 would hand back the script that it already has.
  const script = new (process.getBuiltinModule("node:vm").Script)(source, { filename: "agent-shield in full" });
  // A cache is good only under the flags that it was saved with.
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

function removeOldCaches(folder: string): void {
  const files = fs.readdirSync(folder).map((name) => path.join(folder, name));
  if (files.length <= CACHES_KEPT) return;
  const newestFirst = files.map((file) => ({ file, time: fs.statSync(file).mtimeMs })).sort((a, b) => b.time - a.time);
  for (const { file } of newestFirst.slice(CACHES_KEPT)) removeUnlessInUse(file);
}

export function makeCodeCaches(requests: readonly CacheRequest[]): void {
  if (process.uptime() > LATE_SECONDS) return;
  try {
    const folder = path.dirname(requests[0]?.file ?? "");
    makePrivateFolder(folder);
    fs.accessSync(folder, fs.constants.W_OK);
    for (const { file, source } of requests) {
      const cache = cacheOf(source);
      writeAtomically(file, Buffer.concat([cache, cache]), { durable: false });
    }
    removeOldCaches(folder);
  } catch {
    // The call has been answered, and without a cache the next one is only slower.
  }
}
