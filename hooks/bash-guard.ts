import { claudeCode } from "../src/harness/claude-code.ts";
import { type CacheRequest, runHook } from "../src/harness/hook/run.ts";

export default function main(request?: CacheRequest): void {
  runHook(claudeCode, request);
}
