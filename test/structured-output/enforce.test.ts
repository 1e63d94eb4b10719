import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { enforce, enforceAsync, expectJson, extractJson } from "../../src/structured-output/index.ts";

const explode = (): never => {
  throw new Error("boom");
};
const zodTree: z.ZodType = z.object({ child: z.lazy(() => zodTree).optional() });
const valibotTree: v.GenericSchema = v.object({ child: v.optional(v.lazy(() => valibotTree)) });

const zod = {
  call: z.object({
    action: z.string(),
    args: z.array(z.object({ name: z.string() })),
    dryRun: z.boolean().default(false),
  }),
  types: z.object({ int: z.int(), float: z.number(), bool: z.boolean() }).partial(),
  nullable: z.object({ note: z.string().nullable() }),
  limits: z
    .object({
      text: z.string().min(2).max(3),
      list: z.array(z.number()).min(1).max(2),
      count: z.number().gte(1).lte(5),
      id: z.string().regex(/^[a-z]+$/),
      choice: z.literal([1, "on"]),
      map: z.record(z.string(), z.number()).refine((map) => Object.keys(map).length === 1),
      either: z.union([z.string(), z.number()]),
    })
    .partial(),
  objects: [z.object({ a: z.number() }), z.looseObject({ a: z.number() }), z.strictObject({ a: z.number() })],
  record: z.record(z.string(), z.object({ a: z.number() })),
  rest: z.object({}).catchall(z.number()),
  anything: z.object({ data: z.unknown(), tags: z.array(z.string()).default([]) }),
  variant: z.discriminatedUnion("op", [
    z.object({ op: z.literal("read"), path: z.string() }),
    z.object({ op: z.literal("run"), command: z.string() }),
  ]),
  union: z.union([z.object({ a: z.string(), x: z.number().optional() }), z.object({ a: z.number() })]),
  overlapping: z.union([z.object({ a: z.number() }), z.object({ a: z.number(), b: z.number() })]),
  both: z.intersection(z.object({ a: z.number() }), z.object({ b: z.number() })),
  renamed: z.object({ a: z.number() }).transform(({ a }) => ({ b: a })),
  prepared: z.preprocess((value) => value, z.object({ a: z.number() })),
  worded: z.object({ a: z.number("give a count") }),
  tree: zodTree,
  slow: z.object({ a: z.number().refine(async (a) => a > 0, "too small") }),
  throwing: z.object({ a: z.number().transform(explode) }),
};

const valibot = {
  call: v.object({
    action: v.string(),
    args: v.array(v.object({ name: v.string() })),
    dryRun: v.optional(v.boolean(), false),
  }),
  types: v.partial(v.object({ int: v.pipe(v.number(), v.integer()), float: v.number(), bool: v.boolean() })),
  nullable: v.object({ note: v.nullable(v.string()) }),
  limits: v.partial(
    v.object({
      text: v.pipe(v.string(), v.minLength(2), v.maxLength(3)),
      list: v.pipe(v.array(v.number()), v.minLength(1), v.maxLength(2)),
      count: v.pipe(v.number(), v.minValue(1), v.maxValue(5)),
      id: v.pipe(v.string(), v.regex(/^[a-z]+$/)),
      choice: v.picklist([1, "on"]),
      map: v.pipe(v.record(v.string(), v.number()), v.minEntries(1), v.maxEntries(1)),
      either: v.union([v.string(), v.number()]),
    }),
  ),
  objects: [v.object({ a: v.number() }), v.looseObject({ a: v.number() }), v.strictObject({ a: v.number() })],
  record: v.record(v.string(), v.object({ a: v.number() })),
  rest: v.objectWithRest({}, v.number()),
  anything: v.object({ data: v.unknown(), tags: v.optional(v.array(v.string()), []) }),
  variant: v.variant("op", [
    v.object({ op: v.literal("read"), path: v.string() }),
    v.object({ op: v.literal("run"), command: v.string() }),
  ]),
  union: v.union([v.object({ a: v.string(), x: v.optional(v.number()) }), v.object({ a: v.number() })]),
  overlapping: v.union([v.object({ a: v.number() }), v.object({ a: v.number(), b: v.number() })]),
  both: v.intersect([v.object({ a: v.number() }), v.object({ b: v.number() })]),
  renamed: v.pipe(
    v.object({ a: v.number() }),
    v.transform(({ a }) => ({ b: a })),
  ),
  prepared: v.pipe(
    v.unknown(),
    v.transform((value) => value),
    v.object({ a: v.number() }),
  ),
  worded: v.object({ a: v.number("give a count") }),
  tree: valibotTree,
  slow: v.objectAsync({
    a: v.pipeAsync(
      v.number(),
      v.checkAsync(async (a) => a > 0, "too small"),
    ),
  }),
  throwing: v.object({ a: v.pipe(v.number(), v.transform(explode)) }),
};

const LENIENT = { mode: "lenient" } as const;

describe.each([
  ["Zod", zod],
  ["Valibot", valibot],
])("with %s", (_, schemas) => {
  it("takes text or an object, and fills defaults in both modes", () => {
    const expected = { ok: true, value: { action: "ls", args: [], dryRun: false }, errors: [] };
    expect(enforce('{"action": "ls", "args": []}', schemas.call)).toEqual(expected);
    expect(enforce({ action: "ls", args: [] }, schemas.call, LENIENT)).toEqual(expected);
  });

  it("gives all errors at once, in declared order, with unexpected keys last", () => {
    expect(
      enforce({ extra: 1, dryRun: 0, args: [{ name: "a" }, { name: "b", "x y": 1 }, { name: 3 }] }, schemas.call),
    ).toEqual({
      ok: false,
      value: null,
      errors: [
        "$.action: missing required key",
        "$.args[2].name: expected string, got integer",
        "$.dryRun: expected boolean, got integer",
        "$.extra: unexpected key",
        '$.args[1]["x y"]: unexpected key',
      ],
    });
  });

  it("matches types exactly, and lets an integer be a number", () => {
    expect(enforce({ int: 1, float: 1, bool: true }, schemas.types).ok).toBe(true);
    expect(enforce({ int: 1.5, float: "1", bool: 1 }, schemas.types).errors).toEqual([
      "$.int: expected integer, got number",
      "$.float: expected number, got string",
      "$.bool: expected boolean, got integer",
    ]);
    expect(enforce({ int: true }, schemas.types).ok).toBe(false);
    expect(enforce([], schemas.types).errors).toEqual(["$: expected object, got array"]);
    expect(enforce([], schemas.call).errors).toEqual(["$: expected object, got array"]);
  });

  it.each([
    { float: Number.NaN },
    { float: -Infinity },
    '{"float": 1e999}',
    '{"float": NaN}',
    { float: 1n },
    { float: new Date(0) },
    undefined,
    null,
    5,
  ])("refuses %o without throwing", (payload) => {
    expect(enforce(payload, schemas.types)).toMatchObject({ ok: false, value: null });
  });

  it("tells nullable from optional", () => {
    expect(enforce({ note: null }, schemas.nullable).ok).toBe(true);
    expect(enforce({}, schemas.nullable).errors).toEqual(["$.note: missing required key"]);
  });

  it.each([
    ["text", "ab", ["a", "abcd"]],
    ["list", [1], [[], [1, 2, 3]]],
    ["count", 5, [0, 6]],
    ["id", "abc", ["abc1"]],
    ["choice", 1, [true, "1"]],
    ["map", { a: 1 }, [{}, { a: 1, b: 2 }]],
    ["either", 1, [null, {}]],
  ])("applies the constraint on %s", (key, good, bad) => {
    expect(enforce({ [key]: good }, schemas.limits).value).toEqual({ [key]: good });
    for (const value of bad)
      expect(enforce({ [key]: value }, schemas.limits).errors).toEqual([expect.stringContaining(`$.${key}: `)]);
  });

  it("decides on unexpected keys by mode, whether the library strips, passes or refuses them", () => {
    for (const schema of [...schemas.objects, schemas.prepared]) {
      expect(enforce({ a: 1, constructor: 2 }, schema).errors).toEqual(["$.constructor: unexpected key"]);
      expect(enforce({ a: 1, b: 2 }, schema, LENIENT).value).toEqual({ a: 1 });
    }
  });

  it("welcomes the keys that a record, a rest type or an unknown declares", () => {
    expect(enforce({ x: { a: 1, b: 2 } }, schemas.record).errors).toEqual(["$.x.b: unexpected key"]);
    expect(enforce({ x: 1 }, schemas.rest).value).toEqual({ x: 1 });
    expect(enforce({ data: { x: 1 } }, schemas.anything).ok).toBe(true);
  });

  it("follows unions, intersections, recursion and transforms", () => {
    expect(enforce({ op: "read", path: 1, command: "x" }, schemas.variant).errors).toEqual([
      "$.path: expected string, got integer",
      "$.command: unexpected key",
    ]);
    expect(enforce({ a: 1, x: 1 }, schemas.union).errors).toEqual(["$.x: unexpected key"]);
    expect(enforce({ a: 1, b: 1 }, schemas.overlapping).errors).toEqual(["$.b: unexpected key"]);
    expect(enforce({ a: 1, b: 1, c: 1 }, schemas.both).errors).toEqual(["$.c: unexpected key"]);
    expect(enforce({ child: { child: { x: 1 } } }, schemas.tree).errors).toEqual(["$.child.child.x: unexpected key"]);
    expect(enforce({ a: 1 }, schemas.renamed).value).toEqual({ b: 1 });
  });

  it("never changes its input, nor shares a part of it or a default", () => {
    const input = { data: { list: [1] }, extra: 1 };
    const { value } = enforce(input, schemas.anything, LENIENT);
    expect(input).toEqual({ data: { list: [1] }, extra: 1 });
    expect(value?.data).toEqual(input.data);
    expect(value?.data).not.toBe(input.data);
    expect(value?.tags).not.toBe(enforce(input, schemas.anything, LENIENT).value?.tags);
  });

  it("names duplicate keys, __proto__ and prose", () => {
    expect(enforce('{"data": 1, "data": 2}', schemas.anything).errors).toEqual(["$.data: duplicate key"]);
    const polluting = '{"data": {"__proto__": {"admin": true}}}';
    for (const payload of [polluting, JSON.parse(polluting)]) {
      expect(enforce(payload, schemas.anything, LENIENT).errors).toEqual(["$.data.__proto__: forbidden key"]);
    }
    expect(enforce('Sure! {"data": 1}', schemas.anything).errors).toEqual([
      "$: expected bare JSON, got prose before it",
    ]);
  });

  it("allows 100 levels, and refuses more and cycles", () => {
    const nested = (depth: number) => `${'{"child":'.repeat(depth - 1)}{}${"}".repeat(depth - 1)}`;
    const cycle: unknown[] = [];
    cycle.push(cycle, cycle);
    expect(enforce(nested(100), schemas.tree).ok).toBe(true);
    for (const payload of [nested(101), nested(50_000), cycle]) {
      expect(enforce(payload, schemas.tree).errors).toEqual([
        expect.stringContaining("depth is over the limit of 100"),
      ]);
    }
  });

  it("keeps the author's message, and keeps the payload's control characters out of errors", () => {
    expect(enforce({ a: "x" }, schemas.worded).errors).toEqual(["$.a: give a count"]);
    expect(enforce({ id: "\x1b[2J\n", "\x1b\n": 1 }, schemas.limits).errors.join()).toMatch(/^\P{Cc}+$/u);
  });

  it("awaits an asynchronous schema only in enforceAsync", async () => {
    expect(enforce({ a: 1 }, schemas.slow).errors).toEqual([expect.stringContaining("use enforceAsync")]);
    expect((await enforceAsync({ a: 1 }, schemas.slow)).value).toEqual({ a: 1 });
    expect((await enforceAsync({ a: 0, b: 1 }, schemas.slow)).errors).toEqual([
      "$.a: too small",
      "$.b: unexpected key",
    ]);
  });

  it("turns a check that throws into an error", async () => {
    expect(enforce({ a: 1 }, schemas.throwing).ok).toBe(false);
    expect((await enforceAsync({ a: 1 }, schemas.throwing)).errors).toEqual(["$: the schema threw: boom"]);
  });

  it("checks what expectJson and extractJson find", () => {
    expect(expectJson('{"note": null, "x": 1}', schemas.nullable).errors).toEqual(["$.x: unexpected key"]);
    expect(extractJson('Here: {"note": null, "x": 1}.', schemas.nullable, LENIENT).value).toEqual({ note: null });
  });
});

describe("other schemas", () => {
  const standard = (extra: object) => ({
    "~standard": { version: 1 as const, vendor: "other", validate: (value: unknown) => ({ value }), ...extra },
  });

  it.each([
    ["Zod Mini", mini.object({ list: mini.array(mini.looseObject({ a: mini.number() })) })],
    ["Zod 3", z3.object({ list: z3.array(z3.object({ a: z3.number() }).passthrough()).optional() }).refine(() => true)],
    ["a library that strips", standard({ validate: () => ({ value: { list: [{ a: 1 }] } }) })],
    [
      "a library that passes, and offers JSON Schema",
      standard({
        jsonSchema: {
          input: () => ({
            properties: { list: { items: { $ref: "#/$defs/item" } } },
            $defs: { item: { properties: { a: {} } } },
          }),
        },
      }),
    ],
  ])("finds unexpected keys with %s", (_, schema) => {
    expect(enforce({ list: [{ a: 1 }] }, schema).ok).toBe(true);
    expect(enforce({ list: [{ a: 1, b: 2 }] }, schema).errors).toEqual(["$.list[0].b: unexpected key"]);
  });

  it("throws on a bad schema or mode", () => {
    expect(() => enforce({}, { a: String } as never)).toThrow(/Standard Schema/);
    expect(() => enforce({}, zod.call, { mode: "loose" as never })).toThrow(/"strict" or "lenient"/);
  });
});
