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

export function runHook(protocol: Protocol, requests: readonly CacheRequest[]): void {
  const answer = respond(protocol, readEvent, {
    env: process.env,
    cwd: workingFolder(),
    script: process.argv[1] ?? "",
  });
  if (answer !== undefined) writeAnswer(answer);
  if (requests.length > 0) makeCodeCaches(requests);
  // No process.exit: it can wait for ever on a background compiler. See https://github.com/nodejs/node/issues/54918
}
