import type { Context } from "../context.ts";

/** One run of a program. Any string here may hold placeholders for text that is unknown. */
export interface Invocation {
  /** The base name in lower case, with no `.exe`. */
  readonly name: string;
  readonly args: readonly string[];
  /** Undefined when nothing is piped or redirected in. */
  readonly stdin: string | undefined;
  readonly context: Context;
}

/** Reports a run's effects, and returns its output. Returning nothing means output that is unknown and of no interest. */
// biome-ignore lint/suspicious/noConfusingVoidType: most programs have no output worth a return statement
export type Program = (invocation: Invocation) => string | undefined | void;

/** Programs by name. One key may list several names, apart by spaces. */
export type ProgramTable = Readonly<Record<string, Program>>;
