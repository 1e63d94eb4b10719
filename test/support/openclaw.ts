import type { GateResult } from "../../src/harness/openclaw.ts";

/** An answer to OpenClaw as "allow", or as its verdict and rule. */
export function verdictOf({ block, blockReason, requireApproval }: GateResult = {}) {
  if (!block && !requireApproval) return "allow";
  return `${block ? "deny" : "ask"} ${/\[(.+?)\]/.exec(String(blockReason ?? requireApproval?.description))?.[1]}`;
}
