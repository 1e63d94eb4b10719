// Finding the line to show for a finding.

const LONGEST_CLUE = 200;

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** The line that holds the most of these clues. */
export function bestLine(lines: readonly string[], clues: readonly string[]): number | undefined {
  const usable = clues.filter((clue) => clue !== "" && clue.length <= LONGEST_CLUE);
  let [best, most] = [0, 0];
  for (let line = 1; line <= lines.length && usable.length > 0; line++) {
    const text = lines[line - 1] ?? "";
    const held = usable.reduce((sum, clue) => sum + (text.includes(clue) ? clue.length : 0), 0);
    if (held > most) [best, most] = [line, held];
  }
  return best || undefined;
}
