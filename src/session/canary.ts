// A marker planted in the system prompt. Seeing it anywhere else means that the prompt is leaking.
import { textsIn } from "../policy/values.ts";

/** Derived, so that no store holds it, and replicas that share `key` agree on it. */
export function canaryOf(key: string, sessionId: string): string {
  const digest = process.getBuiltinModule("node:crypto").createHmac("sha256", key).update(sessionId).digest("hex");
  return `agentshield-canary-${digest.slice(0, 32)}`;
}

/** The random part is enough, in either case and however it is spaced or punctuated. */
export function holdsCanary(value: unknown, canary: string | undefined): boolean {
  if (canary === undefined) return false;
  const digits = canary.slice(canary.lastIndexOf("-") + 1);
  return textsIn(value, true).some((text) =>
    text
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "")
      .includes(digits),
  );
}
