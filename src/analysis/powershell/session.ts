import { UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { withSavesInDoubt } from "../copies.ts";
import { Environment } from "./environment.ts";
import type { Block } from "./syntax/tree.ts";
import { append, either, item, type Single, textOf, type Value } from "./values.ts";

/** Assigning to these fails, and the script goes on with the old value. */
const READ_ONLY =
  /^(?:home|pid|host|pshome|true|false|null|psversiontable|psedition|shellid|error|executioncontext|is(?:windows|linux|macos|coreclr))$/;
const SET_BY_POWERSHELL = /^(?:[$?^]|lastexitcode|matches|myinvocation|this|ps(?!scriptroot).*|.*preference)$/;
const SCOPE = /^(?:global|script|local|private|using|variable):/;

/** The state of one PowerShell process. */
export class Session {
  readonly environment: Environment;
  readonly functions: Map<string, Block> = new Map();
  readonly aliases: Map<string, string> = new Map();
  /** Paths that a listing found. */
  readonly swept: Set<string> = new Set();
  /** The blocks now running. One that calls itself is followed a little way only. */
  readonly calls: Block[] = [];
  /** The registry key or other place outside the file system that Set-Location went to. */
  drive: string | undefined;
  /** A `return`, `break` or the like has certainly been reached. */
  jumped = false;
  /** Inside a loop, whose variables are followed for two turns only, no condition counts as settled. */
  looping = false;
  /** Code that could not be read has run here, so an unset variable may have a value. */
  unread = false;
  private readonly scopes = [new Map<string, Value>()];
  private scriptScope = 0;
  /** The values from before the present branch, by scope. */
  private undo: Map<Map<string, Value>, Map<string, Value>> | undefined;

  constructor(context: Context) {
    this.environment = new Environment(context);
  }

  get context(): Context {
    return this.environment.context;
  }

  get(written: string): Value {
    if (/^env:/i.test(written)) return this.environment.get(written.slice(4));
    const name = written
      .toLowerCase()
      .replace(SCOPE, "")
      .replace(/^psitem$/, "_");
    const scope = this.scopes.findLast((each) => each.has(name));
    if (scope) return scope.get(name) ?? null;
    const { home } = this.context.workspace;
    if (name === "true" || name === "false") return name === "true";
    if (name === "home") return home;
    if (name === "pwd") return item(this.context.cwd);
    if (name === "profile") return `${home}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`;
    if (name === "null") return null;
    return this.unread || READ_ONLY.test(name) || SET_BY_POWERSHELL.test(name) ? UNKNOWN : null;
  }

  set(written: string, value: Value): void {
    const name = written.toLowerCase().replace(SCOPE, "");
    const scope = this.scopes.at(/^global:/i.test(written) ? 0 : /^script:/i.test(written) ? this.scriptScope : -1);
    if (name.startsWith("env:")) this.environment.set(written.slice(4), textOf(value));
    else if (scope && !READ_ONLY.test(name)) this.store(scope, name, value);
  }

  scoped<Result>(run: () => Result, isScript = false): Result {
    const { scriptScope } = this;
    if (isScript) this.scriptScope = this.scopes.length;
    this.scopes.push(new Map());
    const result = run();
    this.scriptScope = scriptScope;
    this.scopes.pop();
    return result;
  }

  /** Follows paths of which one is taken. Afterwards a variable may hold what any of them left in it. */
  oneOf(branches: readonly (() => Value)[]): Single[] {
    const outer = this.undo;
    const output: Single[] = [];
    const outcomes = new Map<Map<string, Value>, Map<string, Value[]>>();
    for (const branch of branches) {
      const undo: NonNullable<typeof outer> = new Map();
      this.undo = undo;
      append(output, withSavesInDoubt(this.context.analysis, branch));
      this.jumped = false;
      for (const scope of this.scopes) {
        const byName = outcomes.get(scope) ?? new Map<string, Value[]>();
        outcomes.set(scope, byName);
        for (const [name, before] of undo.get(scope) ?? []) {
          const values = byName.get(name) ?? [];
          values.push(scope.get(name) ?? null);
          byName.set(name, values);
          scope.set(name, before);
        }
      }
    }
    this.undo = outer;
    for (const [scope, byName] of outcomes) {
      for (const [name, values] of byName) {
        this.store(
          scope,
          name,
          either(this.context, values.length < branches.length ? [scope.get(name) ?? null, ...values] : values),
        );
      }
    }
    return output;
  }

  private store(scope: Map<string, Value>, name: string, value: Value): void {
    if (this.undo) {
      const before = this.undo.get(scope) ?? new Map<string, Value>();
      if (!before.has(name)) this.undo.set(scope, before.set(name, this.get(name)));
    }
    scope.set(name, value);
  }
}
