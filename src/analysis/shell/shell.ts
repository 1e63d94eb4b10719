import type { Function as FunctionNode, ParsedScript, Statement } from "unbash";
import { UNKNOWN } from "../../common/unknown.ts";
import type { CodeRun } from "../code.ts";
import type { Context } from "../context.ts";
import { type Value, Variables } from "./variables.ts";

/** Whether a command succeeds. An ordinary program is `likely` to; a test that cannot be worked out is `maybe`. */
export type Status = "yes" | "no" | "likely" | "maybe";
export type Jump = "exit" | "return" | "break" | "continue";

/** Something that a descriptor is open on. */
export interface Channel {
  /** What is left to read. */
  input?: string;
  linesRead?: number;
  readonly write?: (data: string) => void;
}
export type Descriptors = ReadonlyMap<number | string, Channel>;

/** Names for the state that is kept with the variables, so that branches and subshells treat it alike. */
export const STATE = {
  cwd: " cwd",
  folderStack: " dirs",
  arguments: "@",
  option: (name: string): string => ` set ${name}`,
  exported: (name: string): string => ` export ${name}`,
  function: (name: string): string => ` function ${name}`,
  alias: (name: string): string => ` alias ${name}`,
} as const;

const NUMBERS = /^(?:[$!?-]|RANDOM|SRANDOM|SECONDS|LINENO|BASHPID|PPID|E?UID|EPOCHSECONDS|PIPESTATUS)$/;

/** The walker's entry points, handed in so that words and builtins can re-enter it without importing it. */
export interface Walker {
  script(shell: Shell, script: ParsedScript): Status;
  source(shell: Shell, code: string): Status;
  node(shell: Shell, node: Statement["command"] | FunctionNode["body"]): Status;
}

/** The state of one shell process, as far as it can be known. */
export class Shell {
  readonly variables: Variables;
  readonly walk: Walker;
  readonly functions: FunctionNode[] = [];
  /** The functions now running, with the counters as they stood at each call. */
  readonly calls: {
    readonly name: string;
    readonly doubt: number;
    readonly forks: number;
    readonly restore: (() => void)[];
  }[] = [];
  /** What the shell was started in. A sourced script swaps it for a while. */
  base: Context;
  descriptors: Descriptors = new Map();
  /** Files that a test has found to exist. */
  readonly foundFiles: string[] = [];
  traps: string[] = [];
  jump: Jump | undefined;
  /** How many enclosing branches may not run. */
  doubt = 0;
  /** The step at which a pipeline began, while its last simple command runs. */
  pipedSince: number | undefined;
  /** How many enclosing pipelines and background jobs there are. */
  forks = 0;
  /**
   * Whether branches known not to run are skipped. They are in a script on disk, which serves many purposes. What an
   * agent types, it means to run.
   */
  prunes: boolean;
  /** Narrows the state to what it is if the last command succeeded. */
  onSuccess: (() => void) | undefined;

  constructor(base: Context, run: CodeRun, walk: Walker) {
    this.base = base;
    this.walk = walk;
    this.prunes = base.site.script !== undefined;
    this.variables = new Variables(
      (name) => inherit(base, run, name),
      (values) => [base.placeholders.derived(...values.flat())],
    );
  }

  /** The setting for a program started now. */
  get context(): Context {
    const errors = this.descriptors.get(2)?.write ?? (() => {});
    return this.base.with({ cwd: this.text(STATE.cwd), env: this.exportedValue, errors });
  }

  text(name: string): string {
    return this.variables.get(name)[0] ?? "";
  }

  isOn(option: string): boolean {
    return this.variables.possible(STATE.option(option)).every((value) => value.length > 0);
  }

  write(data: string, descriptor = 1): void {
    if (data !== "") this.descriptors.get(descriptor)?.write?.(data);
  }

  /** Runs in a subshell: what it does to the shell's state is then undone. */
  isolated<Result>(run: () => Result): Result {
    const { descriptors, traps, jump } = this;
    const mark = this.variables.mark();
    this.traps = [];
    const result = run();
    this.runTraps();
    this.variables.rewind(mark);
    Object.assign(this, { descriptors, traps, jump, onSuccess: undefined });
    return result;
  }

  /** Runs in a subshell and returns its output. */
  capture(run: () => void, stdin?: string): string {
    const { placeholders, analysis } = this.base;
    const doubt = this.doubt;
    let output = "";
    let certain = true;
    const write = (data: string): void => {
      output += analysis.produced(data);
      certain &&= this.doubt === doubt;
    };
    this.isolated(() => {
      const descriptors = new Map(this.descriptors).set(1, { write });
      this.descriptors = stdin === undefined ? descriptors : descriptors.set(0, { input: stdin });
      run();
    });
    // Output from branches is a list of candidates, and not one text.
    return certain ? output : placeholders.create({ origins: placeholders.originsOf(output), reveal: () => output });
  }

  private runTraps(): void {
    for (const code of this.traps.splice(0)) {
      this.jump = undefined;
      this.base.analysis.nested(() => this.isolated(() => this.walk.source(this, code)));
    }
  }

  private readonly exportedValue = (name: string): string | undefined => {
    const outer = this.base.site.env?.(name);
    if (!this.variables.isSet(name)) return outer;
    const exported =
      outer !== undefined || name in this.base.workspace.env || this.variables.isSet(STATE.exported(name));
    return exported || this.isOn("allexport") ? this.text(name) : undefined;
  };
}

function inherit(base: Context, run: CodeRun, name: string): Value {
  if (name === STATE.cwd) return [base.cwd];
  if (name === STATE.arguments) return run.args ?? [];
  if (name.startsWith(" ")) return [];
  if (name === "0" || name === "BASH_SOURCE") return [run.name ?? "bash"];
  if (name === "IFS") return [" \t\n"];
  if (name === "OPTIND") return ["1"];
  return [NUMBERS.test(name) ? UNKNOWN : base.variable(name)];
}
