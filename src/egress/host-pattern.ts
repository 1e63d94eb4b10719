// The one host matcher, for the hooks, the SDK and the proxy.
import { isInDomain, isLoopback } from "../common/hosts.ts";
import { bitsOf, type Endpoint, endpointOf, ipv4At, isWorkedOut } from "./endpoint.ts";

interface HostPattern {
  readonly fits: (host: string) => boolean;
  readonly port?: number;
}

/** IPv6 ranges that carry an IPv4 address, and the bit where it starts: compatible, translated, NAT64 and 6to4. */
const CARRIERS = { "::/96": 96, "::ffff:0:0:0/96": 96, "64:ff9b::/96": 96, "2002::/16": 16 };
/** What is not on the public internet. The last IPv4 entry is Azure's metadata service. */
const PRIVATE = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16
  198.18.0.0/15 224.0.0.0/3 168.63.129.16 ::/127 64:ff9b:1::/48 fc00::/7 fe80::/9 ff00::/8`;

function parse(written: string): HostPattern | undefined {
  // Lists may be long, and a plain name needs no URL parser.
  if (/^[a-z\d][a-z\d.-]*\.[a-z]+$/.test(written)) return { fits: (other) => isInDomain(other, written) };
  const [, wildcard, place = "", length] = /^(\*\.)?([^\s/@*?#\\,%]+|\*(?::\d+)?)(?:\/(\d{1,3}))?$/.exec(written) ?? [];
  const { host, port } = endpointOf(place);
  const isBareIpv6 = host.startsWith("[") || /^[^[]*:.*:/.test(place);
  if (port === undefined ? /:[^\]]*$/.test(place) && !(isBareIpv6 && bitsOf(host)) : port < 1 || port > 65_535) return;
  if (host === "*") return wildcard || length ? undefined : { fits: () => true, port };
  if (!isWorkedOut(host)) return;
  const bits = bitsOf(host);
  if (bits === undefined) {
    if (length !== undefined) return;
    return { fits: (other) => isInDomain(other, host) && !(wildcard && other === host), port };
  }
  const size = length === undefined ? 128 : Number(length) + (isBareIpv6 ? 0 : 96);
  if (wildcard || size > 128) return;
  const prefix = bits.slice(0, size);
  return { fits: (other) => bitsOf(other)?.startsWith(prefix) === true, port };
}

const parsed = new Map<string, HostPattern | undefined>();

function patternOf(written: string): HostPattern | undefined {
  if (!parsed.has(written)) parsed.set(written, parse(written.trim()));
  return parsed.get(written);
}

export function isHostPattern(written: string): boolean {
  return patternOf(written) !== undefined;
}

/** Whether an entry stands for fixed addresses, unlike a domain or `*`. */
export function namesAddress(entry: string): boolean {
  const { host } = endpointOf(entry.replace(/^\s*\*\./, ""));
  return bitsOf(host) !== undefined || isInDomain(host, "localhost");
}

/** The other spellings of the same machine. */
function aliasesOf(host: string): string[] {
  const bits = bitsOf(host);
  if (isLoopback(host))
    return bits && /^127\.|^\[::1\]$/.test(host) ? ["localhost"] : ["localhost", "127.0.0.1", "[::1]"];
  if (bits === undefined || !host.startsWith("[")) return [];
  return Object.entries(CARRIERS).flatMap(([range, at]) => (patternOf(range)?.fits(host) ? ipv4At(bits, at) : []));
}

/** Whether an entry surely covers the endpoint, as one that lets something through must. */
export function isListed(entries: readonly string[], { host, port }: Endpoint): boolean {
  const covers = (pattern?: HostPattern): boolean =>
    pattern !== undefined && (pattern.port === undefined || pattern.port === port) && pattern.fits(host);
  return isWorkedOut(host) && entries.some((entry) => covers(patternOf(entry)));
}

/** The first entry that may cover the endpoint, which is enough for one that restricts. */
export function restrictingEntry(entries: readonly string[], { host, port }: Endpoint): string | undefined {
  const hosts = [host, ...aliasesOf(host)];
  return entries.find((entry) => {
    const pattern = patternOf(entry);
    // Nobody means this machine by "everywhere".
    if (pattern === undefined || (entry.trim() === "*" && isLoopback(host))) return false;
    return (pattern.port === undefined || port === undefined || pattern.port === port) && hosts.some(pattern.fits);
  });
}

export function isPrivate(address: string): boolean {
  return restrictingEntry(PRIVATE.split(/\s+/), { host: address }) !== undefined;
}
