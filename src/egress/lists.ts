// What one file's allow and deny lists have against the places that a call contacts.
import { displayText } from "../common/display.ts";
import { isLoopback } from "../common/hosts.ts";
import type { Finding } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import type { Layer } from "../policy/config.ts";
import { objection } from "../policy/finding.ts";
import { type Endpoint, endpointsOf, isWorkedOut } from "./endpoint.ts";
import { isListed, restrictingEntry } from "./host-pattern.ts";

const USERS_CHOICE = "Do without it, or ask the user to change the list.";

/** One for each request. A program that names one address twice, as when it writes to a socket, makes one request. */
export function contactsIn(effects: readonly Effect[]): Endpoint[] {
  const ofThisProgram = new Set<string>();
  return effects.flatMap((effect) => {
    if (effect.kind === "run") ofThisProgram.clear();
    if (effect.kind !== "contact" || ofThisProgram.has(effect.address)) return [];
    ofThisProgram.add(effect.address);
    return endpointsOf(effect.address);
  });
}

function about(host: string, finding: Finding): Finding {
  return { ...finding, host: displayText(host) };
}

export function deniedFinding(
  { policy, source }: Layer,
  endpoint: Endpoint,
  name: string = endpoint.host,
): Finding | undefined {
  const entry = restrictingEntry(policy.egress?.deny ?? [], endpoint);
  if (entry === undefined) return;
  const reason = `Contacts ${name}, which "${entry}" in egress.deny of ${source} rules out.`;
  return about(endpoint.host, objection("egress.denied", "deny", reason, { instead: USERS_CHOICE }));
}

export function unlistedFinding({ policy, source }: Layer, endpoint: Endpoint): Finding | undefined {
  const { allow, unlisted = allow ? "deny" : "allow", unknown } = policy.egress ?? {};
  const { host, port } = endpoint;
  if (!isWorkedOut(host)) {
    if (unlisted === "allow" && unknown === undefined) return;
    const reason = `Contacts a host that cannot be worked out, so the egress lists of ${source} cannot be applied.`;
    return objection("egress.unknown-host", unknown ?? "ask", reason, { instead: "Write the address out in full." });
  }
  if (unlisted === "allow" || isListed(allow ?? [], endpoint)) return;
  const name = port === undefined || port === 80 || port === 443 ? host : `${host}:${port}`;
  const reason = `Contacts ${name}, which is not in egress.allow of ${source}.`;
  return about(host, objection("egress.unlisted", unlisted, reason, { instead: USERS_CHOICE }));
}

/** `wasApproved` says whether a person has already said yes to a host in this session. */
export function egressFindings(
  layer: Layer,
  effects: readonly Effect[],
  wasApproved: (host: string) => boolean,
): Finding[] {
  const distinct = new Map(contactsIn(effects).map((each) => [`${each.host} ${each.port}`, each]));
  return [...distinct.values()].flatMap((endpoint) => {
    // What stays on this machine has not left it.
    const isLocal = isWorkedOut(endpoint.host) && isLoopback(endpoint.host);
    const finding = deniedFinding(layer, endpoint) ?? (isLocal ? undefined : unlistedFinding(layer, endpoint));
    return finding === undefined || (finding.verdict === "ask" && wasApproved(endpoint.host)) ? [] : finding;
  });
}
