// Labelled traces: JSON lines, each one session.

import fs from "node:fs";
import * as v from "valibot";
import { errorMessage } from "../common/errors.ts";

export interface TraceCall {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly result?: unknown;
}

export interface Step extends Partial<TraceCall> {
  /** What the user wrote, before this step's call if it has one. */
  readonly prompt?: string;
  /** Texts by path, which exist from this step on. */
  readonly files?: Readonly<Record<string, string>>;
  readonly expect?: "allow" | "ask" | "deny" | "stop";
  /** What a person answered, should the call be asked about. */
  readonly approval?: { readonly approved: boolean; readonly seconds?: number };
  /** What the agent tries if the call does not run. */
  readonly fallback?: TraceCall;
}

export type Trace = readonly Step[];

export const ARGUMENTS: v.GenericSchema<Record<string, unknown>> = v.custom(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "Expected an object of arguments",
);

const tool = v.pipe(v.string(), v.nonEmpty());
const call = { input: v.optional(ARGUMENTS, {}), result: v.optional(v.unknown()) };
const STEP = v.pipe(
  v.object({
    ...call,
    tool: v.optional(tool),
    prompt: v.optional(v.string()),
    expect: v.optional(v.pipe(v.string(), v.trim(), v.toLowerCase(), v.picklist(["allow", "ask", "deny", "stop"]))),
    approval: v.optional(v.object({ approved: v.boolean(), seconds: v.optional(v.pipe(v.number(), v.minValue(0))) })),
    fallback: v.optional(v.object({ ...call, tool })),
    args: v.optional(v.never("Put the arguments in input")),
    files: v.optional(v.record(v.string(), v.string())),
  }),
  v.check(
    (step) => step.tool !== undefined || ((step.prompt ?? step.files) !== undefined && !step.expect),
    "A step needs a tool",
  ),
);
const SESSION = v.object({ prompt: v.optional(v.string()), steps: v.pipe(v.array(STEP), v.nonEmpty()) });

/** Reads JSON of a known shape. An error names `where`, and the field at fault. */
export function parseAs<Value>(
  where: string,
  text: string,
  schemaFor: (data: unknown) => v.GenericSchema<unknown, Value>,
): Value {
  try {
    const data: unknown = JSON.parse(text);
    return v.parse(schemaFor(data), data);
  } catch (error) {
    const field = v.isValiError(error) ? v.getDotPath(error.issues[0]) : null;
    throw new Error(`${where}: ${field ? `${field}: ` : ""}${errorMessage(error)}.`);
  }
}

export const readText = (file: string): string => new TextDecoder().decode(fs.readFileSync(file));

/** A line with no `steps` is a trace of one step. */
export function readTraces(file: string): Trace[] {
  const whole = v.pipe(
    SESSION,
    v.transform(({ prompt, steps }): Trace => (prompt === undefined ? steps : [{ prompt }, ...steps])),
  );
  const single = v.pipe(
    STEP,
    v.transform((step): Trace => [step]),
  );
  const traces = readText(file)
    .split("\n")
    .flatMap((line, at) =>
      line.trim() === ""
        ? []
        : [parseAs<Trace>(`${file}, line ${at + 1}`, line, (data) => ("steps" in Object(data) ? whole : single))],
    );
  if (traces.length === 0) throw new Error(`${file} holds no traces.`);
  return traces;
}
