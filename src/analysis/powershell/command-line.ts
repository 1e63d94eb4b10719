// Windows hands a program one line of text. These go between that line and words.

/** Splits a line as the C runtime does: a backslash is plain except before a quote. */
export function splitCommandLine(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quoted = false;
  for (const [piece] of line.matchAll(/\\+"?|"|[ \t]+|[^\\" \t]+/g)) {
    if (!quoted && /^[ \t]/.test(piece)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else if (piece.endsWith('"')) {
      const backslashes = piece.length - 1;
      word = (word ?? "") + "\\".repeat(backslashes >> 1) + (backslashes % 2 ? '"' : "");
      if (backslashes % 2 === 0) quoted = !quoted;
    } else word = (word ?? "") + piece;
  }
  return word === undefined ? words : [...words, word];
}

/** The command that `cmd /c` runs when given these words. It drops a quote at the start, along with the last one. */
export function commandForCmd(words: readonly string[]): string {
  const line = words.map((word) => (word === "" || /[ \t]/.test(word) ? `"${word}"` : word)).join(" ");
  const isQuotedProgram = /^"(?:[a-z]:|\.{0,2})[\\/][^"&<>()@^|]*\.(?:exe|bat|cmd)"[^"]*$/i.test(line);
  const last = line.lastIndexOf('"');
  if (!line.startsWith('"') || isQuotedProgram) return line;
  return last === 0 ? line.slice(1) : line.slice(1, last) + line.slice(last + 1);
}

export interface Switches {
  readonly operands: readonly string[];
  /** By lower-case name, with no slash. */
  readonly given: ReadonlyMap<string, string>;
}

/** Reads `/s`, `/s/q`, `/name:value` and Git Bash's `//s`. Those in `valued` take the next word. */
export function readSwitches(args: readonly string[], valued: readonly string[] = []): Switches {
  const operands: string[] = [];
  const given = new Map<string, string>();
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const [, name, value] = /^(?:\/\/?|-)([a-z?-]{1,16})(?::(.*))?$/is.exec(arg) ?? [];
    if (name !== undefined) {
      const key = name.toLowerCase();
      given.set(key, value ?? (valued.includes(key) ? (args[++index] ?? "") : ""));
    } else if (/^\/(?:\/[a-z]){1,9}$|^(?:\/[a-z]){2,9}$/i.test(arg)) {
      for (const letter of arg.toLowerCase().split("/")) given.set(letter, "");
    } else operands.push(arg);
  }
  return { operands, given };
}
