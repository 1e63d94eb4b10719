import { isKnown, replaceUnknown, UNKNOWN } from "./unknown.ts";

const AUTHORITY = /^(?:[a-z][\w+.-]*:\/\/|\/\/)?(?:[^/?#\\]*@)?(\[[^\]]*\]|[^/?#:\\]*)/i;
/** The URL parser would leave such a name as it is, and a hook can feel the cost of starting it. */
const PLAIN_NAME = /^(?:[a-z\d.-]*\.)?[a-z]+$/;

/** The host of a URL, of `user@host:path` or of a bare name: lower case, in ASCII, with no port or trailing dot. */
export function hostOf(address: string): string {
  if (PLAIN_NAME.test(address)) return address;
  const written = AUTHORITY.exec(address.trim())?.[1] ?? "";
  if (PLAIN_NAME.test(written)) return written;
  if (!isKnown(written)) return replaceUnknown(written, UNKNOWN).toLowerCase();
  // The URL parser settles numeric, escaped and international spellings.
  const host = URL.canParse(`http://${written}`) ? new URL(`http://${written}`).hostname : written.toLowerCase();
  return host.endsWith(".") ? host.slice(0, -1) : host;
}

export function isLoopback(host: string): boolean {
  return /^(?:(?:.*\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\]|host\.docker\.internal)$/.test(
    host,
  );
}

/** Whether `host` is `domain` or one of its subdomains. */
export function isInDomain(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}
