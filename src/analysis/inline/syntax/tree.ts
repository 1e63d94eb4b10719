// The one tree that every language is read into. It keeps what decides effects, and drops the rest.

export type Node =
  | { readonly is: "literal"; readonly value: string | number | boolean }
  | { readonly is: "template"; readonly parts: readonly Node[] }
  | { readonly is: "name"; readonly name: string }
  | { readonly is: "member"; readonly of: Node; readonly key: Node }
  | { readonly is: "call"; readonly callee: Node; readonly args: readonly Node[] }
  /** With pairs in it, or when `keyed`, it is a dictionary. */
  | { readonly is: "list"; readonly items: readonly Node[]; readonly keyed?: boolean }
  /** A dictionary entry or a named argument. */
  | { readonly is: "pair"; readonly key: Node; readonly value: Node }
  | { readonly is: "spread"; readonly of: Node }
  | { readonly is: "not"; readonly of: Node }
  /** Operators applied from left to right. It is flat, so that a long sum is not a deep tree. */
  | {
      readonly is: "chain";
      readonly first: Node;
      readonly rest: readonly (readonly [operator: string, operand: Node])[];
    }
  | { readonly is: "assign"; readonly target: Node; readonly value: Node; readonly declares?: boolean }
  | { readonly is: "function"; readonly params: readonly Node[]; readonly body: Node }
  | { readonly is: "block"; readonly body: readonly Node[] }
  | { readonly is: "branch"; readonly arms: readonly Arm[] }
  /** Its value is the list of its body's values. */
  | { readonly is: "loop"; readonly target: Node; readonly over: Node; readonly body: Node }
  /** Ends the function when it has a value, and otherwise this turn of the loop. */
  | { readonly is: "leave"; readonly value?: Node };

export type NodeOf<Kind extends Node["is"]> = Extract<Node, { readonly is: Kind }>;
export type Arm = readonly [test: Node, body: Node];

export const literal = (value: string | number | boolean): Node => ({ is: "literal", value });
export const named = (name: string): Node => ({ is: "name", name });
export const list = (items: readonly Node[]): Node => ({ is: "list", items });
export const block = (body: readonly Node[]): Node => ({ is: "block", body });
export const not = (of: Node): Node => ({ is: "not", of });
export const branch = (...arms: Arm[]): Node => ({ is: "branch", arms });
export const pair = (key: Node, value: Node): Node => ({ is: "pair", key, value });
export const member = (of: Node, key: string): Node => ({ is: "member", of, key: literal(key) });
export const declare = (target: Node, value: Node): Node => ({ is: "assign", target, value, declares: true });
/** Syntax that acts like a library call is one, under a name in angle brackets that no program can spell. */
export const call = (name: string, ...args: Node[]): Node => ({ is: "call", callee: named(name), args });

export const NOTHING: Node = { is: "block", body: [] };
export const OTHERWISE: Node = { is: "literal", value: true };

/** Code that may or may not run, such as an exception handler. */
export const perhaps = (body: Node): Node => branch([NOTHING, body]);

/** A loop with a test, which turns an unknown number of times. */
export const repeat = (test: Node, body: Node): Node => ({
  is: "loop",
  target: NOTHING,
  over: NOTHING,
  body: block([test, body]),
});

/** A bare word as a key stands for itself. */
export const asKey = (node: Node): Node => (node.is === "name" ? literal(node.name) : node);
