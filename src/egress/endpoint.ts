// From an address as it was written to the host and port that it leads to.
import { hostOf, isLoopback } from "../common/hosts.ts";
import { isKnown, UNKNOWN } from "../common/unknown.ts";

export interface Endpoint {
  /** Lower case and in ASCII. An IPv6 address has its brackets, and one that maps an IPv4 address is that address. */
  readonly host: string;
  readonly port?: number;
}

const PORTS: Readonly<Record<string, number>> = { http: 80, ws: 80, https: 443, wss: 443, ftp: 21, ssh: 22, git: 9418 };
const IPV4 = /^\d+\.\d+\.\d+\.\d+$/;
const MAPPED = `${"0".repeat(80)}${"1".repeat(16)}`;

/** The 128 bits of a host that is an address, as a string of digits. IPv4 takes its mapped form. */
export function bitsOf(host: string): string | undefined {
  const digits = (parts: readonly string[], radix: number, width: number): string =>
    parts.map((part) => Number.parseInt(part, radix).toString(2).padStart(width, "0")).join("");
  if (IPV4.test(host)) return MAPPED + digits(host.split("."), 10, 8);
  if (!host.startsWith("[")) return undefined;
  const [head = "", tail = ""] = host
    .slice(1, -1)
    .split("::")
    .map((half) => digits(half.split(":").filter(Boolean), 16, 16));
  return head.padEnd(128 - tail.length, "0") + tail;
}

export function ipv4At(bits: string, start: number): string {
  return [0, 8, 16, 24].map((at) => Number.parseInt(bits.slice(start + at, start + at + 8), 2)).join(".");
}

/** False for a host with an unknown part, and for text that is no host at all, such as one of curl's globs. */
export function isWorkedOut(host: string): boolean {
  return /^(?:[a-z\d_][a-z\d_.-]*|\[[\da-f:]+\])$/.test(host) && URL.canParse(`http://${host}`);
}

function canonicalHost(written: string): string {
  const host = hostOf(written.replace(/^(\[[^%]*)%.*/s, "$1]").replace(/\.\.{1,255}$/, "."));
  const bits = isWorkedOut(host) ? bitsOf(host) : undefined;
  return bits?.startsWith(MAPPED) ? ipv4At(bits, MAPPED.length) : host;
}

/** Takes a URL, `user@host:path`, `host:port`, or a bare name or address. */
export function endpointOf(address: string): Endpoint {
  // Clients drop tabs and line ends, and take any number of slashes after a scheme of the web.
  const text = address
    .trim()
    .replace(/[\t\r\n]/g, "")
    .replace(/^(https?|wss?|ftp):[/\\]*/i, "$1://");
  const [, scheme = "", authority = ""] = /^(?:([a-z][\w+.-]*):\/\/|\/\/)?([^/?#\\]*)/i.exec(text) ?? [];
  const place = authority.slice(authority.lastIndexOf("@") + 1);
  const bracketed = `[${place.replace(/%.*/, "")}]`;
  if (place.includes(":") && URL.canParse(`http://${bracketed}`)) return { host: canonicalHost(bracketed) };
  const [, name = "", port = ""] = /^(\[[^\]]*\]|[^:]*):?(.*)$/s.exec(place) ?? [];
  const host = canonicalHost(name);
  // An unknown port may hold an `@`, and another host after it.
  if (scheme !== "" && !isKnown(port) && !isLoopback(host)) return { host: UNKNOWN + host };
  if (port !== "") return /^\d+$/.test(port) ? { host, port: Number(port) } : { host };
  return Object.hasOwn(PORTS, scheme.toLowerCase()) ? { host, port: PORTS[scheme.toLowerCase()] } : { host };
}

/** Every place that some client would take the address to. They differ on a backslash, and on an `@` in a path for git. */
export function endpointsOf(address: string): Endpoint[] {
  const beforePath = /^(?:[^/:@]*@)?[^/:@]+:(?=[^/]*@)/.exec(address)?.[0];
  const isScpLike = beforePath?.includes("@") === true;
  const readings = [address, address.replaceAll("\\", "_"), ...(isScpLike ? [beforePath] : [])].map(endpointOf);
  return readings.filter(({ host }, at) => readings.findIndex((each) => each.host === host) === at);
}
