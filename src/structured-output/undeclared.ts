// Finds the keys that a schema does not declare, whether its library would strip them, pass them or refuse them.

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isObject } from "../common/objects.ts";
import type { JsonPath } from "./result.ts";
import { outlineOf } from "./shapes/index.ts";
import type { Shape, ShapeReader } from "./shapes/shape.ts";

export interface Pruned {
  readonly undeclared: JsonPath[];
  /** Arrays where an object belongs, which some libraries let by. */
  readonly misplacedArrays: JsonPath[];
  /** Parts that the schema's outline says nothing about. */
  readonly opaque: JsonPath[];
}

/** Undefined when the node cannot tell at once. */
function accepts(node: unknown, value: unknown): boolean | undefined {
  const result = (node as Partial<StandardSchemaV1>)["~standard"]?.validate(structuredClone(value));
  if (!(result instanceof Promise)) return result && !result.issues;
  // Validating the whole payload reports the same failure.
  result.catch(() => undefined);
  return undefined;
}

function fits(shape: Shape, value: object, read: ShapeReader): boolean {
  if (shape.kind === "any" || shape.kind === "opaque") return true;
  if (!isObject(value)) return shape.kind === "array";
  if (shape.kind !== "object") return false;
  return Object.entries(shape.fields).every(([key, node]) => {
    if (!Object.hasOwn(value, key)) return true;
    const field = read(node, value[key]);
    return field.kind !== "literal" || field.values.includes(value[key]);
  });
}

/** The shapes that apply to `value`, once wrappers are opened and each union is narrowed as far as it can be. */
function resolve(node: unknown, value: object, read: ShapeReader): Shape[] {
  const shape = read(node, value);
  if (shape.kind === "every") return shape.parts.flatMap((part) => resolve(part, value, read));
  if (shape.kind !== "some") return [shape];
  const fitting = shape.parts
    .map((part) => ({ part, shapes: resolve(part, value, read) }))
    .filter(({ shapes }) => shapes.length > 0 && shapes.every((option) => fits(option, value, read)));
  const possible: Shape[] = [];
  for (const { part, shapes } of fitting.length > 1 ? fitting : []) {
    const verdict = accepts(part, value);
    if (verdict !== false) possible.push(...shapes);
    // The libraries take the first option that passes.
    if (verdict) break;
  }
  return possible.length > 0 ? possible : fitting.flatMap(({ shapes }) => shapes);
}

function nodesFor(step: string | number, shapes: readonly Shape[]): unknown[] {
  const nodes: unknown[] = [];
  for (const shape of shapes) {
    let node: unknown;
    if (shape.kind === "array" && typeof step === "number") node = shape.items[step] ?? shape.rest;
    if (shape.kind === "object") node = Object.hasOwn(shape.fields, step) ? shape.fields[step] : shape.rest;
    if (node && !nodes.includes(node)) nodes.push(node);
  }
  return nodes;
}

/** Deletes the undeclared keys from `payload`, which must be a private copy. */
export function pruneUndeclared(payload: unknown, schema: StandardSchemaV1): Pruned {
  const { root, read } = outlineOf(schema);
  const pruned: Pruned = { undeclared: [], misplacedArrays: [], opaque: [] };

  function walk(value: unknown, nodes: readonly unknown[], path: JsonPath): void {
    if (typeof value !== "object" || value === null) return;
    const shapes = nodes.flatMap((node) => resolve(node, value, read));
    const has = (kind: Shape["kind"]): boolean => shapes.some((shape) => shape.kind === kind);
    if (has("opaque")) pruned.opaque.push(path);
    if (has("opaque") || has("any")) return;
    if (Array.isArray(value)) {
      if (has("array")) for (const [at, item] of value.entries()) walk(item, nodesFor(at, shapes), [...path, at]);
      else if (has("object")) pruned.misplacedArrays.push(path);
    } else if (has("object")) {
      for (const [key, item] of Object.entries(value)) {
        const declared = nodesFor(key, shapes);
        if (declared.length > 0) {
          walk(item, declared, [...path, key]);
        } else {
          pruned.undeclared.push([...path, key]);
          Reflect.deleteProperty(value, key);
        }
      }
    }
  }

  walk(payload, [root], []);
  return pruned;
}

/** The keys that went into a schema and did not come out. */
export function strippedKeys(input: unknown, output: unknown, path: JsonPath): JsonPath[] {
  if (Array.isArray(input) && Array.isArray(output)) {
    return input.flatMap((item, at) => strippedKeys(item, output[at], [...path, at]));
  }
  if (!isObject(input) || !isObject(output)) return [];
  return Object.entries(input).flatMap(([key, item]) =>
    Object.hasOwn(output, key) ? strippedKeys(item, output[key], [...path, key]) : [[...path, key]],
  );
}
