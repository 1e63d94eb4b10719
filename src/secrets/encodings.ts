// The ways that a value is commonly encoded on its way out.

const SHORTEST_RUN = 10;
const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

function fromBase32(run: string): string {
  let [bits, count, text] = [0, 0, ""];
  for (const letter of run.toUpperCase()) {
    bits = ((bits << 5) | BASE32.indexOf(letter)) & 0xffff;
    count += 5;
    if (count < 8) continue;
    count -= 8;
    text += String.fromCharCode((bits >> count) & 0xff);
  }
  return text;
}

/** Each is tried from every place in its first group, because a run may start with text that is not part of the code. */
const CODES: readonly (readonly [run: RegExp, group: number, decode: (run: string) => string])[] = [
  [new RegExp(`[\\w+/-]{${SHORTEST_RUN},}`, "g"), 4, (run) => Buffer.from(run, "base64").toString("latin1")],
  [new RegExp(`[\\da-f]{${SHORTEST_RUN},}`, "gi"), 2, (run) => Buffer.from(run, "hex").toString("latin1")],
  [new RegExp(`[a-z2-7]{${2 * SHORTEST_RUN},}`, "gi"), 8, fromBase32],
];

const unescaped = (text: string): string =>
  text.replace(
    /(?:%|\\x|\\u00)([\da-f]{2})|\\([\\"'/$`!])/gi,
    (_, code, plain) => plain ?? String.fromCharCode(Number.parseInt(code, 16)),
  );

function decodedRuns(text: string): string[] {
  // Encoders wrap their lines, and names looked up in DNS are cut into labels.
  const whole = text.replace(/\r?\n|\\n|\./g, "");
  return CODES.flatMap(([pattern, group, decode]) =>
    (whole.match(pattern) ?? []).flatMap((run) => Array.from({ length: group }, (_, skip) => decode(run.slice(skip)))),
  );
}

/** The text as it stands, unescaped, in lower case, reversed, and with up to two layers of base64, base32 or hex taken off. */
export function readingsOf(text: string): string[] {
  const plain = unescaped(unescaped(text));
  const once = decodedRuns(plain).join("\0");
  return [
    ...new Set([
      text,
      plain,
      plain.toLowerCase(),
      plain.split("").reverse().join(""),
      unescaped(once),
      once,
      decodedRuns(once).join("\0"),
    ]),
  ];
}
