// The small languages that a policy is written in: wildcards, domains and regular expressions.
import { hostOf, isInDomain } from "../common/hosts.ts";

/** `*` is any text and `?` any one character. It never backtracks further than the last star. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let at = 0;
  let inPattern = 0;
  let star = -1;
  let resume = 0;
  while (at < text.length) {
    if (pattern[inPattern] === "*") {
      star = inPattern++;
      resume = at;
    } else if (pattern[inPattern] === "?" || pattern[inPattern] === text[at]) {
      inPattern++;
      at++;
    } else if (star >= 0) {
      inPattern = star + 1;
      at = ++resume;
    } else return false;
  }
  while (pattern[inPattern] === "*") inPattern++;
  return inPattern === pattern.length;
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
