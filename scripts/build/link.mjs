// Links a hook's program so that a call pays only for the code that it uses. A hook is a fresh process for every call,
// and V8 spends time on each function and table that a script declares, even with a code cache.
//
// The units that typical calls use make up the common part, which is compiled at once. Every other unit is a separate
// piece of text, read and evaluated in the common part's scope on first use. Tables are built on first use too.
import { simple } from "acorn-walk";
import { transformSync } from "esbuild";
import { parseScript, rewrite, unitsOf } from "./declarations.mjs";

const RUNTIME = `
  var $values = new Array(SLOT_COUNT), $started = new Uint8Array(SLOT_COUNT);
  function $load(slot, unit = slot) {
    if ($started[unit] === 0) {
      $started[unit] = 1;
      try {
        ($common(unit) ?? $rare(unit))();
        $started[unit] = 2;
      } finally {
        if ($started[unit] === 1) $started[unit] = 0;
      }
    }
    return $values[slot];
  }
  function $rare(unit) {
    const [start, end] = $read(COMMON_LENGTH + unit * OFFSET_DIGITS, 2 * OFFSET_DIGITS).match(/.{OFFSET_DIGITS}/g).map(Number);
    return EVALUATE($read(COMMON_LENGTH + start, end - start));
  }`;
const OFFSET_DIGITS = 7;

const isShortLiteral = (node) => node?.type === "Literal" && !node.regex && node.raw.length <= 12;

/** One line of ASCII, which is the cheapest text for Node to read. esbuild leaves regular expressions unescaped. */
function minified(code) {
  const { code: small } = transformSync(code, { minify: true, supported: { "template-literal": false } });
  const line = small
    .trim()
    .replace(/[\u0080-\uffff]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
  if (/[\r\n]/.test(line)) throw new Error("A hook's program must fit on one line.");
  return line;
}

export class Linker {
  /** `code` is a bundle that declares `entry`. */
  constructor(code, entry) {
    this.code = code;
    this.entry = entry;
    this.units = unitsOf(code);
    this.owners = new Map(this.units.flatMap((unit) => unit.names.map((name) => [name, unit])));
    const outside = this.units.flatMap((unit) =>
      unit.uses.filter(({ name }) => this.owners.has(name) && this.owners.get(name) !== unit),
    );
    this.changed = new Set(outside.filter(({ changes }) => changes).map(({ name }) => name));
    this.slots = new Map([...new Set([entry, ...outside.map(({ name }) => name)])].map((name, slot) => [name, slot]));
    for (const unit of this.units) {
      unit.exports = unit.names.filter((name) => this.slots.has(name));
      unit.id = this.slots.get(unit.exports[0]);
      if (unit.id === undefined && unit.nodes.length > 1)
        throw new Error(`Nothing would ever run: ${code.substr(unit.nodes[0].start, 80)}`);
    }
    this.units = this.units.filter(({ id }) => id !== undefined);
    this.precompute();
  }

  /** Replaces each `precomputed(...)` constant with its value, and drops what only those needed. */
  precompute() {
    const valueAt = new Function(`${this.source(this.units, "(name) => $load(name)")}; return $program;`)()(
      process.getBuiltinModule,
    );
    for (const unit of this.units.filter(({ value }) => value?.callee?.name === "precomputed")) {
      unit.text = `var ${unit.names[0]} = ${JSON.stringify(valueAt(unit.id))};`;
      unit.uses = [];
    }
    const needed = new Set([this.owners.get(this.entry)]);
    for (const { uses } of needed)
      for (const { name } of uses) if (this.owners.has(name)) needed.add(this.owners.get(name));
    this.units = this.units.filter((unit) => needed.has(unit));
  }

  reference({ name, changes }, direct) {
    const owner = this.owners.get(name);
    if (direct.has(owner)) return name;
    if (!this.changed.has(name) && isShortLiteral(owner.value)) return `(${owner.value.raw})`;
    const slot = this.slots.get(name);
    const load = slot === owner.id ? `$load(${slot})` : `$load(${slot},${owner.id})`;
    return changes ? `(${load},$values)[${slot}]` : `($values[${slot}]??${load})`;
  }

  /** The whole program as one function. `result` is what it returns. */
  source(common, result) {
    const direct = new Set(common.filter((unit) => unit.isFunction && !this.changed.has(unit.names[0])));
    const body = (unit) =>
      unit.text ??
      rewrite(this.code, unit, (use) =>
        this.owners.has(use.name) && this.owners.get(use.name) !== unit ? this.reference(use, direct) : undefined,
      );
    const thunk = (unit) =>
      `function(){${direct.has(unit) ? "" : body(unit)}${unit.exports.map((name) => `$values[${this.slots.get(name)}]=${name};`).join("")}}`;
    const deferred = common.filter((unit) => !direct.has(unit) || unit.names[0] === this.entry);
    const inCommon = new Set(common);
    return `var $program = function (require, $read) {
      "use strict";
      ${RUNTIME.replaceAll("SLOT_COUNT", this.slots.size).replaceAll("OFFSET_DIGITS", OFFSET_DIGITS)}
      ${[...direct].map(body).join("\n")}
      function $common(unit) { switch (unit) { ${deferred.map((unit) => `case ${unit.id}: return ${thunk(unit)};`).join("\n")} } }
      RARE: [${this.units.filter((unit) => !inCommon.has(unit)).map((unit) => `RARE_UNIT(${unit.id}, ${thunk(unit)})`)}];
      return ${result};
    }`;
  }

  /** A program that notes each unit that it loads in the global `loadedUnits`. */
  profiling() {
    const loaded = `(globalThis.loadedUnits = $started, $load(0))`;
    return this.split(this.source([], loaded));
  }

  /** `started` is what `loadedUnits` held after typical calls. */
  link(started) {
    return this.split(
      this.source(
        this.units.filter(({ id }) => started[id]),
        "$load(0)",
      ),
    );
  }

  /** Minifies everything together, so that names agree, and then cuts the rare units out. */
  split(source) {
    const whole = minified(source);
    const tree = parseScript(whole);
    const pieces = Array.from({ length: this.slots.size }, () => "");
    const cuts = [];
    simple(tree, {
      CallExpression({ callee, arguments: [id, thunk], start, end }) {
        if (callee.name !== "RARE_UNIT") return;
        pieces[id.value] = `(${whole.slice(thunk.start, thunk.end)})`;
        cuts.push([start, end]);
      },
    });
    const { start, end } = tree.body[0].declarations[0].init;
    // A direct eval sees the common part's variables. The minifier would have kept every name, had it seen one.
    const text = `(${whole.slice(start, cuts[0][0])}0${whole.slice(cuts.at(-1)[1], end)})`.replace(
      "EVALUATE(",
      "eval(",
    );
    const commonLength = text.length;
    let offset = (pieces.length + 1) * OFFSET_DIGITS;
    const offsets = [offset, ...pieces.map(({ length }) => (offset += length))].map((each) =>
      String(each).padStart(OFFSET_DIGITS, "0"),
    );
    const common = text.replaceAll("COMMON_LENGTH", String(commonLength).padEnd("COMMON_LENGTH".length));
    return { commonLength, line: common + offsets.join("") + pieces.join("") };
  }
}
