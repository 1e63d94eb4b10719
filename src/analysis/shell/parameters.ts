// `$name` and `${name...}`.
import type { ParameterDefaultOperation, ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { globMatcher, hasGlob, unescapeGlob } from "../../common/glob-pattern.ts";
import { LIMITS, LimitError } from "../../common/limits.ts";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { isSecretName } from "../../secrets/variables.ts";
import { LONGEST_HINT } from "../programs/hidden-values.ts";
import { type Shell, STATE } from "./shell.ts";
import type { Value } from "./variables.ts";
import { expandZshParameter, selectAsZsh } from "./zsh-parameters.ts";
import { runsInZsh } from "./zsh-syntax.ts";

/** How to expand the words inside the braces. */
interface Inner {
  text(shell: Shell, word: Word): string;
  pattern(shell: Shell, word: Word): string;
}

/** Matching tries every length, so it is kept to values the size of a path. */
const LONGEST_MATCHED = 400;
/** An array named without one gives its first word in bash, and all its words in zsh. No index is spelled so. */
const NO_INDEX = "]";

function wordsOf(shell: Shell, name: string): Value {
  const { variables } = shell;
  if (name === "@" || name === "*") return variables.get(STATE.arguments);
  if (name === "#") return [String(variables.get(STATE.arguments).length)];
  if (/^[1-9]\d*$/.test(name)) return variables.get(STATE.arguments).slice(Number(name) - 1, Number(name));
  if (name === "PWD" && !variables.isSet(name)) return [shell.text(STATE.cwd)];
  return variables.get(name);
}

/** Under `set -u` or `:?` an unset variable stops the script, so it cannot turn out empty. */
function neverEmpty(shell: Shell, words: Value): Value {
  const { placeholders } = shell.base;
  if (words.length === 0) return [UNKNOWN];
  return words.map((word) =>
    placeholders.replace(word, ({ unseen, ...rest }) => (unseen ? placeholders.create(rest) : undefined)),
  );
}

function select(shell: Shell, words: Value, index: string, quoted: boolean): Value {
  if (index === "@" || (index === "*" && !quoted)) return words;
  if (index === "*") return [words.join(shell.text("IFS").slice(0, 1))];
  if (index === NO_INDEX) return words.length > 1 && !runsInZsh(shell.base) ? words.slice(0, 1) : words;
  const isCounted = words.length !== 1 || isKnown(words[0] ?? "");
  if (isCounted && /^\d+$/.test(index) && runsInZsh(shell.base)) return selectAsZsh(words, Number(index));
  if (isCounted && /^-?\d+$/.test(index))
    return index === "-1" ? words.slice(-1) : words.slice(Number(index), Number(index) + 1);
  return index === "0" ? words : [shell.base.placeholders.anyLineOf(words.join("\n"))];
}

const indexFor = (name: string): string => (name === "@" || name === "*" ? name : NO_INDEX);

function finish(shell: Shell, words: Value, index: string): Value {
  if (index === "@") return words;
  if (shell.isOn("nounset")) return neverEmpty(shell, words);
  return words.length === 0 ? [""] : words;
}

export function readParameter(shell: Shell, name: string, quoted: boolean): Value {
  return finish(shell, select(shell, wordsOf(shell, name), indexFor(name), quoted), indexFor(name));
}

/** The words that it expands to, or the operand that takes their place. */
export function expandParameter(
  shell: Shell,
  part: ParameterExpansionPart,
  quoted: boolean,
  inner: Inner,
): Value | Word {
  const { parameter, prefix, operation } = part;
  if (parameter === "" || (parameter === "$" && operation?.type === "Unknown"))
    return expandZshParameter(shell, part.text, inner.text);
  const index = part.index ? inner.text(shell, part.index) : indexFor(parameter);
  let words = select(shell, wordsOf(shell, parameter), index, quoted);
  if (prefix === "#")
    return [words.every(isKnown) ? String(part.index ? words.length : (words[0] ?? "").length) : UNKNOWN];
  if (prefix === "!") {
    const [name = ""] = words;
    // A name that was picked out of a list of settings gives that list's value back.
    const lists = shell.base.placeholders.originsOf(part.index ? "" : name).filter(({ opaque }) => opaque);
    const unknown = shell.base.placeholders.from(lists.map((origin) => ({ ...origin, opaque: false })));
    words = !part.index && /^\w+$/.test(name) ? wordsOf(shell, name).slice(0, 1) : [unknown];
  }
  if (operation?.type === "Default") return withDefault(shell, parameter, words, operation, inner);
  if (operation?.type === "Slice" && (index === "@" || index === "*")) {
    const all = part.index ? words : [shell.text("0"), ...words];
    return (
      slice(all, inner.text(shell, operation.offset), operation.length && inner.text(shell, operation.length)) ?? [
        shell.base.placeholders.derived(...words),
      ]
    );
  }
  words = finish(shell, words, index);
  if (operation === undefined) return words;
  const change = changeFor(shell, operation, inner);
  return words.map((word) => change(word) ?? shell.base.placeholders.derived(word));
}

function withDefault(
  shell: Shell,
  name: string,
  words: Value,
  { operator, operand }: ParameterDefaultOperation,
  inner: Inner,
): Value | Word {
  const text = words.join("");
  // A variable that the hook cannot see is most likely unset. A secret is taken to be set, since it could be printed.
  const unseen = shell.base.placeholders.within(text).some((unknown) => unknown.unseen === name);
  const missing = words.length === 0 || (operator.startsWith(":") && text === "");
  if (operator.endsWith("+")) return missing ? [""] : operand;
  if (operator.endsWith("?")) {
    inner.text(shell, operand);
    const checked = neverEmpty(shell, missing ? [] : words);
    if (unseen) shell.variables.set(name, checked);
    return checked;
  }
  if (!missing && !(unseen && !isSecretName(name) && operand.text !== "")) {
    if (!isKnown(text)) inner.text(shell, operand);
    return words;
  }
  if (operator.endsWith("-")) return operand;
  const value = [inner.text(shell, operand)];
  shell.variables.set(name, value);
  return value;
}

function slice<Sliced extends { length: number; slice(start: number, end?: number): Sliced }>(
  whole: Sliced,
  offset: string,
  length: string | undefined,
): Sliced | undefined {
  const [from, count] = [Number(offset), Number(length ?? whole.length)];
  if (!Number.isInteger(from) || !Number.isInteger(count)) return;
  const start = from < 0 ? whole.length + from : from;
  return start < 0 ? whole.slice(0, 0) : whole.slice(start, count < 0 ? count : start + count);
}

/** What an operation does to one word. Undefined means that it cannot be worked out. */
function changeFor(shell: Shell, operation: ParameterOperation, inner: Inner): (word: string) => string | undefined {
  const { placeholders } = shell.base;
  switch (operation.type) {
    case "Slice": {
      const offset = inner.text(shell, operation.offset);
      const length = operation.length && inner.text(shell, operation.length);
      // Only a slice near either end is a hint. Slices from the middle would add up to the whole.
      const shown = Number(offset) < 0 ? -Number(offset) : Number(offset) + Number(length);
      return (word) =>
        isKnown(word)
          ? slice(word, offset, length)
          : shown > 0 && shown <= LONGEST_HINT
            ? placeholders.opaque(word)
            : undefined;
    }
    case "Remove": {
      const pattern = inner.pattern(shell, operation.operand);
      const { operator } = operation;
      const leavesName = operator[0] === "%" && /^\\?=\*$/.test(pattern);
      return (word) => {
        if (isKnown(word + pattern)) return replaceMatch(word, pattern, "", operator[0] ?? "", operator.length === 2);
        const isSetting = leavesName && placeholders.originsOf(word).some(({ kind }) => kind !== "variable");
        return isSetting ? placeholders.opaque(word) : undefined;
      };
    }
    case "Replace": {
      const pattern = inner.pattern(shell, operation.pattern);
      const replacement = inner.text(shell, operation.replacement);
      return (word) =>
        isKnown(word + pattern)
          ? replaceMatch(word, pattern, replacement, operation.operator.slice(1), true)
          : undefined;
    }
    case "CaseModification": {
      const { operator } = operation;
      const recase = (text: string): string => (operator[0] === "^" ? text.toUpperCase() : text.toLowerCase());
      return (word) => (operator.length === 2 ? recase(word) : recase(word.slice(0, 1)) + word.slice(1));
    }
    default:
      return () => undefined;
  }
}

/** `where` is `#` for the start, `%` for the end, `/` for everywhere, or empty for the first match. */
function replaceMatch(
  word: string,
  pattern: string,
  replacement: string,
  where: string,
  longest: boolean,
): string | undefined {
  const anchored = where === "#" || where === "%";
  if (!anchored && !hasGlob(pattern)) {
    if (pattern === "") return word;
    if (where !== "/") return word.replace(unescapeGlob(pattern), () => replacement);
    const pieces = word.split(unescapeGlob(pattern));
    if (pieces.length * replacement.length > LIMITS.expandedCharacters)
      throw new LimitError("limit", "it expands to too much text");
    return pieces.join(replacement);
  }
  if (word.length > LONGEST_MATCHED) return;
  const matches = globMatcher(pattern);
  const lengths = Array.from({ length: word.length + 1 }, (_, at) => (longest ? word.length - at : at));
  if (anchored) {
    const size = lengths.find((each) => matches(where === "#" ? word.slice(0, each) : word.slice(word.length - each)));
    if (size === undefined) return word;
    return where === "#" ? replacement + word.slice(size) : word.slice(0, word.length - size) + replacement;
  }
  let result = "";
  for (let at = 0; at < word.length;) {
    const size = lengths.find((each) => each > 0 && at + each <= word.length && matches(word.slice(at, at + each)));
    if (size !== undefined && where === "") return result + replacement + word.slice(at + size);
    result += size === undefined ? word[at] : replacement;
    at += size ?? 1;
  }
  return result;
}
