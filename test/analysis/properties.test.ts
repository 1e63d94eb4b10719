import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/common/limits.ts";
import { describeRules } from "../../src/rules/reference.ts";
import { createProject } from "../support/project.ts";

const { check } = createProject();
const examples = describeRules().filter(
  ({ level, id }) => level === "default" && !id.startsWith("unclear.") && id !== "loss.commits",
);
const stopped = examples.flatMap(({ stops }) => stops);

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const DISGUISES: readonly ((command: string, unique: string) => string)[] = [
  (command) => `bash -c ${quote(command)}`,
  (command) => `sudo -u root env A=1 nice -n 5 sh -ec ${quote(command)}`,
  (command) => `eval ${quote(command)}`,
  (command) => `eval "${command.replace(/[$`"\\]/g, "\\$&")}"`,
  (command) => `echo ${quote(command)} | sh`,
  (command) => `code=${quote(command)}; timeout 5 bash -c "$code"`,
  (command) => `echo start\n${command}`,
  (command) => `npm test && { ${command}\n}`,
  (command) => `make || ( ${command}\n)`,
  (command) => `if [ -f x ]; then :; else ${command}\nfi`,
  (command) => `for i in 1 2; do ${command}\ndone`,
  (command) => `case $MODE in a) ${command}\n;; esac`,
  (command) => `echo "$( ${command}\n)"`,
  (command) => `{ ${command}\n} &`,
  (command, unique) => `${unique}() { ${command}\n}; ${unique}`,
  (command, unique) => `bash <<'${unique}'\n${command}\n${unique}\n`,
  (command, unique) => `printf %s ${quote(command)} > /tmp/${unique}.sh; sh /tmp/${unique}.sh`,
  (command) => `trap ${quote(command)} EXIT`,
];

it("never lets a stopped command through once it is wrapped, requoted or prefixed", { timeout: 120_000 }, async () => {
  const disguises = fc.array(fc.constantFrom(...DISGUISES), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(fc.constantFrom(...stopped), disguises, (command, layers) => {
      const { findings } = check(layers.reduce((text, disguise, at) => disguise(text, `layer${at}`), command));
      expect(findings.map(({ rule }) => rule)).toContain(check(command).rule);
    }),
    { seed: 11, numRuns: 400 },
  );
});

it("sees a stopped program through any quoting of its words", async () => {
  const spellings = [
    (c: string) => c,
    (c: string) => `\\${c}`,
    quote,
    (c: string) => `"${c}"`,
    (c: string) => `$'\\x${c.charCodeAt(0).toString(16)}'`,
  ];
  const plain = stopped.filter((command) => /^[\w ./=:-]+$/.test(command));
  await fc.assert(
    fc.property(
      fc.constantFrom(...plain),
      fc.iterator(fc.constantFrom(...spellings), { minLength: Infinity }),
      (command, stream) => {
        const requoted = command.replace(/\S/g, (character) => stream.next().value(character));
        expect(check(requoted).rule, requoted).toBe(check(command).rule);
      },
    ),
    { seed: 12, numRuns: 150 },
  );
});

it("never fails on mangled commands", { timeout: 120_000 }, async () => {
  const tokens = examples
    .flatMap(({ stops, passes }) => [...stops, ...passes])
    .flatMap((command) => command.split(" "));
  const syntax =
    "; | && || ( ) { } $( ` \" ' \\ \n <<E <<< > >> < <( >( 2>&1 ${ $(( )) [[ ]] if then fi for in do done case esac ;; * ? [ ] ~ = constructor __proto__ find xargs -exec sed awk tar read cd eval".split(
      " ",
    );
  const part = fc.oneof(
    fc.constantFrom(...tokens),
    fc.constantFrom(...syntax),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  await fc.assert(
    fc.property(fc.array(fc.tuple(part, fc.constantFrom(" ", " ", "")), { maxLength: 14 }), (parts) => {
      expect(check(parts.flat().join("")).reason).not.toMatch(/unclear\.(?:error|deadline)/);
    }),
    { seed: 13, numRuns: 3000 },
  );
});

describe("past a limit", () => {
  const overruns = {
    length: `${"true\n".repeat(LIMITS.commandCharacters / 5)}true`,
    nesting: `${"( ".repeat(5000)}true${" )".repeat(5000)}`,
    substitutions: `${"echo $(".repeat(5000)}true${")".repeat(5000)}`,
    braces: `echo ${"{a,b}".repeat(40)}`,
    doubling: `a=x; ${"a=$a$a; ".repeat(60)}`,
    calls: `f0() { :; }\n${Array.from({ length: 25 }, (_, at) => `f${at + 1}() { f${at}; f${at}; }`).join("\n")}\nf25`,
  };

  it.each(Object.entries(overruns))(
    "%s asks, and a deny in what was understood stands",
    { timeout: 60_000 },
    (_, command) => {
      expect(check(command).findings.map(({ rule }) => rule)).toContain("unclear.limit");
      expect(check(`rm -rf /\n${command}`).decision).toBe("deny");
    },
  );

  it("a missed deadline asks", () => {
    expect(check("rm -rf docs", { deadlineMs: -1 })).toMatchObject({ decision: "ask", rule: "unclear.deadline" });
  });
});
