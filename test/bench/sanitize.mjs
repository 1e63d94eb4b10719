// A million characters of each kind, in ms.
import { sanitize, stripHidden } from "../../src/sanitize/index.ts";
import { rounded, typicalTime } from "./support.mjs";

const UNITS = {
  prose: "The quick brown fox jumps over the lazy dog.\n",
  Chinese: "你好，世界！这是一个测试。",
  "hidden characters": "a\u200b",
  accents: "\u0301\u0316",
  markers: "<system>",
  "unfinished phrases": "ignore all the ",
  "unfinished tags": "<system a=b ",
};

const rows = Object.entries(UNITS).map(([kind, unit]) => {
  const text = unit.repeat(1_000_000 / unit.length);
  const timed = (clean, options) =>
    rounded(
      typicalTime(() => clean(text, options), 9),
      1,
    );
  return [
    kind,
    { stripHidden: timed(stripHidden), sanitize: timed(sanitize), strict: timed(sanitize, { strict: true }) },
  ];
});
console.table(Object.fromEntries(rows));
