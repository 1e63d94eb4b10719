import type { GapEffect } from "../model/effect.ts";
import { errorMessage } from "./errors.ts";
import { LimitError } from "./limits.ts";

/** Whatever stopped a check, as the gap that it leaves. */
export function gapFor(error: unknown): GapEffect {
  if (error instanceof LimitError) return { kind: "gap", gap: error.gap, cause: error.message };
  return {
    kind: "gap",
    gap: "error",
    cause: `of an internal error: ${errorMessage(error)}`,
  };
}
