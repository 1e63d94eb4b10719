// Text that may be a secret because of what stands before it. Too loose to judge a call by, and right for hiding.
import { isSecretName } from "./variables.ts";

export interface Span {
  readonly value: string;
  readonly index: number;
}

/** A pattern, after lower-case words of which any match holds one. Compiling it costs a hook more than looking for those. */
export type Hinted = readonly [hints: readonly string[], pattern: RegExp];

/** Any name that `isSecretName` accepts holds one of these. */
export const NAME_HINTS: readonly string[] =
  "key token secret pass pwd auth cred bearer cookie dsn jwt pat connection webhook".split(" ");

/** The matches of those patterns whose hints `text` holds. */
export function hintedMatcher(
  text: string,
): (hints: readonly string[], pattern: RegExp | (() => RegExp)) => Iterable<RegExpExecArray> {
  const lower = text.toLowerCase();
  return (hints, pattern) =>
    hints.some((hint) => lower.includes(hint)) ? text.matchAll(pattern instanceof RegExp ? pattern : pattern()) : [];
}

/** Each ends where a value starts. A captured name must be a credential's. */
const LEADS: readonly Hinted[] = [
  [NAME_HINTS, /(?<![\w.-])([\w.-]{3,80})\\?["']?\]?[ \t]{0,8}(?::=|=>|[=:])[ \t]{0,8}/g],
  [NAME_HINTS, /\s--?([\w-]{3,40})(?<!-stdin) {1,8}(?!-)/g],
  [["set ", "setx ", "env "], /\b(?:setx?|ENV) {1,8}(?:-\w+ )?\S{0,100}?([\w.-]{3,80}) {1,8}(?!-)/g],
  [["authorization"], /\bauthorization: {0,8}[\w-]{2,20} /gi],
  [["identified", "password"], /\b(?:identified by|password) {1,8}(?=\\?["'])/gi],
  [["pass:", "pass="], /\s-pass(?:in|out)? {1,8}pass:|\bpass=/gi],
  [["login"], /\b(?:docker|podman|helm|az|oc|cf)\b[^\n|;&]{0,20} login\b[^\n|;&]{0,200}?\s-p {0,8}/g],
  [["mysql", "mariadb", "sshpass"], /\b(?:mysql\w*|mariadb|sshpass)\b[^\n|;&]{0,200}?\s-p ?/g],
  [["redis-cli"], /\bredis-cli\b[^\n|;&]{0,200}?\s(?:-a|--pass) {1,8}/g],
  [
    ["sudo -s", "-stdin", "--with-token"],
    /\b(?:echo|printf) (?:-n )?(?=[^\n|;&]{1,200}\| ?(?:sudo -S|[^\n|;&]{0,200}--(?:password-stdin|with-token)))/g,
  ],
  [["key=", "sig=", "signature="], /[?&](?:key|sig|signature|x-(?:amz|goog)-signature)=/gi],
  [["hooks"], /hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\//g],
];

/** Each captures a value that does not end as a word would. */
const ENCLOSED: readonly Hinted[] = [
  [["cookie:"], /\bcookie: {0,8}([^\s"';|&$][^\s"';|&]*(?:; ?[\w.-]+=[^\s"';|&]*){0,200})/gi],
  [["@"], /:\/\/[^\s/:@]{0,200}:(?!\$\{?[A-Z_]|\d+\/)([^\s"']{1,200})@[\w[]/g],
  [["@"], /:\/\/([\w-]{20,200})[:@]/g],
  // The names of hosts and programs are put in lower case, where these tokens lose their shape and little else.
  [["akia", "asia", "aiza"], /(?<![a-z\d])((?:akia|asia(?=[a-z]{0,15}\d))[a-z\d]{16}|aiza[\w-]{35})(?![a-z\d])/g],
];

export const LIKELY_HINTS: readonly string[] = [...LEADS, ...ENCLOSED].flatMap(([hints]) => hints);

/** A quote before a space closes a string, as in `grep "token=" a`: the rest of the command is no value. */
const VALUE =
  /(?!\\?["'][\s;|])(?:\\"((?:[^"\\\n]|\\[^"\n]){0,20000})|"((?:[^"\\\n]|\\.){0,20000})|'([^'\n]{0,20000})|((?:[^\s"'&;\\]|\\[^"\n]){1,20000}))/y;
/** What names a secret, or introduces one, is worth showing. */
const NOT_A_VALUE =
  /^(?:\$\{?[A-Z_][A-Z\d_]*\}?|true|false|null|none|undefined|string|[Bb]earer|[Bb]asic|[Tt]oken)[,})]*$|^\$(?:\(|\{\{)|^(?:process\.env|os\.)|^$/;

function valuesAfter(leads: Iterable<RegExpExecArray>, text: string): Span[] {
  const found: Span[] = [];
  let covered = 0;
  for (const { 0: head, 1: name, index } of leads) {
    const start = index + head.length;
    // Skipping what is already hidden keeps "token=token=…" linear.
    if (start < covered || (name !== undefined && !isSecretName(name))) continue;
    VALUE.lastIndex = start;
    const [whole = "", ...forms] = VALUE.exec(text) ?? [];
    const value = forms.find((form) => form !== undefined) ?? "";
    covered = start + whole.length;
    if (!NOT_A_VALUE.test(value)) found.push({ value, index: covered - value.length });
  }
  return found;
}

export function findLikelySecrets(text: string): Span[] {
  const matches = hintedMatcher(text);
  const enclosed = ENCLOSED.flatMap((row) => [...matches(...row)]).map(({ 0: whole, 1: value = "", index }) => ({
    value,
    index: index + whole.lastIndexOf(value),
  }));
  return [...LEADS.flatMap((lead) => valuesAfter(matches(...lead), text)), ...enclosed];
}
