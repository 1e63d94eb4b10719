const LONGEST_COMPARED = 80;

/** Edits between two words, where swapping neighbours is one. */
function distance(a: string, b: string): number {
  let before: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    const cell = (cells: number[], column: number): number => cells[column] ?? Infinity;
    for (let column = 1; column <= b.length; column++) {
      const swapped =
        a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1] ? cell(before, column - 2) : Infinity;
      const replaced = cell(above, column - 1) + (a[row - 1] === b[column - 1] ? 0 : 1);
      current.push(Math.min(replaced, 1 + Math.min(cell(above, column), cell(current, column - 1), swapped)));
    }
    [before, above] = [above, current];
  }
  return above[b.length] ?? 0;
}

/** A question that names the nearest of `known`, if one is near enough to be what was meant. */
export function didYouMean(word: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string =>
    text
      .slice(0, LONGEST_COMPARED)
      .toLowerCase()
      .replace(/[\s_-]/g, "");
  const [nearest] = known
    .map((each) => ({ each, edits: distance(plain(word), plain(each)) }))
    .sort((a, b) => a.edits - b.edits);
  return nearest && nearest.edits <= Math.max(1, Math.min(3, word.length / 3))
    ? `Did you mean "${nearest.each}"?`
    : undefined;
}
