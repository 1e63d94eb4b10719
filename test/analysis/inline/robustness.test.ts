import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Analysis } from "../../../src/analysis/analysis.ts";
import type { InlineLanguage } from "../../../src/analysis/code.ts";
import { Context } from "../../../src/analysis/context.ts";
import { LimitError } from "../../../src/common/limits.ts";
import { UNKNOWN } from "../../../src/common/unknown.ts";
import { createWorkspace } from "../../../src/workspace/index.ts";
import { createProject } from "../../support/project.ts";

const { project, env } = createProject();

function effectsOf(language: InlineLanguage, code: string) {
  const analysis = new Analysis(createWorkspace({ cwd: project, env, deadlineMs: 60_000 }));
  new Context(analysis, { cwd: project }).runCode(language, code);
  return analysis.effects;
}

const SAMPLES: Record<InlineLanguage, string> = {
  python: `import os, shutil as s\nfrom pathlib import Path\nclass A:\n  def f(self, p="a", *r):\n    return [f"{x!r}" for x in p[1:] if x not in r]\nwith open("a", "w") as f:\n  f.write("%s" % A().f({1: 2}))\nfor d in os.listdir("."):\n  try: s.rmtree(Path(d) / 'x')\n  except E as e: continue\n`,
  javascript: `import * as fs from "fs"; const {a, b: [c]} = require("x");\nclass A { f(p: string = "a", ...r) { return \`\${p}\` } }\nfor (const d of fs.readdirSync(".")) if (/a+/.test(d)) fs.rmSync(d, {recursive: true}); else fetch(d).then(r => eval(r?.x));`,
  ruby: `def f(a, b: 1)\n  %w[a b].each { |x| system "rm #{x}" unless x =~ /a/ }\nend\nx = <<~T\n a #{f 1}\nT\nFile.open("a", "w") do |h| h.puts x, :a => ENV["A"] end`,
  perl: `use strict; sub f { my ($a) = @_; s{a}{$a}e; unlink grep { /x/ } <*.a>, qw(a b) }\nopen my $h, ">", "a" or die; print $h <<T;\n$ENV{A} $x->[0]\nT\nf($_) for keys %h; \`ls $x\``,
};
const SCRAPS = [
  ..."()[]{}'\"`\\/#$@%:;,.=<>|&*?!\n ",
  UNKNOWN,
  "${",
  "#{",
  "'''",
  "<<A",
  " if ",
  " do ",
  "=>",
  "__proto__",
  "constructor",
];
const edit = fc.record({ at: fc.nat(), cut: fc.nat(12), put: fc.constantFrom("", ...SCRAPS) });

describe.each(Object.keys(SAMPLES) as InlineLanguage[])("%s", (language) => {
  it("reads mangled code to its end", async () => {
    const reads = (edits: { at: number; cut: number; put: string }[]) => {
      let code = SAMPLES[language];
      for (const { at, cut, put } of edits)
        code = code.slice(0, at % (code.length + 1)) + put + code.slice((at % (code.length + 1)) + cut);
      expect(effectsOf(language, code).filter((effect) => effect.kind === "gap" && effect.gap === "error")).toEqual([]);
    };
    await fc.assert(fc.property(fc.array(edit, { maxLength: 10 }), reads), { seed: 3, numRuns: 400 });
  });

  it.each(["(", "[", "{", "!", "a=", "f("])(
    "refuses %s nested past the limit, and does not overflow the stack",
    (opener) => {
      expect(() => effectsOf(language, opener.repeat(50_000))).toThrow(LimitError);
    },
  );

  it("finds a call after a sum of many terms", () => {
    const call = { python: "import os; os.remove", javascript: "fs.rmSync", ruby: "File.delete", perl: "unlink" }[
      language
    ];
    const effects = effectsOf(language, `x = ${"'a' + ".repeat(5_000)}'a';\n${call}("gone")`);
    expect(effects).toMatchObject([{ kind: "delete", path: `${project}/gone` }]);
  });
});
