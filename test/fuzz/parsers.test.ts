// Hostile input for each parser. A parser that backtracks or loops on one of these runs into the test's timeout.
import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { catalogueEntries } from "../../src/analysis/programs/index.ts";
import { globMatcher } from "../../src/common/glob-pattern.ts";
import { withTimeLimit } from "../../src/common/time-limit.ts";
import { addEntry } from "../../src/harness/install/json-edit.ts";
import { parseSettings } from "../../src/harness/install/json-tree.ts";
import { createProject } from "../support/project.ts";
import { READERS } from "./readers.ts";

const { check } = createProject({ uncommitted: { [`${"a".repeat(200)}.txt`]: "" } });
const HANG_MS = 30_000;
const FAILURE = /unclear\.(?:error|deadline)/;
const rulesOf = (...args: Parameters<typeof check>) =>
  withTimeLimit(() => check(...args), HANG_MS)
    .findings.map(({ rule }) => rule)
    .join(" ");

const awkward = fc.constantFrom(
  ..."constructor __proto__ '' ' \" $X $(x) \\ [ ] ( ) { } * ? - -- = % %zz \0 \ud800 \u{100005} 99999999999 -1 [z-a] [[:x:]] \\U99999999 \\x http://[ @ : .. \n , ; | a".split(
    " ",
  ),
  " ",
);
const noise = fc.array(awkward, { maxLength: 12 }).map((parts) => parts.join(""));

it.each(Object.entries(READERS))("%s takes any text", async (_, read) => {
  await fc.assert(
    fc.property(noise, fc.constantFrom(1, 1, 1, 200), (text, times) => {
      expect(() => withTimeLimit(() => read(text.repeat(times)), HANG_MS)).not.toThrow();
    }),
    { seed: 21, numRuns: 100 },
  );
});

const SEEDS = {
  bash: [
    ...catalogueEntries().flatMap(({ stops }) => stops.slice(0, 1)),
    ...[
      "find . -name '*.ts' -mtime +3 -exec sed -i -e 's/a/b/;1,2d' {} +",
      "awk -F, '{ print $1 > \"out\" }' a | xargs -I{} tar czf {}.tgz src",
      'python3 -c \'import os; [os.remove(f"{a}/b") for a in os.listdir(".")]\'',
      "node -e 'require(\"fs\").rmSync(`${process.cwd()}/a`, { recursive: true })'",
      "perl -e 'unlink glob(\"*.a\") if $x =~ /a/'; ruby -e 'Dir[\"*\"].each { |f| File.delete(f) }'",
      "printf 'A := b\\nall: c\\n\\trm $(A)\\n' > Makefile; make",
    ].flatMap((seed) => Array<string>(20).fill(seed)),
  ],
  powershell: ['$a = @{ b = "$env:TEMP/c" }; Get-ChildItem $a.b | % { [IO.File]::Delete("{0}" -f $_) }'],
  cmd: ['set a=b & for /f "tokens=1" %i in (c) do if exist %a:~0,1% del /s "%~dpi"'],
};

it.each(["bash", "powershell", "cmd"] as const)("a mangled %s command is judged", async (language) => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), awkward), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(fc.constantFrom(...SEEDS[language]), edits, (seed, changes) => {
      const parts = seed.split(/(\W)/);
      for (const [at, count, text] of changes) parts.splice(at % (parts.length || 1), count, text);
      expect(rulesOf(parts.join(""), { language })).not.toMatch(FAILURE);
    }),
    { seed: 22, numRuns: language === "bash" ? 1_000 : 400 },
  );
});

it.each(["json", "json5"] as const)("an entry added to any %s settings leaves the rest as it was", async (dialect) => {
  const others = fc.dictionary(
    fc.stringMatching(/^[a-g]{1,4}$/),
    fc.oneof(noise, fc.array(fc.dictionary(noise, noise))),
  );
  await fc.assert(
    fc.property(others, fc.constantFrom(0, 2, "\t"), (settings, indent) => {
      const before = JSON.stringify(settings, null, indent);
      const after = addEntry(before, { path: ["hooks", "list"], value: { a: 1 } }, dialect);
      expect(parseSettings(after, "settings", dialect).hooks).toEqual({ list: [{ a: 1 }] });
      expect(JSON.stringify({ ...JSON.parse(after), hooks: undefined })).toBe(JSON.stringify(JSON.parse(before)));
    }),
    { seed: 23, numRuns: 100 },
  );
});

describe("patterns", () => {
  it.skipIf(process.platform === "win32")("match as they do in bash", async () => {
    const part = fc.constantFrom(..."a b . / * * ? [ab] [!a] [^b] [a-c] []a] [[:alpha:]] \\* \\[ \\?".split(" "));
    const text = fc.string({ unit: fc.constantFrom(..."aab./*]"), maxLength: 4 });
    const drawn = await fc.sample(fc.tuple(fc.array(part, { maxLength: 4 }), text), { seed: 24, numRuns: 3_000 });
    const pairs = drawn.map(([parts, subject]) => [parts.join(""), subject] as const);
    const script = "while read -r p && read -r t; do case $t in $p) echo true;; *) echo false;; esac; done";
    const { stdout } = spawnSync("bash", ["-c", script], { input: `${pairs.flat().join("\n")}\n`, encoding: "utf8" });
    const answers = stdout.split("\n");
    expect(pairs.filter(([pattern, subject], at) => String(globMatcher(pattern)(subject)) !== answers[at])).toEqual([]);
  });

  it("with groups are refused past a limit", () => {
    expect(rulesOf(`ls ${"*a".repeat(30)}@(b|c)`)).toBe("unclear.limit");
  });
});

it.each([
  ["stars that nearly match", `ls ${"*a".repeat(30)}?b`],
  ["wildcards", `ls ${"?*".repeat(10_000)}`],
  ["open brackets", `ls ${"[".repeat(900_000)}`],
  ["a file name of at signs", `rsync src ${"a@".repeat(450_000)}`],
  ["thousands of renames", Array.from({ length: 5_000 }, (_, at) => `mv a${at} b${at}`).join("\n")],
  ["appends to a text", "a+=x\n".repeat(60_000)],
  ["a long mode", `chmod ${"a".repeat(900_000)} src`],
])("%s are judged", (_, command) => {
  expect(rulesOf(command)).not.toContain("unclear.");
});

it.each([
  ["an array that keeps growing", "a+=(x)\n".repeat(40_000)],
  ["a list of empty words that doubles", `set -- ''; ${'set -- "$@" "$@"; '.repeat(60)}`],
  ["a text put in place of each of its letters", `a=aaaaaaaa; ${"a=${a//a/$a}; ".repeat(9)}`],
  ["a list that doubles in Python", `python3 - <<'E'\nx=[1]\n${"x=[*x,*x]\n".repeat(30_000)}E`],
])("%s meets a limit before memory runs out", (_, command) => {
  expect(rulesOf(command)).toContain("unclear.limit");
});
