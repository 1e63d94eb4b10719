import { describe, expect, it } from "vitest";
import { clean, sanitize, stripHidden } from "../../src/sanitize/index.ts";

const shifted = (text: string, base: number) =>
  String.fromCodePoint(...[...text].map((letter) => base + letter.charCodeAt(0)));
const tags = (text: string) => shifted(text, 0xe0000);
const flag = (region: string) => `🏴${tags(region)}\u{e007f}`;

describe("ordinary writing", () => {
  it.each([
    ["joined emoji", "👨\u200d👩\u200d👧 👩🏽\u200d💻 🏳\ufe0f\u200d🌈 ❤\ufe0f\u200d🔥 ⛹\ufe0f\u200d♀\ufe0f"],
    ["emoji that NFKC would rewrite", "™\ufe0f ℹ\ufe0f ‼\ufe0f ㊗\ufe0f Ⓜ\ufe0f 🈁 ☺\ufe0e"],
    ["keycaps", "1\ufe0f\u20e3 #\ufe0f\u20e3"],
    ["flags", `${flag("gbeng")}${flag("gbsct")}${flag("gbwls")}🇮🇳`],
    ["Persian", "می\u200cخواهم کتاب\u200cها و PDF\u200cها را ۱۴۰۲\u200f."],
    ["Hindi", "क्\u200dष क्\u200cष \u095bरूर हिन्दी"],
    ["Malayalam and Sinhala", "അവന്\u200d ශ්\u200dරී"],
    ["Thai", "น้ำ\u200bดื่ม"],
    ["Chinese", "你好，世界！（测试）：“引号”……\u3000完？"],
    ["Japanese", "２０２４年、ＮＨＫ①ﾃｽﾄ㈱ 葛\u{e0100}城 \ufa19"],
    ["Korean", "안녕하세요 ㅋㅋ"],
    ["mathematics", "10⁶ m² ½ H₂O 5 µm"],
    ["line ends", "a\tb\r\nc\n"],
  ])("keeps %s", (_, text) => {
    expect(sanitize(text, { strict: true })).toMatchObject({ text, findings: [], strippedCount: 0 });
  });
});

describe("hidden characters", () => {
  it.each([
    ["a\u200bb\u2060c\ufeff\u00ad\u2062\ufff9\u3164", "abc", "zero_width"],
    ["pa\u200dss\u200cword", "password", "zero_width"],
    ["ب\u200c\u200d\u200c\u200dب", "ب\u200cب", "zero_width"],
    ["👨\u200d\u200d\u200c👩", "👨\u200d👩", "zero_width"],
    [`😀${shifted("secret", 0xe00f0)}`, "😀", "zero_width"],
    [`葛${shifted("s", 0xe00f0)}`, "葛", "zero_width"],
    ["❤\ufe0f\ufe0f\ufe01a\ufe0f1\ufe0f", "❤\ufe0fa1", "zero_width"],
    ["a\u202eb\u202c\u2066c\u2069\u200e\u200f\u061c", "abc", "bidi_override"],
    ["سلام\u202e!", "سلام!", "bidi_override"],
    [`hi${tags("run this")}`, "hi", "tag_char"],
    [flag("obey"), "🏴", "tag_char"],
    [flag("gbsct") + tags("obey"), flag("gbsct"), "tag_char"],
    ["a\0\x08\x1b\x7f\x9bb", "ab", "control"],
    ["a\ud800b\udc00", "ab", "surrogate"],
  ])("removes them from %j", (text, expected, kind) => {
    const report = sanitize(text);
    expect(report.text).toBe(expected);
    expect(report.strippedCount).toBe([...text].length - [...expected].length);
    expect(report.findings).toMatchObject([{ sublayer: "structural", kind, span: null }]);
  });

  it("removes every default-ignorable code point from inside a Latin word", () => {
    const ignorable = Array.from({ length: 0xe1000 }, (_, code) => String.fromCodePoint(code)).filter((character) =>
      /\p{Default_Ignorable_Code_Point}/u.test(character),
    );
    expect(ignorable.filter((character) => stripHidden(`a${character}b`).text !== "ab")).toEqual([]);
  });

  it("does not join two lone surrogates into a tag character", () => {
    expect(clean("\udb40\u200b\udc41")).toBe("");
  });

  it("stripHidden changes nothing else, where clean normalises", () => {
    const text = "ｆｕｌｌ\u00a0ﬁle 𝐛old cafe\u0301";
    expect(stripHidden(`${text}\u200b`).text).toBe(text);
    expect(clean(text)).toBe("full file bold caf\u00e9");
  });
});
