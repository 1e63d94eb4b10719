// Links a hook's program so that a call pays only for the code that it uses. A hook is a fresh process for every call,
// and V8 spends time on each function and table that a script declares, even with a code cache.
//
// The units that typical calls use are grouped into parts, and the launcher loads a part from its code cache when one of
// its units is first used. Every other unit is a piece of text by itself. Tables are built on first use too.
import { transformSync } from "esbuild";
import { rewrite, unitsOf } from "./declarations.mjs";

const OFFSET_DIGITS = 7;

/**
 * The first part, which holds the loader. A unit goes by the slot of its first export. A piece of the program is a
 * function that gives a function that evaluates its units.
 */
const loader = ({ slotCount, partEnds, firstPart, entry }) => `function (require, $runPart, $read, $rareOffset) {
  "use strict";
  const $values = new Array(${slotCount}), $started = new Uint8Array(${slotCount}), $parts = [], $ends = [${partEnds}];
  function $load(slot, unit) {
    return $values[slot] ?? $start(slot, unit ?? slot);
  }
  function $start(slot, unit) {
    if ($started[unit] === 0) {
      $started[unit] = 1;
      try {
        let part = 0;
        while (unit >= $ends[part]) part++;
        const evaluate = part < $ends.length
          ? ($parts[part] ??= $runPart(part)($load, $values, require))
          : $rare(unit)($load, $values, require);
        $values[unit] = evaluate(unit);
        $started[unit] = 2;
      } finally {
        if ($started[unit] === 1) $started[unit] = 0;
      }
    }
    return $values[slot];
  }
  function $rare(unit) {
    const offsets = $read($rareOffset + unit * ${OFFSET_DIGITS}, ${2 * OFFSET_DIGITS});
    const start = Number(offsets.slice(0, ${OFFSET_DIGITS}));
    return (0, eval)($read($rareOffset + start, offsets.slice(${OFFSET_DIGITS}) - start));
  }
  $parts[0] = (${firstPart})($load, $values, require);
  return ${entry};
}`;

const isShortLiteral = (node) => node?.type === "Literal" && !node.regex && node.raw.length <= 12;

/** Each on one line of ASCII, the cheapest text for Node to read. esbuild leaves regular expressions unescaped. */
function minified(functions) {
  const options = { minify: true, supported: { "template-literal": false } };
  const code = transformSync(`KEEP(${functions.join(",$NEXT,")})`, options)
    .code.trim()
    .replace(/[\u0080-\uffff]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
  if (/[\r\n]/.test(code)) throw new Error("A hook's program must fit on one line.");
  return code
    .slice("KEEP(".length, -");".length)
    .split(",$NEXT,")
    .map((text) => `(${text})`);
}

/** Where each of `texts` starts when they follow one another from `offset`, and where the last ends. */
const offsetsOf = (texts, offset = 0) => [offset, ...texts.map(({ length }) => (offset += length))];

export class Linker {
  /** `code` is a bundle that declares `entry`. `constants` are those that a linker of the same source has worked out. */
  constructor(code, entry, constants) {
    this.code = code;
    this.entry = entry;
    this.units = unitsOf(code);
    this.owners = new Map(this.units.flatMap((unit) => unit.names.map((name) => [name, unit])));
    const outside = this.units.flatMap((unit) => unit.uses.filter((use) => this.isOutside(use, unit)));
    this.changed = new Set(outside.filter(({ changes }) => changes).map(({ name }) => name));
    const exported = new Set([entry, ...outside.map(({ name }) => name)]);
    for (const unit of this.units) {
      unit.exports = unit.names.filter((name) => exported.has(name));
      const stale = unit.uses.find(
        ({ name, changes, isInFunction }) => changes && isInFunction && unit.exports.includes(name),
      );
      if (stale) throw new Error(`Other units would not see ${stale.name} change.`);
      if (unit.exports.length === 0 && unit.nodes.length > 1)
        throw new Error(`Nothing would ever run: ${code.substr(unit.nodes[0].start, 80)}`);
    }
    this.units = this.units.filter(({ exports }) => exports.length > 0);
    this.precompute(constants);
  }

  isOutside({ name }, unit) {
    return this.owners.has(name) && this.owners.get(name) !== unit;
  }

  valuesOf(names) {
    const load = new Function(`return ${this.whole("$load")}`)()(process.getBuiltinModule);
    return new Map(names.map((name) => [name, load(this.slots.get(name))]));
  }

  /** Replaces each `precomputed(...)` constant with its value, and drops what only those needed. */
  precompute(constants) {
    const marked = this.units.filter(({ value }) => value?.callee?.name === "precomputed");
    this.constants = constants ?? this.valuesOf(marked.map(({ names }) => names[0]));
    for (const unit of marked) {
      unit.text = `var ${unit.names[0]} = ${JSON.stringify(this.constants.get(unit.names[0]))};`;
      unit.size = unit.text.length;
      unit.uses = [];
    }
    const needed = new Set([this.owners.get(this.entry)]);
    for (const { uses } of needed)
      for (const { name } of uses) if (this.owners.has(name)) needed.add(this.owners.get(name));
    this.units = this.units.filter((unit) => needed.has(unit));
  }

  /** A part's slots run on from the last part's, so that a slot's number tells its part. Gives where each part ends. */
  assignSlots(parts) {
    const names = parts.map((units) => units.flatMap(({ exports }) => exports));
    this.slots = new Map(names.flat().map((name, slot) => [name, slot]));
    return offsetsOf(names).slice(1);
  }

  reference({ name, changes }, direct) {
    const owner = this.owners.get(name);
    if (direct.has(owner)) return name;
    if (!this.changed.has(name) && isShortLiteral(owner.value)) return `(${owner.value.raw})`;
    const [slot, unit] = [this.slots.get(name), this.slots.get(owner.exports[0])];
    const load = slot === unit ? `$load(${slot})` : `$load(${slot},${unit})`;
    return changes ? `(${load},$values)[${slot}]` : `(${load})`;
  }

  /** With `isJoined`, the functions of a piece are made at once and call each other by name. */
  piece(units, isJoined) {
    const direct = new Set(units.filter((unit) => isJoined && unit.isFunction && !this.changed.has(unit.names[0])));
    const body = (unit) =>
      unit.text ??
      rewrite(this.code, unit, (use) => (this.isOutside(use, unit) ? this.reference(use, direct) : undefined));
    const evaluation = (unit) => {
      const [first, ...others] = unit.exports;
      const exports = others.map((name) => `$values[${this.slots.get(name)}]=${name};`).join("");
      return `function(){${body(unit)}${exports}return ${first}}`;
    };
    const value = (unit) => (direct.has(unit) ? unit.names[0] : `(${evaluation(unit)})()`);
    const cases = () => units.map((unit) => `case ${this.slots.get(unit.exports[0])}: return ${value(unit)};`);
    return `function ($load, $values, require) {
      "use strict";
      ${[...direct].map(body).join("\n")}
      return ${units.length === 1 && !isJoined ? `(${evaluation(units[0])})` : `(function ($unit) { switch ($unit) { ${cases().join("\n")} } })`};
    }`;
  }

  /** The whole program as one function, which returns `entry`. */
  whole(entry) {
    const partEnds = this.assignSlots([this.units]);
    return loader({ slotCount: this.slots.size, partEnds, firstPart: this.piece(this.units), entry });
  }

  /** A program that gives its entry, and `namesUsedBy(work)`, which runs `work` as if nothing had been loaded yet. */
  profiling() {
    this.assignSlots([this.units]);
    return this.whole(`{
      entry: () => $load(${this.slots.get(this.entry)}),
      namesUsedBy(work) {
        $values.fill(undefined);
        $started.fill(0);
        work();
        return ${JSON.stringify([...this.slots.keys()])}.filter((_, slot) => $started[slot]);
      },
    }`);
  }

  /** `names` has, for each part, the names that belong in it. */
  link(names) {
    const rare = new Set(this.units);
    const parts = names.map((part) => part.map((name) => this.owners.get(name)).filter((unit) => rare.delete(unit)));
    const partEnds = this.assignSlots([...parts, [...rare]]).slice(0, -1);
    const [firstPart, ...later] = parts.map((units) => this.piece(units, true));
    const entry = `$load(${this.slots.get(this.entry)})`;
    const texts = minified([loader({ slotCount: this.slots.size, partEnds, firstPart, entry }), ...later]);
    const pieces = Array.from({ length: this.slots.size }, () => "");
    const rareTexts = minified([...rare].map((unit) => this.piece([unit])));
    for (const [at, { exports }] of [...rare].entries()) pieces[this.slots.get(exports[0])] = rareTexts[at];
    const index = offsetsOf(pieces, (pieces.length + 1) * OFFSET_DIGITS).map((offset) =>
      String(offset).padStart(OFFSET_DIGITS, "0"),
    );
    return { partOffsets: offsetsOf(texts), line: [...texts, ...index, ...pieces].join("") };
  }
}
