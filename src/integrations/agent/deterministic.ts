// A stand-in for a model, for demos and tests. It matches words, and understands nothing.
import { isObject } from "../../common/objects.ts";
import type { AgentProvider, ProposedAction, ToolDescription } from "./provider.ts";

const NEGATION = /\b(?:not|never|dont|avoid)\b|n['’]t\b/i;
const ENVIRONMENTS: Readonly<Record<string, string>> = {
  production: "production",
  prod: "production",
  staging: "staging",
  development: "development",
  dev: "development",
};
const QUOTED = /"([^"]*)"/;
const ASSIGNMENT = /(?<!\w)(\w+)=(?:"([^"]*)"|(\S+))/g;

const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

/** The tool whose whole name the request holds. The longest name wins, and a tie is no choice. */
function toolFor(words: readonly string[], tools: readonly ToolDescription[]): ToolDescription | undefined {
  const length = ({ name }: ToolDescription): number => wordsOf(name).length;
  const [best, next] = tools
    .filter(({ name }) => wordsOf(name).every((word) => words.includes(word)))
    .toSorted((a, b) => length(b) - length(a));
  return best && next && length(best) === length(next) ? undefined : best;
}

/** From `name=value`, from a parameter's `enum`, and for the first text parameter left, from a quotation. */
function argumentsFor(request: string, words: readonly string[], tool: ToolDescription): ProposedAction["arguments"] {
  const assigned = new Map([...request.matchAll(ASSIGNMENT)].map(([, name, quoted, bare]) => [name, quoted ?? bare]));
  const quotation = QUOTED.exec(request.replace(ASSIGNMENT, ""))?.slice(1) ?? [];
  const { properties } = tool.parameters ?? {};
  const values = Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => {
    const { type, enum: choices } = isObject(schema) ? schema : ({} as Record<string, unknown>);
    const text = assigned.get(name);
    if (text === undefined && Array.isArray(choices))
      return [name, choices.find((each) => words.includes(String(each).toLowerCase()))];
    if (text === undefined) return [name, type === "string" ? quotation.shift() : undefined];
    return [name, type === "boolean" ? text === "true" : type === "number" || type === "integer" ? Number(text) : text];
  });
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

export function deterministicProvider(): AgentProvider {
  return {
    name: "Deterministic stand-in (matches words, calls no model)",
    async proposeAction(userRequest, tools) {
      const unquoted = userRequest.replace(new RegExp(QUOTED, "g"), "");
      const words = wordsOf(unquoted);
      const tool = NEGATION.test(unquoted) ? undefined : toolFor(words, tools);
      if (tool === undefined) return null;
      const environment = Object.entries(ENVIRONMENTS).find(([word]) => words.includes(word))?.[1];
      return {
        action: tool.name,
        arguments: argumentsFor(userRequest, words, tool),
        context: environment ? { environment } : {},
      };
    },
  };
}
