import type { LineFilter } from "../model/origin.ts";
import { isKnown } from "./unknown.ts";

function compile({ pattern, ignoreCase }: LineFilter): RegExp | undefined {
  const insensitive = ignoreCase || pattern.startsWith("(?i)");
  try {
    return isKnown(pattern) ? new RegExp(pattern.replace(/^\(\?i\)/, ""), insensitive ? "gi" : "g") : undefined;
  } catch {
    return;
  }
}

/** What is left of these lines after each filter. A pattern that cannot be read lets everything through. */
export function filterLines(lines: readonly string[], filters: readonly LineFilter[]): readonly string[] {
  return filters.reduce((left, filter) => {
    const pattern = compile(filter);
    if (pattern === undefined) return left;
    if (filter.withNeighbours && !filter.inverted) return left.some((line) => line.search(pattern) >= 0) ? left : [];
    if (filter.onlyMatch && !filter.inverted) return left.flatMap((line) => line.match(pattern) ?? []);
    return left.filter((line) => line.search(pattern) >= 0 !== filter.inverted);
  }, lines);
}
