// Standard Schema can validate, but cannot say which keys a schema declares. A reader for each library says that.

/** One level of a schema. Its parts are the library's own nodes, for the same reader to read. */
export type Shape =
  | { readonly kind: "object"; readonly fields: Readonly<Record<string, unknown>>; readonly rest?: unknown }
  | { readonly kind: "array"; readonly items: readonly unknown[]; readonly rest?: unknown }
  /** A union. */
  | { readonly kind: "some"; readonly parts: readonly unknown[] }
  /** An intersection, or a wrapper around one part. */
  | { readonly kind: "every"; readonly parts: readonly unknown[] }
  | { readonly kind: "literal"; readonly values: readonly unknown[] }
  /** Takes no object or array. */
  | { readonly kind: "scalar" }
  /** Declares that any key is welcome. */
  | { readonly kind: "any" }
  /** Unreadable: only its output shows which keys it wanted. */
  | { readonly kind: "opaque" };

export type ShapeReader = (node: unknown, value: unknown) => Shape;
