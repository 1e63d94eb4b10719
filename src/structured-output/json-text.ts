// Gets one JSON object from a model's answer: bare, or from among other text.

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isObject } from "../common/objects.ts";
import { assertUsable, type Enforced, type EnforceOptions, enforce } from "./enforce.ts";
import { parsePayload } from "./payload.ts";
import { errorAt, type JsonObject, type OutputResult, refuse, typeName } from "./result.ts";
import { endOfBrackets } from "./scan.ts";

const LONGEST_SEARCHED = 1_000_000;
const MOST_CANDIDATES = 1_000;
/** A brace and then a key or a closing brace, which tells an object from the braces of prose and code. */
const OBJECT_START = /\{\s*(?:\}|"[^"\\\n]*(?:\\.[^"\\\n]*)*"\s*:)/g;

function bareObject(text: string): OutputResult<unknown> {
  const { result } = parsePayload(text);
  return result.ok && !isObject(result.value)
    ? refuse([errorAt([], `expected object, got ${typeName(result.value)}`)])
    : result;
}

function firstObject(text: string): OutputResult<unknown> {
  if (text.length > LONGEST_SEARCHED)
    return refuse([errorAt([], "the text is over the limit of 1,000,000 characters")]);
  let firstFailure: OutputResult<unknown> | undefined;
  OBJECT_START.lastIndex = 0;
  for (let tried = 0; tried < MOST_CANDIDATES; tried++) {
    const start = OBJECT_START.exec(text)?.index;
    if (start === undefined) return firstFailure ?? refuse([errorAt([], "no JSON object found")]);
    const end = endOfBrackets(text, start) ?? text.length;
    const { result, isJson } = parsePayload(text.slice(start, end));
    if (isJson) return result;
    firstFailure ??= result;
    // A part of a broken or cut-off object must not pass for the answer.
    OBJECT_START.lastIndex = end;
  }
  return refuse([errorAt([], "no valid JSON object within the limit of 1,000 attempts")]);
}

function read(
  find: (text: string) => OutputResult<unknown>,
  text: unknown,
  schema?: StandardSchemaV1,
  options: EnforceOptions = {},
): OutputResult<unknown> {
  if (schema !== undefined) assertUsable(schema, options);
  if (typeof text !== "string") return refuse([errorAt([], `expected text, got ${typeName(text)}`)]);
  const found = find(text);
  return found.ok && schema ? enforce(found.value, schema, options) : found;
}

/** Accepts one JSON object with nothing but white space around it. */
export function expectJson(text: string): OutputResult<JsonObject>;
export function expectJson<Schema extends StandardSchemaV1>(
  text: string,
  schema: Schema,
  options?: EnforceOptions,
): Enforced<Schema>;
export function expectJson(text: string, schema?: StandardSchemaV1, options?: EnforceOptions): OutputResult<unknown> {
  return read(bareObject, text, schema, options);
}

/** Takes the first JSON object out of prose or a code fence. */
export function extractJson(text: string): OutputResult<JsonObject>;
export function extractJson<Schema extends StandardSchemaV1>(
  text: string,
  schema: Schema,
  options?: EnforceOptions,
): Enforced<Schema>;
export function extractJson(text: string, schema?: StandardSchemaV1, options?: EnforceOptions): OutputResult<unknown> {
  return read(firstObject, text, schema, options);
}
