// JSON-RPC as the gateway needs it: reading a line one way only, and the few messages that it writes itself.

import { isUtf8 } from "node:buffer";
import { applyEdits, modify } from "jsonc-parser";
import { isObject } from "../../common/objects.ts";
import type { JsonObject } from "../../structured-output/result.ts";
import { findDuplicateKey } from "../../structured-output/scan.ts";

export type Id = string | number;

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INTERNAL_ERROR = -32603;
/** From protocol 2026-07-28 there is no handshake, and each request carries these in its `_meta`. */
export const ENVELOPE = {
  version: "io.modelcontextprotocol/protocolVersion",
  client: "io.modelcontextprotocol/clientInfo",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
} as const;

export interface Parsed {
  readonly text: string;
  readonly value: unknown;
  /** The one message, or a batch's. */
  readonly messages: readonly JsonObject[];
}

export const objectAt = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const isId = (id: unknown): id is Id => typeof id === "string" || typeof id === "number";
/** Clients take a reply to "7" as one to 7. */
export const keyOf = (id: unknown): string => (Number.isNaN(Number(String(id))) ? String(id) : String(Number(id)));
export const lineOf = (value: unknown): string => `${JSON.stringify(value)}\n`;
export const messageLine = (fields: object): string => lineOf({ jsonrpc: "2.0", ...fields });

export function errorLine(id: unknown, code: number, message: string): string {
  return messageLine({ id: isId(id) ? id : null, error: { code, message: `agent-shield: ${message}` } });
}

export function parseLine(line: Buffer): Parsed | undefined {
  const text = line.toString();
  try {
    const value: unknown = JSON.parse(text.replace(/^\ufeff/, ""));
    return { text, value, messages: (Array.isArray(value) ? value : [value]).map(objectAt) };
  } catch {
    return undefined;
  }
}

function misspeltKey(object: unknown, names: readonly string[]): string | undefined {
  return Object.keys(objectAt(object)).find(
    (key) => !names.includes(key) && names.includes(key.toUpperCase().toLowerCase()),
  );
}

/** Why another program might read this line otherwise than we do, and so run a call that was never checked. */
export function ambiguityIn(line: Buffer, { text, messages }: Parsed): string | undefined {
  if (!isUtf8(line)) return "is not UTF-8";
  // Python's text streams end a line there.
  if (text.trimEnd().includes("\r")) return "holds a carriage return";
  if (findDuplicateKey(text)) return "repeats a key";
  // Go's decoder ignores the case of keys.
  const isMisspelt = ({ params, ...rest }: JsonObject): boolean =>
    (misspeltKey(rest, ["id", "method", "params", "result"]) ??
      (rest.method === "tools/call" ? misspeltKey(params, ["name", "arguments"]) : undefined)) !== undefined;
  return messages.some(isMisspelt) ? "spells a protocol key in another case" : undefined;
}

/** Changes one value in a message's text, so that numbers elsewhere keep digits that JavaScript would lose. */
export function withValue(text: string, path: readonly string[], value: unknown): string {
  return applyEdits(text, modify(text, [...path], value, {}));
}
