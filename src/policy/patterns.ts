// The small languages that a policy is written in: wildcards, domains and regular expressions.
import { hostOf, isInDomain } from "../common/hosts.ts";
import { matchesSequence } from "../common/sequence.ts";

/** `*` is any text, and `?` any one character. */
export function matchesWildcard(pattern: string, text: string): boolean {
  return matchesSequence(pattern, text, "*", (part, character) => part === "?" || part === character);
}

export function isDomain(text: string): boolean {
  return /^(?:\[[\da-f:.]+\]|[^\s/:@*?#\\.,][^\s/:@*?#\\,]*)$/i.test(text);
}

export function isInDomains(host: string, domains: readonly string[]): boolean {
  return domains.some((domain) => isInDomain(host, hostOf(domain)));
}

/** Takes leading flags as Python and Go write them, such as `(?i)`. */
export function compileRegex(source: string): RegExp {
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  return new RegExp(source.slice(prefix.length), flags);
}

export function isRegex(source: string): boolean {
  try {
    compileRegex(source);
    return true;
  } catch {
    return false;
  }
}

/** Looks up a name that came from outside, which may be `constructor` or `__proto__`. */
export function entryOf<Value>(table: Readonly<Record<string, Value>> | undefined, name: string): Value | undefined {
  return table !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}
