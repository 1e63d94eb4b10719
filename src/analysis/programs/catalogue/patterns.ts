// The word patterns that catalogue entries are written in. Letter case never matters.

/** `a|b` gives aliases, `*` is any text, and `rem[ove]` may be cut short inside the brackets. */
export function wordMatches(pattern: string, word: string): boolean {
  const text = word.toLowerCase();
  return pattern
    .toLowerCase()
    .split("|")
    .some((choice) => {
      const bracket = choice.indexOf("[");
      if (bracket >= 0)
        return text.length >= bracket && choice.replaceAll("[", "").replaceAll("]", "").startsWith(text);
      return choice.includes("*") ? fitsAround(choice.split("*"), text) : choice === text;
    });
}

function fitsAround([first = "", ...pieces]: readonly string[], text: string): boolean {
  const last = pieces.pop() ?? "";
  let at = first.length;
  for (const piece of pieces) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at + last.length <= text.length;
}

/** No program nests its subcommands deeper. */
const MOST_SKIPPED_WORDS = 6;

/** How many of the first words fit a pattern of several, where `word?` is optional and `**` is any words. */
export function matchWords(pattern: string, words: readonly string[]): number | undefined {
  const parts = pattern === "" ? [] : pattern.split(" ");
  const from = (part: number, at: number): number | undefined => {
    const wanted = parts[part];
    if (wanted === undefined) return at;
    if (wanted === "**") {
      for (let skipped = 0; skipped <= MOST_SKIPPED_WORDS; skipped++) {
        const end = from(part + 1, at + skipped);
        if (end !== undefined) return end;
      }
      return;
    }
    const optional = wanted.endsWith("?");
    const word = words[at];
    const fits = word !== undefined && wordMatches(optional ? wanted.slice(0, -1) : wanted, word);
    return (fits ? from(part + 1, at + 1) : undefined) ?? (optional ? from(part + 1, at) : undefined);
  };
  return from(0, 0);
}
