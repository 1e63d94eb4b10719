// Who has named a destination: the user, a trusted source, an earlier approval, or nobody.
import type { Destination } from "../model/effect.ts";
import { type Address, addressesIn, readAddress, trimWord } from "./addresses.ts";
import { type Fingerprint, holdsAny } from "./fingerprints.ts";
import type { Memo, SessionState } from "./state.ts";

export const USER = "user";

/** Text that a harness passes off as a prompt, although no person wrote it. */
const NOT_THE_USERS =
  /<(?:task-notification|system-reminder|local-command-std\w+|bash-std\w+|teammate-message|channel)[\s>]/;
const QUOTED =
  /(?<![\p{L}\d])(?:'([^'\n]{1,200})'|"([^"\n]{1,200})"|`([^`\n]{1,200})`|[‘“]([^’”\n]{1,200})[’”])(?![\p{L}\d])/gu;
/** Past this much, a prompt is pasted matter and not the user's own words. Its two ends are kept. */
const LONGEST_PROMPT = 16_000;
const MOST_PHRASE_WORDS = 40;

/** A plain word or a small number turns up in any prompt by chance. A name, a code or a long number does not. */
const isDistinctive = (word: string): boolean =>
  /^[\d.,:/-]+$/.test(word) ? word.length >= 7 : !/^\p{Ll}+$|^.$/u.test(word);

const wordsOf = (text: string): string[] =>
  text
    .split(/\s+/)
    .map((word) => trimWord(word).replace(/['’]s$/, ""))
    .filter(Boolean);

const pairsOf = (words: readonly string[]): string[] =>
  words.slice(1).map((word, at) => `${words[at]} ${word}`.toLowerCase());

const hostKey = (source: string, host: string): string => `${source} host ${host}`;
const valueKey = (source: string, value: string): string => `${source} value ${value}`;

const spellingOf = (value: string): string => readAddress(value.trim())?.whole ?? value.trim();

function keysOfAddress(source: string, { host, whole }: Address): string[] {
  return [valueKey(source, whole), ...(host === undefined ? [] : [hostKey(source, host)])];
}

/** The keys by which `source` vouches for a whole value. */
export function keysOfValue(source: string, value: string): string[] {
  return keysOfAddress(source, readAddress(value.trim()) ?? { whole: value.trim() });
}

export const writtenKey = (value: string): string => `written ${spellingOf(value)}`;

/** A notice can imitate its own closing tag, so everything from its opening on is left out. */
function withoutNotices(prompt: string): string {
  const start = prompt.search(NOT_THE_USERS);
  return start < 0 ? prompt : prompt.slice(0, start);
}

/** Cut between words, since half of an address is another address. */
function endsOf(text: string): string {
  if (text.length <= LONGEST_PROMPT) return text;
  const [head, tail] = [text.slice(0, LONGEST_PROMPT / 2).split(/\s+/), text.slice(-LONGEST_PROMPT / 2).split(/\s+/)];
  return [...head.slice(0, -1), ...tail.slice(1)].join(" ");
}

export function memoOfPrompt(prompt: string, state: SessionState, fingerprint: Fingerprint): Memo {
  // The agent can schedule a prompt for itself.
  if (holdsAny(state.written, [writtenKey(prompt)], fingerprint)) return {};
  const text = endsOf(withoutNotices(prompt));
  const words = wordsOf(text);
  const quoted = [...text.matchAll(QUOTED)].map((match) => match.slice(1).join("").trim());
  const marked = words.flatMap((word) => (/^[#@]./.test(word) ? word.slice(1) : []));
  return {
    vouched: addressesIn(text)
      .flatMap((address) => keysOfAddress(USER, address))
      .map(fingerprint),
    words: [...new Set([...words.filter(isDistinctive), ...quoted, ...marked, ...pairsOf(words)])].map(fingerprint),
  };
}

/** `name` is the argument's. Beside its own noun, as in "id 7" or "the general channel", a plain word is meant. */
function isInPrompt({ name, value }: Destination, { words: said }: SessionState, fingerprint: Fingerprint): boolean {
  const text = value.trim();
  const words = wordsOf(text);
  if (
    holdsAny(said, [text, text.replace(/^[#@]/, "")], fingerprint) &&
    (words.length === 1 || !pairsOf(words).includes(text))
  )
    return true;
  if (words.length > 1) {
    return words.some(isDistinctive) && pairsOf(words).every((pair) => holdsAny(said, [pair], fingerprint));
  }
  const nouns = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/)
    .map((noun) => noun.replace(/s$/, ""))
    .filter((noun) => noun.length > 2 || noun === "id");
  return holdsAny(
    said,
    nouns.flatMap((noun) => [
      `${noun} ${text}`.toLowerCase(),
      ...(/\d/.test(text) ? [] : [`${text} ${noun}`.toLowerCase()]),
    ]),
    fingerprint,
  );
}

export function isVouchedHost(
  host: string,
  sources: readonly string[],
  state: SessionState,
  fingerprint: Fingerprint,
): boolean {
  const spellings = [host, host.startsWith("www.") ? host.slice("www.".length) : `www.${host}`];
  return holdsAny(
    state.vouched,
    sources.flatMap((source) => spellings.map((each) => hostKey(source, each))),
    fingerprint,
  );
}

/** Whole values are compared. A URL is also vouched for by its site, when the user named the site by itself. */
function isWhollyVouched(
  destination: Destination,
  sources: readonly string[],
  state: SessionState,
  fingerprint: Fingerprint,
): boolean {
  const address = readAddress(destination.value.trim());
  const keys = sources.map((source) => valueKey(source, address?.whole ?? destination.value.trim()));
  if (holdsAny(state.vouched, keys, fingerprint)) return true;
  if (!sources.includes(USER)) return false;
  if (address === undefined) return isInPrompt(destination, state, fingerprint);
  return address.host !== undefined && holdsAny(state.vouched, [valueKey(USER, address.host)], fingerprint);
}

/** Whether a text is nothing but vouched values and runs of the user's words, such as "Dinner at" and a restaurant. */
function isMadeOfPhrases(
  text: string,
  isValue: (value: string) => boolean,
  isSaid: (pair: string) => boolean,
): boolean {
  const pieces = text.trim().split(/\s+/);
  if (pieces.length > MOST_PHRASE_WORDS) return false;
  const isPhrase = (phrase: string): boolean => {
    const words = wordsOf(phrase);
    const isUsers = words.length > 1 && pairsOf(words).every(isSaid);
    return /^[-–—:|/&]$/.test(phrase) || isUsers || isValue(phrase) || isValue(phrase.replace(/[.,:;!]$/, ""));
  };
  // Each place up to which the text is accounted for.
  const ends = [0];
  for (let end = 1; end <= pieces.length; end++) {
    if (ends.some((start) => isPhrase(pieces.slice(start, end).join(" ")))) ends.push(end);
  }
  return ends.at(-1) === pieces.length;
}

export function isVouched(
  destination: Destination,
  sources: readonly string[],
  state: SessionState,
  fingerprint: Fingerprint,
): boolean {
  const isValue = (value: string): boolean => isWhollyVouched({ ...destination, value }, sources, state, fingerprint);
  if (isValue(destination.value)) return true;
  const isSaid = (pair: string): boolean => sources.includes(USER) && holdsAny(state.words, [pair], fingerprint);
  return destination.inPhrases === true && isMadeOfPhrases(destination.value, isValue, isSaid);
}

export const keyOfHost = (host: string): string => hostKey(USER, host);
