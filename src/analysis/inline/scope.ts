import type { Value } from "./values.ts";

export interface Variable {
  value: Value;
}

/** The variables of one function call, or of the whole script. */
export class Scope {
  private readonly variables = new Map<string, Variable>();
  private readonly outer: Scope | undefined;

  constructor(outer?: Scope) {
    this.outer = outer;
  }

  own(name: string): Variable | undefined {
    return this.variables.get(name);
  }

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.outer?.find(name);
  }

  /** Makes an outer variable this scope's own, as Python's `global` does. */
  share(name: string): void {
    const variable = this.outer?.find(name);
    if (variable) this.variables.set(name, variable);
  }

  define(name: string, value: Value): void {
    this.variables.set(name, { value });
  }
}
