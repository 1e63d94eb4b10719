import { bench, describe } from "vitest";
import { sanitize, stripHidden } from "../../src/sanitize/index.ts";

const UNITS = {
  prose: "The quick brown fox jumps over the lazy dog.\n",
  Chinese: "你好，世界！这是一个测试。",
  "hidden characters": "a\u200b",
  accents: "\u0301\u0316",
  markers: "<system>",
  "unfinished phrases": "ignore all the ",
  "unfinished tags": "<system a=b ",
};

describe.each(Object.entries(UNITS))("a million characters of %s", (_, unit) => {
  const text = unit.repeat(1_000_000 / unit.length);
  bench("stripHidden", () => void stripHidden(text));
  bench("sanitize", () => void sanitize(text));
  bench("sanitize, strict", () => void sanitize(text, { strict: true }));
});
