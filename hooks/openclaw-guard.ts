import { type CacheRequest, runHook } from "../src/harness/hook/run.ts";
import { openclaw } from "../src/harness/openclaw.ts";

export default function main(requests: readonly CacheRequest[]): void {
  runHook(openclaw, requests);
}
