// Rate limits over a sliding window: no stretch of that length ever holds more requests than the limit.
import type { Finding } from "../model/decision.ts";
import type { Layer } from "../policy/config.ts";
import type { RateLimit } from "../policy/file.ts";
import { objection } from "../policy/finding.ts";
import { type Endpoint, isWorkedOut } from "./endpoint.ts";
import { restrictingEntry } from "./host-pattern.ts";
import type { Ledger, Usage } from "./ledger.ts";

export interface Overrun extends Finding {
  /** Absent when the call alone is over the limit. */
  readonly retrySeconds?: number;
}

interface Charge {
  readonly limit: RateLimit;
  readonly name: string;
  requests: number;
}

const WINDOW_MS = { second: 1_000, minute: 60_000, hour: 3_600_000, day: 86_400_000 };
/** Expiry is rounded up to one of this many steps of the window, so that a count's size does not grow with its limit. */
const STEPS = 100;

/** A domain's subdomains share its limit, but under `*` each host has one of its own. */
function chargesFor(layers: readonly Layer[], endpoints: readonly Endpoint[]): Map<string, Charge> {
  const charges = new Map<string, Charge>();
  const limits = layers.flatMap(({ policy }) => policy.egress?.rate_limits ?? []);
  for (const endpoint of endpoints) {
    const charged = new Set<string>();
    for (const limit of limits) {
      if (restrictingEntry([limit.host], endpoint) === undefined) continue;
      const name = limit.host !== "*" ? limit.host : isWorkedOut(endpoint.host) ? endpoint.host : "unknown hosts";
      // The numbers are in the key, so that a project's looser limit cannot touch the count of the user's.
      const key = `${limit.host} ${name} ${limit.requests}/${limit.per}`;
      if (charged.has(key)) continue;
      charged.add(key);
      charges.set(key, { limit, name, requests: (charges.get(key)?.requests ?? 0) + 1 });
    }
  }
  return charges;
}

function expiryOf({ per }: RateLimit, now: number): number {
  const step = WINDOW_MS[per] / STEPS;
  return Math.ceil((now + WINDOW_MS[per]) / step) * step;
}

function overrunOf({ limit, name, requests }: Charge, usage: Usage, now: number): Overrun | undefined {
  let excess = usage.reduce((sum, [, count]) => sum + count, requests) - limit.requests;
  if (excess <= 0) return;
  const freedAt = usage.find(([, count]) => {
    excess -= count;
    return excess <= 0;
  })?.[0];
  const retrySeconds = freedAt === undefined ? undefined : Math.ceil((freedAt - now) / 1_000);
  const reason = `Goes over the limit for ${name}, which is ${limit.requests} per ${limit.per}.`;
  const instead = retrySeconds === undefined ? "Make fewer requests at once." : `Try again in ${retrySeconds} s.`;
  return { ...objection("egress.rate-limit", "deny", reason, { instead, risk: "medium" }), retrySeconds };
}

function withRequests(usage: Usage, expires: number, requests: number): Usage {
  const last = usage.at(-1);
  return last?.[0] === expires ? usage.with(-1, [expires, last[1] + requests]) : [...usage, [expires, requests]];
}

/** Counts all of the requests, or none of them and says why. It throws if the ledger cannot be kept. */
export function takeRequests(layers: readonly Layer[], endpoints: readonly Endpoint[], ledger: Ledger): Overrun[] {
  const byKey = chargesFor(layers, endpoints);
  if (byKey.size === 0) return [];
  const charges = [...byKey.values()];
  let overruns: Overrun[] = [];
  ledger.update([...byKey.keys()], (stored) => {
    const now = Date.now();
    const accounts = charges.map((charge, at) => {
      const expires = expiryOf(charge.limit, now);
      // What lies beyond the window was counted before the clock was set back.
      return { charge, expires, usage: (stored[at] ?? []).filter(([time]) => time > now && time <= expires) };
    });
    overruns = accounts.flatMap(({ charge, usage }) => overrunOf(charge, usage, now) ?? []);
    if (overruns.length > 0) return undefined;
    return accounts.map(({ charge, expires, usage }) => withRequests(usage, expires, charge.requests));
  });
  return overruns;
}
