// PowerShell's syntax tree. Runs of operators and members are flat lists, so a long one is not a deep one.

export interface Parameter {
  readonly name: string;
  readonly isSwitch: boolean;
  readonly isPiped: boolean;
  readonly isMandatory: boolean;
  readonly fallback?: Node;
}

export interface Block {
  readonly is: "block";
  readonly parameters: readonly Parameter[];
  readonly body: readonly Node[];
  readonly source: string;
}

/** `-Name`, `-Name:value` or a value alone. */
export interface Word {
  readonly name?: string;
  readonly value?: Node;
  readonly splat?: boolean;
  /** No space parts it from the word before, as with the second half of `"$dir"\file`. */
  readonly adjacent?: boolean;
}

export interface Command {
  readonly is: "command";
  readonly name: Node;
  readonly dotted: boolean;
  readonly words: readonly Word[];
}

export interface Redirect {
  /** The success stream is among those redirected. */
  readonly takesOutput: boolean;
  readonly append: boolean;
  readonly target: Node;
}

export interface Stage {
  readonly node: Node;
  readonly redirects: readonly Redirect[];
}

export type Step = { readonly index: Node } | { readonly member: Node; readonly args?: readonly Node[] };

export interface Branch {
  /** Absent for `else`. */
  readonly test?: Node;
  readonly body: readonly Node[];
}

export type Node =
  | Block
  | Command
  | { readonly is: "constant"; readonly value: string | number }
  | { readonly is: "text"; readonly parts: readonly Node[] }
  | { readonly is: "variable"; readonly name: string }
  | { readonly is: "list"; readonly items: readonly Node[] }
  /** `(...)`, `$(...)` or, with `array`, `@(...)`. */
  | { readonly is: "group"; readonly body: readonly Node[]; readonly array?: boolean }
  | { readonly is: "table"; readonly entries: readonly (readonly [Node, Node])[] }
  | { readonly is: "type"; readonly name: string }
  | { readonly is: "cast"; readonly type: string; readonly operand: Node }
  | { readonly is: "unary"; readonly operator: string; readonly operand: Node }
  | { readonly is: "operation"; readonly first: Node; readonly rest: readonly (readonly [string, Node])[] }
  | { readonly is: "access"; readonly target: Node; readonly steps: readonly Step[] }
  | { readonly is: "assign"; readonly target: Node; readonly operator: string; readonly value: Node }
  | { readonly is: "pipeline"; readonly stages: readonly Stage[] }
  | { readonly is: "if"; readonly branches: readonly Branch[] }
  | { readonly is: "foreach"; readonly variable: string; readonly items: Node; readonly body: Block }
  /** Code that may run any number of times. */
  | { readonly is: "loop"; readonly body: readonly Node[] }
  /** Code that may not run: a `catch`, the right side of `&&`. */
  | { readonly is: "perhaps"; readonly body: readonly Node[] }
  | { readonly is: "try"; readonly body: readonly Node[]; readonly after: readonly Node[] }
  | { readonly is: "function"; readonly name: string; readonly block: Block }
  /** A function's `process` block, which runs for each piped value. */
  | { readonly is: "process"; readonly block: Block }
  | { readonly is: "jump"; readonly keyword: string; readonly value?: Node };

export const constant = (value: string | number): Node => ({ is: "constant", value });
export const NOTHING: Node = { is: "group", body: [] };
