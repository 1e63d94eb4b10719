// Binds a command's arguments to its parameters, as PowerShell does: in any letter case, and cut short.
import type { Context } from "../context.ts";
import type { Session } from "./session.ts";
import { append, listOf, type Single, textOf, truthOf, type Value } from "./values.ts";

/** `-Name`, `-Name:value` or a value alone. */
export interface Argument {
  readonly name?: string;
  readonly value?: Value;
  readonly adjacent?: boolean;
}

export interface Declared {
  /** The first is the name that it is asked for by. */
  readonly names: readonly string[];
  readonly takes: "nothing" | "value" | "position";
}

const COMMON =
  "whatif|wi confirm|cf verbose|vb debug|db erroraction|ea= warningaction|wa= informationaction|infa= progressaction= errorvariable|ev= warningvariable|wv= outvariable|ov= pipelinevariable|pv= outbuffer= encoding= credential=";
const declarations = new Map<string, readonly Declared[]>();

/** Names apart by spaces, with aliases after `|`. A final `=` takes a value, and `#` takes one by position too. */
export function declare(parameters: string): readonly Declared[] {
  const known = declarations.get(parameters);
  if (known) return known;
  const declared = `${parameters} ${COMMON}`
    .trim()
    .split(" ")
    .map(
      (entry): Declared => ({
        names: entry.replace(/[=#]$/, "").split("|"),
        takes: entry.endsWith("#") ? "position" : entry.endsWith("=") ? "value" : "nothing",
      }),
    );
  declarations.set(parameters, declared);
  return declared;
}

/** One call of a cmdlet or function. */
export class Call {
  readonly session: Session;
  /** Undefined when nothing is piped in. */
  readonly input: readonly Single[] | undefined;
  /** What no parameter took. */
  readonly rest: Argument[] = [];
  private readonly bound = new Map<string, Value>();

  constructor(session: Session, declared: readonly Declared[], args: readonly Argument[], input?: readonly Single[]) {
    this.session = session;
    this.input = input;
    const words = joinAdjacent(args);
    const loose: Argument[] = [];
    for (let index = 0; index < words.length; index++) {
      session.context.analysis.step();
      const word = words[index] ?? {};
      const given = word.name?.toLowerCase();
      const parameter =
        given === undefined
          ? undefined
          : (declared.find(({ names }) => names.includes(given)) ??
            declared.find(({ names }) => names.some((name) => name.startsWith(given))));
      const key = parameter?.names[0];
      if (key === undefined) loose.push(word);
      else if (word.value !== undefined) this.bound.set(key, word.value);
      else if (parameter?.takes === "nothing" || words[index + 1]?.name !== undefined) this.bound.set(key, true);
      else this.bound.set(key, words[++index]?.value ?? null);
    }
    const free = declared
      .filter(({ names, takes }) => takes === "position" && !this.bound.has(names[0] ?? ""))
      .reverse();
    for (const word of loose) {
      const key = word.name === undefined ? free.pop()?.names[0] : undefined;
      if (key === undefined) this.rest.push(word);
      else this.bound.set(key, word.value ?? null);
    }
  }

  get context(): Context {
    return this.session.context;
  }

  value(name: string): Value | undefined {
    return this.bound.get(name);
  }

  text(name: string): string | undefined {
    return this.bound.has(name) ? textOf(this.bound.get(name)) : undefined;
  }

  texts(name: string): string[] {
    return listOf(this.bound.get(name)).map((each) => textOf(each));
  }

  /** Whether a switch is on, or may be. */
  has(name: string): boolean {
    return this.bound.has(name) && truthOf(this.bound.get(name)) !== false;
  }

  /** A parameter's values with any spare arguments, or else what is piped in. */
  subjects(name: string): readonly Single[] {
    if (!this.bound.has(name)) return this.input ?? [];
    return this.rest.reduce((list, { value }) => append(list, value), [...listOf(this.bound.get(name))]);
  }
}

/** To a cmdlet the halves of `"$dir"\file` are two arguments, which is an error. They are judged as they were meant. */
function joinAdjacent(args: readonly Argument[]): Argument[] {
  const joined: Argument[] = [];
  for (const arg of args) {
    const last = arg.adjacent ? joined.pop() : undefined;
    joined.push(last ? { name: last.name, value: textOf(last.value) + textOf(arg.value) } : arg);
  }
  return joined;
}

export interface Cmdlet {
  /** As `declare` reads them. */
  readonly parameters: string;
  // biome-ignore lint/suspicious/noConfusingVoidType: most cmdlets that change something print nothing
  readonly run: (call: Call) => Value | undefined | void;
}

/** Cmdlets by lower-case name. One key may list several names and aliases, apart by spaces. */
export type CmdletTable = Readonly<Record<string, Cmdlet>>;

export const cmdlet = (parameters: string, run: Cmdlet["run"]): Cmdlet => ({ parameters, run });
