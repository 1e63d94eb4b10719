import type { Config } from "../policy/index.ts";
import type { AuditOptions } from "./options.ts";

/** The log that a configuration asks for. The caller checks `config.audit.enabled`. */
export function auditOptions(
  { audit, compliance, problems }: Config,
  env: Readonly<Record<string, string | undefined>>,
): AuditOptions {
  const named = (name: string): string | undefined => env[`AGENT_SHIELD_${name}`]?.trim() || undefined;
  return {
    path: audit.path,
    failClosed: audit.failMode === "closed",
    contentHashes: compliance === "general" ? "writes" : "every-row",
    signingKey: audit.signingKey,
    anchor: audit.anchor,
    retentionDays: audit.retentionDays,
    // The file that cannot be read may be the one that asks for a longer retention.
    prune: problems.length === 0,
    actor: named("ACTOR"),
    role: named("ROLE"),
    session: named("SESSION"),
    machine: named("MACHINE"),
  };
}
