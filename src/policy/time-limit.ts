import { LimitError } from "../common/limits.ts";

const PATTERN_MS = 1000;

/**
 * Runs a policy's own patterns. A regular expression can backtrack for hours, and a harness lets a call through when
 * its hook times out, so only the engine's interrupt will do.
 */
export function withTimeLimit<Result>(work: () => Result): Result {
  const slot = Symbol.for("agent-shield.work");
  Reflect.set(globalThis, slot, work);
  try {
    return process
      .getBuiltinModule("node:vm")
      .runInThisContext('globalThis[Symbol.for("agent-shield.work")]()', { timeout: PATTERN_MS });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw timedOut ? new LimitError("deadline", "a pattern in the policy took too long") : error;
  } finally {
    Reflect.deleteProperty(globalThis, slot);
  }
}
