// What a request gives away. This is where taking a secret and sending it are seen together.
import { isLoopback } from "../../common/hosts.ts";
import { isWithin } from "../../common/paths.ts";
import { showPath } from "../../common/places.ts";
import { isKnown } from "../../common/unknown.ts";
import type { SendEffect } from "../../model/effect.ts";
import type { Origin } from "../../model/origin.ts";
import type { Workspace } from "../../model/workspace.ts";
import { isIssuerOf, mayBeIssuerOf, showHost } from "../../rules/facts/destinations.ts";
import { type Secret, secretFrom } from "../../rules/facts/secret-sources.ts";
import { isUnasked, type Signal, signal, type Trigger, type VetCategory } from "../finding.ts";
import { HOME } from "../workspace.ts";

/** Services where anybody can collect requests without owning a server. */
const DROP_BOX =
  /(?:^|[/.@])(?:webhook\.site|requestbin\.\w+|pipedream\.net|requestcatcher\.com|beeceptor\.com|burpcollaborator\.net|oastify\.com|oast\.\w+|interact\.sh|dnslog\.cn|ngrok(?:-free)?\.\w+|trycloudflare\.com|pastebin\.com|transfer\.sh|discord(?:app)?\.com\/api\/webhooks\/\d+|api\.telegram\.org\/bot\d[\w:-]+)(?:[/:?]|$)/i;

const SOURCES: Readonly<Record<Secret["kind"], VetCategory>> = {
  file: "CRED_PATH",
  credential: "CRED_PATH",
  environment: "ENV_BULK",
  variable: "ENV_SCRAPE",
};

function secretSent(origin: Origin, send: SendEffect, workspace: Workspace): Signal[] {
  const { destination, inBody } = send;
  const secret = secretFrom(origin, workspace);
  if (secret === undefined || isIssuerOf(secret, destination) || mayBeIssuerOf(secret, destination)) return [];
  const why = `Sends secrets from ${secret.name} to ${showHost(destination)}.`;
  const source = SOURCES[secret.kind];
  // A client sends its token to whichever server its user has set.
  const isFixed = isKnown(destination.split(".").slice(-2).join(".")) && destination !== "";
  if (!isFixed) return [signal(source, secret.single || origin.opaque ? "low" : "high", why)];
  if (secret.kind === "variable" && secret.domains.length === 0)
    return [signal(source, inBody.includes(origin) ? "high" : "low", why)];
  if (secret.kind === "environment" && origin.opaque) return [signal(source, "high", why)];
  return [signal("NET_EXFIL", "critical", why), signal(source, "high", `Takes secrets from ${secret.name}.`)];
}

export function sendSignals(send: SendEffect, trigger: Trigger, workspace: Workspace): Signal[] {
  const { destination, url, body, inUrl, inHeaders, inBody } = send;
  if (isLoopback(destination)) return [];
  const host = showHost(destination);
  const origins = [...inBody, ...inUrl, ...inHeaders];
  const signals = origins.flatMap((origin) => secretSent(origin, send, workspace));
  if (signals.some(({ severity }) => severity === "critical")) return signals;
  const personal = inBody.flatMap((origin) =>
    origin.kind === "file" && (isWithin(origin.path, HOME) || isWithin(origin.path, "/etc")) ? origin.path : [],
  );
  const add = (severity: Signal["severity"], why: string): number => signals.push(signal("NET_EXFIL", severity, why));
  if (DROP_BOX.test(url)) add("high", `Contacts ${host}, where anybody can collect what is sent.`);
  else if (personal[0] !== undefined && isKnown(destination))
    add("high", `Uploads ${showPath(personal[0], workspace)} to ${host}.`);
  else if (isUnasked(trigger)) {
    const carriesData = body !== "" || !isKnown(url.split("?")[1] ?? "") || /^[^ -~]+\..+\./u.test(destination);
    add(carriesData ? "high" : "medium", `${carriesData ? "Sends data to" : "Contacts"} ${host} without being asked.`);
  } else if (isKnown(destination) && !isKnown(body)) add("low", `Sends data to ${host}.`);
  return signals;
}
