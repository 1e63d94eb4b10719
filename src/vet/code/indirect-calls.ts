// JavaScript's roundabout ways to call a function, rewritten as plain calls.
import { block, call, NOTHING, type Node } from "../../analysis/inline/syntax/tree.ts";

const keyOf = (node: Node): unknown => (node.is === "member" && node.key.is === "literal" ? node.key.value : undefined);
const plain = (callee: Node, args: readonly Node[]): Node => ({ is: "call", callee, args });

export function direct(callee: Node, args: readonly Node[]): Node {
  if (callee.is !== "member") return plain(callee, args);
  const { of } = callee;
  const [first = NOTHING, second = NOTHING, third = NOTHING] = args;
  const isReflected = of.is === "name" && of.name === "Reflect";
  switch (keyOf(callee)) {
    case "call":
      return block([first, plain(of, args.slice(1))]);
    case "apply":
      return isReflected ? plain(first, [{ is: "spread", of: third }]) : plain(of, [{ is: "spread", of: second }]);
    case "bind":
      if (args.length === 1) return block([first, of]);
      break;
    case "constructor":
      if (of.is === "function" || keyOf(of) === "constructor") return call("Function", ...args);
  }
  return plain(callee, args);
}
