// The small languages that a policy is written in: wildcards, domains and regular expressions.
import { hostOf, isInDomain } from "../common/hosts.ts";

/** `star` stands for any run of items. It never backtracks further than the last star, so no pattern is exponential. */
export function matchesSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  fits: (part: string, item: string) => boolean,
): boolean {
  let at = 0;
  let inPattern = 0;
  let lastStar = -1;
  let resume = 0;
  while (at < items.length) {
    const part = pattern[inPattern];
    if (part === star) {
      lastStar = inPattern++;
      resume = at;
    } else if (part !== undefined && fits(part, items[at] ?? "")) {
      inPattern++;
      at++;
    } else if (lastStar >= 0) {
      inPattern = lastStar + 1;
      at = ++resume;
    } else return false;
  }
  while (pattern[inPattern] === star) inPattern++;
  return inPattern === pattern.length;
}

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
