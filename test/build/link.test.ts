import vm from "node:vm";
import { describe, expect, it } from "vitest";
import { Linker } from "../../scripts/build/link.mjs";
import { withMembersMoved } from "../../scripts/build/members.mjs";
import { partition } from "../../scripts/build/parts.mjs";

/** Starts a linked program as the launcher does, and notes the parts that it loads. */
function start({ line, partOffsets }) {
  const loaded: number[] = [];
  const runPart = (part: number) => {
    loaded.push(part);
    return vm.runInThisContext(line.slice(partOffsets[part], partOffsets[part + 1]));
  };
  const read = (offset: number, length: number) => line.slice(offset, offset + length);
  return { main: runPart(0)(process.getBuiltinModule, runPart, read, partOffsets.at(-1)), loaded };
}

const bundle = (code: string) => `\n// module.js\n${code}`;
const filler = `/* ${"x".repeat(100)} */`;

describe("a linked program gives what its source gives", () => {
  it.each([
    [
      "a table that statements fill",
      "var t = []; t.push(1); function add(n) { t.push(n) } add(2); var main = () => t;",
    ],
    [
      "a table that another declaration fills",
      "var t = []; var u = {}; u.a = 1; function add(n) { return t.push(n) } var two = add(2); var main = () => [t, u];",
    ],
    [
      "a variable that others change",
      "var n = 0; function up() { n++ } function put(v) { n = v } var main = () => { up(); up(); const was = n; put(7); return [was, n] };",
    ],
    [
      "a constant that is undefined",
      "var calls = []; var none = void calls.push(1); var main = () => [none, none, calls];",
    ],
    [
      "a class that is given members later",
      "var A = class { f() { return A.g() } }; A.g = g; function g() { return 3 } var main = () => new A().f();",
    ],
    [
      "methods and the functions of tables",
      `var A = class { n = 2; times(by = 3, ...more) { ${filler} return [this.n * by, more] } };
       var table = { k: 5, get() { ${filler} return this.k }, arrow: ({ a }) => ({ a, ${filler} b: a }) };
       var main = () => [new A().times(), new A().times(4, 5), table.get(), table.arrow({ a: 1 })];`,
    ],
    [
      "methods that need their class",
      `var A = class _A { #p = 1; static s = 2; own() { ${filler} return this.#p } named() { ${filler} return _A.s } get g() { ${filler} return 3 } };
       var B = class extends A { own() { ${filler} return super.own() + 1 } *each() { ${filler} yield 4 } };
       var main = () => { const b = new B(); return [b.own(), b.named(), b.g, ...b.each()] };`,
    ],
  ])("%s", (_, source) => {
    const expected = new Function(`"use strict"; ${source}; return main()`)();
    const { code } = withMembersMoved(bundle(source));
    const names = new Linker(code, "main").units.map(({ names }) => names[0]);
    for (const parts of [[[]], [names], names.map((name) => [name])])
      expect(start(new Linker(code, "main").link(parts)).main()).toEqual(expected);
  });
});

it("a part is loaded when one of its units is first used, and only once", () => {
  const source = "function a() { return 1 } function b() { return 2 } var main = (more) => (more ? a() + a() : b());";
  const { main, loaded } = start(new Linker(bundle(source), "main").link([["main"], ["a"], ["b"]]));
  expect([main(true), main(true), loaded]).toEqual([2, 2, [0, 1]]);
});

it("refuses a variable whose changes other units would not see", () => {
  const source = "var n = 0; function up() { n++ } up(); var main = () => [up(), n];";
  expect(() => new Linker(bundle(source), "main")).toThrow("n change");
});

it("keeps large code that few calls need apart, and merges what is too small to be worth a part", () => {
  const [core, small, large] = [{ size: 50_000 }, { size: 100 }, { size: 50_000 }];
  const parts = partition([
    { weight: 90, units: new Set([core]) },
    { weight: 9, units: new Set([core, small]) },
    { weight: 1, units: new Set([core, large]) },
  ]);
  expect(parts.map((units) => new Set(units))).toEqual([new Set([core, small]), new Set([large])]);
});
