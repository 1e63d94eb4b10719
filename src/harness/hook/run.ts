// One hook process: read the event, answer it, exit.
import type { Protocol } from "../harness.ts";
import { respond } from "../respond.ts";
import { makeCodeCaches } from "./code-cache.ts";
import { readEvent, writeAnswer } from "./stdio.ts";

/** The launcher found no usable code cache for a part of the program, and wants one at `file`. */
export interface CacheRequest {
  readonly file: string;
  readonly source: string;
}

/** The default export of each file in hooks/. The launcher adds to `requests` as parts are loaded. */
export type HookProgram = (requests: readonly CacheRequest[]) => void;

function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    // The folder has been deleted.
    return process.env.PWD ?? "/";
  }
}

/** Node starts at about 6 MB, and V8 lets a heap grow by at least 8 MB before it wants a full collection. */
const SMALL_HEAP_BYTES = 12 * 2 ** 20;

/**
 * Exiting outright skips Node's tear-down. It can hang for ever when a background compiler is waiting for a full
 * collection, so a larger process ends by itself. See https://github.com/nodejs/node/issues/54918
 */
function exitIfSmall(): void {
  try {
    const { heapUsed, external } = process.memoryUsage();
    if (heapUsed + external < SMALL_HEAP_BYTES) process.exit(0);
  } catch {
    // A sandbox may hide /proc, and the call has been answered.
  }
}

export function runHook(protocol: Protocol, requests: readonly CacheRequest[]): void {
  const answer = respond(protocol, readEvent, {
    env: process.env,
    cwd: workingFolder(),
    script: process.argv[1] ?? "",
  });
  if (answer !== undefined) writeAnswer(answer);
  if (requests.length > 0) makeCodeCaches(requests);
  exitIfSmall();
}
