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
