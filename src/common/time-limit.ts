import { errorCode } from "./errors.ts";
import { LimitError } from "./limits.ts";

const PATTERN_MS = 1_000;
const CALL = new (process.getBuiltinModule("node:vm").Script)("agentShieldWork()");

/** Runs `work`, and throws if it is still running after `limitMs`. This stops even a runaway regular expression. */
export function withTimeLimit<Result>(work: () => Result, limitMs: number = PATTERN_MS): Result {
  const slots = globalThis as { agentShieldWork?: () => Result };
  slots.agentShieldWork = work;
  try {
    return CALL.runInThisContext({ timeout: limitMs, displayErrors: false });
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new LimitError("deadline", `it was still running after its deadline of ${limitMs / 1000} s`);
  } finally {
    slots.agentShieldWork = undefined;
  }
}
