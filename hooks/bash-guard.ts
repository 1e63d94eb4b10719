import { claudeCode } from "../src/harness/claude-code.ts";
import { type CacheRequest, runHook } from "../src/harness/hook/run.ts";
import { CHECK_SERVER, SERVE } from "../src/harness/resident/event.ts";
import { runResident } from "../src/harness/resident/index.ts";

export default function main(requests: readonly CacheRequest[]): void {
  if (process.argv[2] === SERVE || process.argv[2] === CHECK_SERVER) runResident(process.argv);
  else runHook(claudeCode, requests);
}
