import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { jsonSchemaReader } from "./json-schema.ts";
import type { ShapeReader } from "./shape.ts";
import { readValibot } from "./valibot.ts";
import { readZod } from "./zod.ts";

export interface Outline {
  readonly root: unknown;
  readonly read: ShapeReader;
}

const described = new WeakMap<StandardSchemaV1, Outline>();

function describe(schema: StandardSchemaV1): Outline {
  const { jsonSchema } = schema["~standard"] as Partial<StandardJSONSchemaV1.Props>;
  try {
    // ArkType throws on a custom check unless it is told to describe the type beneath.
    const libraryOptions = { fallback: ({ base }: { base: unknown }) => base };
    const root = jsonSchema?.input({ target: "draft-2020-12", libraryOptions });
    return { root, read: jsonSchemaReader(root) };
  } catch {
    return { root: undefined, read: () => ({ kind: "opaque" }) };
  }
}

export function outlineOf(schema: StandardSchemaV1): Outline {
  const { vendor } = schema["~standard"];
  if (vendor === "zod" && ("_zod" in schema || "_def" in schema)) return { root: schema, read: readZod };
  if (vendor === "valibot" && "~run" in schema) return { root: schema, read: readValibot };
  const outline = described.get(schema) ?? describe(schema);
  described.set(schema, outline);
  return outline;
}
