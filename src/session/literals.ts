// JSON, and the text that Python prints for dictionaries and lists. YAML would misread the quotes that Python escapes.

const TOKEN =
  /\s+|([,:[\]{}()])|'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|([\w.]+\([^()]{0,200}\)|<[^<>]{1,200}>|[\w.+-]+)/sy;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const BRACKETS: Readonly<Record<string, string>> = { "(": "[", ")": "]" };

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  );

/** Numbers, and objects such as `datetime.date(2030, 1, 2)`, stay the text that they were written in. It may throw. */
export function readLiteral(text: string): unknown {
  const json: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length;) {
    const token = TOKEN.exec(text);
    if (token === null) throw new SyntaxError("It is neither JSON nor a Python literal.");
    const [, mark, single, double, word] = token;
    const quoted = single ?? double;
    if (mark === ")" && json.at(-1) === ",") json.pop();
    if (mark !== undefined) json.push(BRACKETS[mark] ?? mark);
    else if (quoted !== undefined) json.push(JSON.stringify(unescaped(quoted)));
    else if (word !== undefined) json.push(word === "None" || word === "null" ? "null" : JSON.stringify(word));
  }
  return JSON.parse(json.join(""));
}
