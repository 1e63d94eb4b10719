// Reads the JSON Schema that ArkType and other libraries offer through Standard JSON Schema.
import { isObject } from "../../common/objects.ts";
import { valueAt } from "../result.ts";
import type { Shape, ShapeReader } from "./shape.ts";

interface Node {
  readonly $ref?: string;
  readonly type?: string | string[];
  readonly const?: unknown;
  readonly enum?: unknown[];
  readonly anyOf?: unknown[];
  readonly oneOf?: unknown[];
  readonly allOf?: unknown[];
  readonly properties?: Record<string, unknown>;
  readonly patternProperties?: unknown;
  readonly additionalProperties?: unknown;
  readonly prefixItems?: unknown[];
  readonly items?: unknown;
}

export function jsonSchemaReader(root: unknown): ShapeReader {
  return (node): Shape => {
    if (!isObject(node)) return { kind: node === true ? "any" : "opaque" };
    const schema: Node = node;
    if (schema.$ref) return { kind: "every", parts: [valueAt(root, schema.$ref.split("/").slice(1))] };
    if ("const" in schema || schema.enum) return { kind: "literal", values: schema.enum ?? [schema.const] };
    if (schema.patternProperties) return { kind: "opaque" };
    const rest = schema.additionalProperties;
    if (schema.properties || isObject(rest)) {
      return { kind: "object", fields: schema.properties ?? {}, rest: isObject(rest) ? rest : undefined };
    }
    if (schema.items || schema.prefixItems)
      return { kind: "array", items: schema.prefixItems ?? [], rest: schema.items };
    const options = schema.anyOf ?? schema.oneOf;
    if (options) return { kind: "some", parts: options };
    if (schema.allOf) return { kind: "every", parts: schema.allOf };
    const takesContainers = [schema.type ?? "object"].flat().some((type) => type === "object" || type === "array");
    return { kind: takesContainers ? "any" : "scalar" };
  };
}
