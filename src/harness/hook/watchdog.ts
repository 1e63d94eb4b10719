const { runInThisContext } = process.getBuiltinModule("node:vm");

/** Runs `job`, and throws if it is still running after `limitMs`. This stops even a runaway regular expression. */
export function within<Result>(limitMs: number, job: () => Result): Result {
  const slots = globalThis as { agentShieldJob?: () => Result };
  slots.agentShieldJob = job;
  try {
    return runInThisContext("agentShieldJob()", { timeout: limitMs, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error(`the check missed its deadline of ${limitMs / 1000} seconds`);
  }
}
