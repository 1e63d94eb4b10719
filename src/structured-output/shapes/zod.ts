// Reads Zod 4, Zod Mini and Zod 3 schemas.
import type { Shape } from "./shape.ts";

type Fields = Record<string, unknown>;

interface Definition {
  readonly type?: unknown;
  readonly typeName?: string;
  readonly shape?: Fields | (() => Fields);
  readonly items?: unknown[];
  readonly options?: unknown[];
  readonly values?: unknown[];
  readonly entries?: Fields;
  readonly effect?: { readonly type: string };
  readonly getter?: () => unknown;
  readonly [part: string]: unknown;
}

function definitionOf(node: unknown): Definition {
  const schema = node as { _zod?: { def: Definition }; _def?: Definition } | undefined;
  return schema?._zod?.def ?? schema?._def ?? {};
}

function typeOf(node: unknown): string {
  const { type, typeName } = definitionOf(node);
  return typeName?.slice("Zod".length).toLowerCase() ?? String(type);
}

export function readZod(node: unknown): Shape {
  const def = definitionOf(node);
  switch (typeOf(node)) {
    case "object": {
      const fields = (typeof def.shape === "function" ? def.shape() : def.shape) ?? {};
      // A loose object lets other keys by without declaring them.
      const isDeclared = def.catchall && !["unknown", "never"].includes(typeOf(def.catchall));
      return { kind: "object", fields, rest: isDeclared ? def.catchall : undefined };
    }
    case "record":
      return { kind: "object", fields: {}, rest: def.valueType };
    case "array":
      return { kind: "array", items: [], rest: def.element ?? def.type };
    case "tuple":
      return { kind: "array", items: def.items ?? [], rest: def.rest };
    case "union":
    case "discriminatedunion":
      return { kind: "some", parts: def.options ?? [] };
    case "intersection":
      return { kind: "every", parts: [def.left, def.right] };
    case "lazy":
      return { kind: "every", parts: [def.getter?.()] };
    case "pipe":
    case "pipeline":
      return { kind: "every", parts: [["any", "unknown"].includes(typeOf(def.in)) ? def.out : def.in] };
    case "effects":
      return def.effect?.type === "preprocess" ? { kind: "opaque" } : { kind: "every", parts: [def.schema] };
    case "branded":
      return { kind: "every", parts: [def.type] };
    case "literal":
    case "enum":
      return { kind: "literal", values: def.values ?? (def.entries ? Object.values(def.entries) : [def.value]) };
    case "any":
    case "unknown":
    case "custom":
      return { kind: "any" };
    case "transform":
      return { kind: "opaque" };
    default:
      return def.innerType ? { kind: "every", parts: [def.innerType] } : { kind: "scalar" };
  }
}
