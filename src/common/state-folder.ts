import { childOf } from "./paths.ts";

/** Where config, the audit log, the installed hooks and all other state live. Its mode is 0700. */
export function stateFolder(home: string): string {
  return childOf(home, ".agent-shield");
}

/** Compiled code. Any of it may be removed at any time. */
export function cacheFolder(home: string): string {
  return childOf(stateFolder(home), "cache");
}
