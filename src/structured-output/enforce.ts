// Holds a payload to a Standard Schema.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { describeIssue, pathOf } from "./issues.ts";
import { copyPayload, parsePayload } from "./payload.ts";
import { accept, errorAt, messageOf, type OutputResult, refuse, valueAt } from "./result.ts";
import { type Pruned, pruneUndeclared, strippedKeys } from "./undeclared.ts";

export interface EnforceOptions {
  /** `strict`, the default, refuses keys that the schema does not declare. `lenient` drops them. */
  readonly mode?: "strict" | "lenient";
}

export type Enforced<Schema extends StandardSchemaV1> = OutputResult<StandardSchemaV1.InferOutput<Schema>>;

/** These are the programmer's mistakes, not the payload's, so they throw. */
export function assertUsable(schema: StandardSchemaV1, { mode = "strict" }: EnforceOptions): void {
  if (typeof schema?.["~standard"]?.validate !== "function") {
    throw new TypeError("The schema must be a Standard Schema, such as one made with Zod, Valibot or ArkType.");
  }
  if (mode !== "strict" && mode !== "lenient") throw new TypeError('The mode must be "strict" or "lenient".');
}

function conclude(
  outcome: StandardSchemaV1.Result<unknown>,
  payload: unknown,
  pruned: Pruned,
  isStrict: boolean,
): OutputResult<unknown> {
  const errors = pruned.misplacedArrays.map((path) => errorAt(path, "expected object, got array"));
  const misplaced = new Set(pruned.misplacedArrays.map((path) => valueAt(payload, path)));
  for (const issue of outcome.issues ?? []) {
    const path = pathOf(issue);
    if (misplaced.has(valueAt(payload, path)) || misplaced.has(valueAt(payload, path.slice(0, -1)))) continue;
    errors.push(errorAt(path, describeIssue(issue, path, payload)));
  }
  if (isStrict) {
    const stripped = outcome.issues
      ? []
      : pruned.opaque.flatMap((path) => strippedKeys(valueAt(payload, path), valueAt(outcome.value, path), path));
    for (const path of [...pruned.undeclared, ...stripped]) errors.push(errorAt(path, "unexpected key"));
  }
  if (errors.length > 0) return refuse(errors);
  return outcome.issues ? refuse([errorAt([], "the schema refused this value")]) : accept(outcome.value);
}

function schemaThrew(error: unknown): OutputResult<never> {
  return refuse([errorAt([], `the schema threw: ${messageOf(error)}`)]);
}

function run(
  output: unknown,
  schema: StandardSchemaV1,
  options: EnforceOptions,
): OutputResult<unknown> | Promise<OutputResult<unknown>> {
  assertUsable(schema, options);
  const read = typeof output === "string" ? parsePayload(output).result : copyPayload(output);
  if (!read.ok) return read;
  try {
    const pruned = pruneUndeclared(read.value, schema);
    // An opaque schema may delete keys in place, which would hide them from the comparison with its output.
    const before = pruned.opaque.length > 0 ? structuredClone(read.value) : read.value;
    const finish = (outcome: StandardSchemaV1.Result<unknown>): OutputResult<unknown> =>
      conclude(outcome, before, pruned, options.mode !== "lenient");
    const outcome = schema["~standard"].validate(read.value);
    return "then" in outcome ? Promise.resolve(outcome).then(finish).catch(schemaThrew) : finish(outcome);
  } catch (error) {
    return schemaThrew(error);
  }
}

/** `output` is JSON text or a parsed value. It is never changed, and nothing in it can make this throw. */
export function enforce<Schema extends StandardSchemaV1>(
  output: unknown,
  schema: Schema,
  options: EnforceOptions = {},
): Enforced<Schema> {
  const result = run(output, schema, options);
  // Zod also answers with a promise when a check throws on the payload, so this cannot be an exception.
  if (result instanceof Promise)
    return refuse([errorAt([], "the schema is asynchronous, or one of its checks threw: use enforceAsync")]);
  return result;
}

/** `enforce` for schemas with asynchronous checks. */
export async function enforceAsync<Schema extends StandardSchemaV1>(
  output: unknown,
  schema: Schema,
  options: EnforceOptions = {},
): Promise<Enforced<Schema>> {
  return run(output, schema, options);
}
