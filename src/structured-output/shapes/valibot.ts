// Reads Valibot schemas.
import type { Shape } from "./shape.ts";

interface Node {
  readonly kind: string;
  readonly type: string;
  readonly entries?: Record<string, unknown>;
  readonly items?: unknown[];
  readonly options?: unknown[];
  readonly pipe?: Node[];
  readonly getter?: (input: unknown) => unknown;
  readonly [part: string]: unknown;
}

/** A pipe that starts by taking anything has the shape of its next schema, unless a transformation comes first. */
function readOpenPipe(steps: readonly Node[]): Shape {
  const next = steps.slice(1).find(({ kind }) => kind === "schema" || kind === "transformation");
  if (!next) return { kind: "any" };
  return next.kind === "schema" ? { kind: "every", parts: [next] } : { kind: "opaque" };
}

export function readValibot(node: unknown, value: unknown): Shape {
  const schema = node as Node;
  if (schema.entries) return { kind: "object", fields: schema.entries, rest: schema.rest };
  if (schema.items) return { kind: "array", items: schema.items, rest: schema.rest };
  switch (schema.type) {
    case "record":
      return { kind: "object", fields: {}, rest: schema.value };
    case "array":
      return { kind: "array", items: [], rest: schema.item };
    case "union":
    case "variant":
      return { kind: "some", parts: schema.options ?? [] };
    case "intersect":
      return { kind: "every", parts: schema.options ?? [] };
    case "lazy": {
      const inner = schema.getter?.(value);
      if (!(inner instanceof Promise)) return { kind: "every", parts: [inner] };
      // Validation calls the getter again, and reports its failure.
      inner.catch(() => undefined);
      return { kind: "opaque" };
    }
    case "literal":
      return { kind: "literal", values: [schema.literal] };
    case "picklist":
    case "enum":
      return { kind: "literal", values: schema.options ?? [] };
    case "any":
    case "unknown":
    case "custom":
      return readOpenPipe(schema.pipe ?? []);
    default:
      return schema.wrapped ? { kind: "every", parts: [schema.wrapped] } : { kind: "scalar" };
  }
}
