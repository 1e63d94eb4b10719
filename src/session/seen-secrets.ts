// Secret values that have reached the agent, and finding one again in what it sends.
import { readingsOf } from "../secrets/encodings.ts";
import { findSecrets, type SecretValue, SHORTEST_SECRET } from "../secrets/values.ts";
import type { Fingerprint } from "./fingerprints.ts";
import type { SeenSecret } from "./state.ts";

const LONGEST_SECRET = 4_096;
const PLAIN_STAND_IN =
  /example|sample|dummy|change[-_]?me|your[-_]|placeholder|redacted|masked-secret|(.)\1{5}|123456|abcdef/i;

/** Whether a value is surely a credential. Code and test output are full of words that merely have such a name. */
export function looksReal({ value, label, issuer }: SecretValue): boolean {
  if (value.startsWith("-----BEGIN")) return value.length > 100;
  if (PLAIN_STAND_IN.test(value)) return false;
  if ((issuer?.token && new RegExp(issuer.token).test(value)) || label === "a web token") return true;
  const isRandom = /\d[a-z]|[a-z]\d+[a-z]/i.test(value) && !/\s|^[./~]|^\w+:\/\//.test(value);
  // A name in source code, such as exchangeX509Token, is mostly whole words.
  const words = /^[\w.]*[A-Z][a-z]{3}[\w.]*\W*$/.test(value.slice(0, 100))
    ? value.match(/(?:^|[A-Z])[a-z]{3,}/g)
    : null;
  const isName = (words?.join("").length ?? 0) > 0.55 * value.length;
  return isRandom && !isName && value.length >= (label.includes(" ") ? SHORTEST_SECRET : 16);
}

/** The secrets in text that came from a secret file or variable, where a plainer value, or a bare one, counts too. */
export function secretsInSource(text: string): SecretValue[] {
  const named = findSecrets(text).filter(
    ({ value }) => !PLAIN_STAND_IN.test(value) && (/\d/.test(value) || value.length >= 16),
  );
  const bare = [...text.matchAll(/^(?:\s{0,8}\d{1,6}[\t→])?([\w+/=.~-]{16,})\r?$/gm)].map((match) => ({
    value: match[1] ?? "",
    index: match.index,
    label: "a secret",
  }));
  return [...named, ...bare.filter(({ value }) => !/^\w+=./.test(value) && /\d/.test(value))];
}

function hintAt(text: string, start: number, seed: number): number {
  let hash = seed;
  for (let at = start; at < start + SHORTEST_SECRET; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 16;
}

const seedOf = (fingerprint: Fingerprint): number => Number.parseInt(fingerprint("hint").slice(0, 8), 16);

/** A token's prefix is common knowledge, so the rest gives it away. */
function randomPartOf(value: string): string[] {
  const part = /^(?:[a-z]+[-_]){1,3}([a-z\d]{16,200})$/i.exec(value)?.[1];
  return part !== undefined && /\d/.test(part) ? [part] : [];
}

/** `sources` are the hosts that handed the text out, and so may have their secrets back. */
export function toSeenSecrets(
  found: readonly SecretValue[],
  sources: readonly string[],
  fingerprint: Fingerprint,
): SeenSecret[] {
  if (found.length === 0) return [];
  const seed = seedOf(fingerprint);
  return found.flatMap(({ value, label, issuer }) => {
    // A private key may leave in pieces, or with its line ends changed.
    const pieces = value.startsWith("-----BEGIN")
      ? (value.match(/[\w+/]{40,76}/g) ?? []).slice(1, 9)
      : [value.slice(0, LONGEST_SECRET), ...randomPartOf(value)];
    const domains = [...(issuer?.domains ?? []), ...sources];
    return pieces.map((piece) => ({
      print: fingerprint(piece),
      length: piece.length,
      hint: hintAt(piece, 0, seed),
      label,
      domains,
    }));
  });
}

/** A value may be cut into the fields of a query or of JSON, into steps of a path or a name, or into single characters. */
function rejoined(text: string): string[] {
  const joined = text.replace(/[&?][\w-]{1,40}=|"\s{0,9},\s{0,9}"[\w-]{1,40}"\s{0,9}:|[\s.,/"'+|]/g, "");
  const spelledOut = /\w([-_:])(?:.\1){7}/.test(text) ? [0, 1] : [];
  return [joined, ...spelledOut.map((skip) => text.slice(skip).replace(/(.)./gs, "$1"))];
}

/** Those of `secrets` that the text holds, plain or encoded. It takes time in proportion to the text. */
export function seenSecretsIn(text: string, secrets: readonly SeenSecret[], fingerprint: Fingerprint): SeenSecret[] {
  if (secrets.length === 0 || text.length < SHORTEST_SECRET) return [];
  const seed = seedOf(fingerprint);
  const byHint = new Map<number, SeenSecret[]>();
  for (const secret of secrets) byHint.set(secret.hint, [...(byHint.get(secret.hint) ?? []), secret]);
  const found = new Set<SeenSecret>();
  const prints = new Map<string, string>();
  for (const reading of [...readingsOf(text), ...rejoined(text)]) {
    for (let at = 0; at + SHORTEST_SECRET <= reading.length; at++) {
      for (const secret of byHint.get(hintAt(reading, at, seed)) ?? []) {
        const candidate = reading.slice(at, at + secret.length);
        if (!prints.has(candidate)) prints.set(candidate, fingerprint(candidate));
        if (prints.get(candidate) === secret.print) found.add(secret);
      }
    }
  }
  return [...found];
}
