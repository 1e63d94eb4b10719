// What `gateway` and `serve` share: the options that make their shield, and ending on a signal.
import { type Command, Option } from "commander";
import { loadSigningKey } from "../audit/signing.ts";
import { Shield } from "../engine/shield.ts";
import { connectRedisStore } from "../integrations/redis.ts";
import { describeProblem, loadConfig } from "../policy/index.ts";
import { loadPolicy } from "../policy/load-policy.ts";
import type { SessionStore } from "../session/store.ts";
import { createWorkspace } from "../workspace/index.ts";
import { printError } from "./terminal.ts";

export interface ShieldFlags {
  readonly policy?: string;
  readonly audit?: string | false;
  readonly auditKey?: string;
  readonly store?: string;
  readonly sessionTtl?: number;
  readonly batched?: boolean;
}

export function withShieldFlags(command: Command): Command {
  return command
    .option(
      "--policy <policy>",
      "in place of your config: a TOML, YAML or JSON file, or the application preset strict or monitor",
    )
    .option("--audit <file>", "where to log decisions")
    .option("--no-audit", "keep no log")
    .option("--audit-key <pem>", "sign the log with this key from `audit keygen`")
    .addOption(new Option("--store <url>", "keep sessions in Redis").env("AGENT_SHIELD_STORE"));
}

/** Runs `work` with the shield that the flags describe. `ending` resolves on a signal to stop. */
export async function withShield(
  { policy, audit: path, auditKey: signingKey, store: url, sessionTtl, batched }: ShieldFlags,
  localStore: SessionStore | undefined,
  work: (shield: Shield, ending: Promise<void>) => Promise<void>,
): Promise<void> {
  // Found now, and not when the log is first signed.
  if (signingKey !== undefined) loadSigningKey(signingKey);
  const chosen = { ...(path && { path }), ...(signingKey && { signingKey }) };
  const redis = url ? await connectRedisStore(url, { ttlSeconds: sessionTtl }) : undefined;
  try {
    const config =
      policy === undefined ? loadConfig() : loadPolicy(policy, createWorkspace({ cwd: process.cwd() }).home);
    const isLogged = path !== false && (config.audit.enabled || Object.keys(chosen).length > 0);
    const shield = new Shield(config, {
      audit: isLogged && { ...chosen, batched },
      store: redis ?? localStore,
      canaryKey: process.env.AGENT_SHIELD_KEY || undefined,
    });
    const { problems, warnings } = config;
    for (const warning of warnings) printError(describeProblem(warning));
    if (problems.length > 0) throw new Error(problems.map(describeProblem).join("\n"));
    const ending = new Promise<void>((resolve) => {
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
    });
    await work(shield, ending).finally(() => shield.close());
  } finally {
    redis?.close();
  }
}
