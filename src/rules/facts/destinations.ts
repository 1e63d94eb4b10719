// Which hosts data may go to.
import { hostOf, isInDomain, isLoopback } from "../../common/hosts.ts";
import { isKnown } from "../../common/unknown.ts";
import type { Destination } from "../../model/effect.ts";
import type { Workspace } from "../../model/workspace.ts";
import type { Facts } from "../rule.ts";
import type { Secret } from "./secret-sources.ts";

export function isTrustedWithSecrets(host: string, { trustedHosts }: Facts): boolean {
  return isLoopback(host) || trustedHosts.some((domain) => isInDomain(host, domain));
}

export function isIssuerOf({ domains }: Pick<Secret, "domains">, host: string): boolean {
  return domains.some((domain) => isInDomain(host, domain));
}

/** `$ACME_API_KEY` probably belongs to api.acme.com. Anyone can register such a name, so this proves nothing. */
export function mayBeIssuerOf({ kind, name }: Secret, host: string): boolean {
  const brand = host.split(".").at(-2) ?? "";
  return kind === "variable" && brand.length > 2 && name.toLowerCase().split(/[$_]/).includes(brand);
}

/** One of the project's git remotes, or the API of its forge. */
function isProjectHost(host: string, workspace: Workspace): boolean {
  const remotes = workspace.repository(workspace.project)?.remotes().map(hostOf) ?? [];
  return remotes.some((remote) => [remote, `api.${remote}`, `uploads.${remote}`].includes(host));
}

/** The user, their config, the project's remotes or an earlier approval has named it. */
export function isNamedHost(host: string, facts: Facts): boolean {
  return isTrustedWithSecrets(host, facts) || facts.memory.isVouchedHost(host) || isProjectHost(host, facts.workspace);
}

/** The account that one of the project's remotes belongs to. */
export function isProjectOwner({ name, value }: Destination, workspace: Workspace): boolean {
  const remotes = name === "owner" ? workspace.repository(workspace.project)?.remotes() : undefined;
  return remotes?.some((url) => url.split(/[/:]/).at(-2)?.toLowerCase() === value.toLowerCase()) ?? false;
}

export function showHost(host: string): string {
  return isKnown(host) && host !== "" ? host : "a host that cannot be worked out";
}
