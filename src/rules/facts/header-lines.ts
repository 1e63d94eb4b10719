// Whether the filters after `curl -v` drop the lines that show a request header.
import { filterLines } from "../../common/line-filters.ts";
import type { LineFilter, Origin } from "../../model/origin.ts";

/** Each choice starts with the mark of a response line, which no request line and no token holds. */
const ONLY_RESPONSES = /^\^?<(?![*?{])[^|]*(?:\|\^?<(?![*?{])[^|]*)*$|^\^?< [^|()]*\([\w|-]+\)[^|()]*$/;

function drops(filter: LineFilter, header: string): boolean {
  if (!filter.inverted) return ONLY_RESPONSES.test(filter.pattern);
  // The value is not known, so the match must not depend on it. Over HTTP/2 a header is also traced in lower case.
  const starts = [`> ${header}: `, `* [HTTP/2] [1] [${header.toLowerCase()}: `, `* h2 [${header.toLowerCase()}: `];
  return !/\$|\(\?[!=]/.test(filter.pattern) && filterLines(starts, [filter]).length === 0;
}

export function isFilteredOut({ header = "", filters = [] }: Origin): boolean {
  // After a filter that rewrites lines, nothing is known of how they start.
  const rewrites = filters.findIndex(({ pattern, onlyMatch }) => pattern === "" || onlyMatch);
  return filters
    .slice(0, rewrites < 0 ? undefined : rewrites)
    .some((filter) => !filter.withNeighbours && drops(filter, header));
}
