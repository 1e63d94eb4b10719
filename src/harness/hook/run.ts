// One hook process: read the event, answer it, exit.
import type { Script } from "node:vm";
import type { Protocol } from "../harness.ts";
import { respond } from "../respond.ts";
import { makeCodeCache } from "./code-cache.ts";
import { readEvent, writeAnswer } from "./stdio.ts";

/** The launcher found no usable code cache for `script`, and wants one at `file`. */
export interface CacheRequest {
  readonly file: string;
  readonly script: Script;
}

/** The default export of each file in hooks/. */
export type HookProgram = (request?: CacheRequest) => void;

function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    // The folder has been deleted.
    return process.env.PWD ?? "/";
  }
}

export function runHook(protocol: Protocol, request?: CacheRequest): never {
  const answer = respond(protocol, readEvent, {
    env: process.env,
    cwd: workingFolder(),
    script: process.argv[1] ?? "",
  });
  if (answer !== undefined) writeAnswer(answer);
  if (request !== undefined) makeCodeCache(request, protocol);
  // Exiting outright skips Node's tear-down.
  process.exit(0);
}
