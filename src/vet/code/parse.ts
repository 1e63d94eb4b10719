// JavaScript, TypeScript and JSX, parsed in full.
import { type ParserPlugin, parse } from "@babel/parser";
import type { Node } from "../../analysis/inline/syntax/tree.ts";
import { lower } from "./lower.ts";

function pluginsFor(name: string): ParserPlugin[] {
  if (/\.[cm]?ts$/.test(name)) return [["typescript", { dts: name.includes(".d.") }], "decorators-legacy"];
  return /\.(?:tsx|vue|svelte|astro)$/.test(name) ? ["typescript", "jsx", "decorators-legacy"] : ["jsx", "decorators"];
}

/** Throws a SyntaxError for text that it cannot read to the end. */
export function readModule(name: string, source: string): Node {
  const { program } = parse(source, {
    sourceType: "unambiguous",
    plugins: pluginsFor(name),
    errorRecovery: true,
    attachComment: false,
    allowReturnOutsideFunction: true,
    allowAwaitOutsideFunction: true,
  });
  return lower(program);
}
