// A policy's `rules`: which of them match a call, and which one of those applies.
import type { Effect } from "../model/effect.ts";
import type { ToolCall, ToolClass } from "../model/tool-call.ts";
import type { Circumstances, PolicyFile, Rule } from "./file.ts";
import { entryOf, matchesWildcard } from "./patterns.ts";

const CLASSES: readonly ToolClass[] = ["read", "write", "destructive"];
const CLASS_OF_EFFECT: Partial<Record<Effect["kind"], ToolClass>> = {
  delete: "destructive",
  discard: "destructive",
  alter: "destructive",
  write: "write",
  mkdir: "write",
  move: "write",
  permission: "write",
  stage: "write",
  install: "write",
  execute: "write",
};

/** Editors differ in how they encode an accent. */
function isSame(written: unknown, given: unknown): boolean {
  return typeof written === "string" && typeof given === "string"
    ? written.normalize() === given.normalize()
    : written === given;
}

/** The gravest of what the caller says, the policy says and the analysis found. Undefined when none of them knows. */
export function classOf(call: ToolCall, policy: PolicyFile, effects: readonly Effect[]): ToolClass | undefined {
  const found = effects.map(
    (effect) => CLASS_OF_EFFECT[effect.kind] ?? (effect.kind === "send" && effect.body !== "" ? "write" : "read"),
  );
  const claims = [call.class, entryOf(policy.tools, call.tool)?.class, ...found];
  return CLASSES.findLast((each) => claims.includes(each));
}

/** A call of unknown class meets a class condition only where that `restricts` it. */
export function inCircumstances(
  wanted: Circumstances,
  call: ToolCall,
  toolClass: ToolClass | undefined,
  restricts: boolean,
): boolean {
  return (
    (!wanted.intent || wanted.intent.some((each) => isSame(each, call.intent))) &&
    (wanted.delegated === undefined || wanted.delegated === (call.delegated ?? false)) &&
    (!wanted.class || (toolClass === undefined ? restricts : wanted.class.includes(toolClass)))
  );
}

function specificity({ tool, context = {}, actor, server, ...rest }: Rule): number[] {
  const count = (...values: unknown[]): number => values.filter((value) => value !== undefined).length;
  const toolTier = tool === undefined ? 0 : /[*?]/.test(tool) ? 1 : 2;
  return [toolTier, Object.keys(context).length, count(actor, server), count(rest.intent, rest.delegated, rest.class)];
}

function outranks(a: Rule, b: Rule): boolean {
  const theirs = specificity(b);
  const difference = specificity(a).map((mine, step) => mine - (theirs[step] ?? 0));
  return (difference.find((each) => each !== 0) ?? 0) > 0;
}

export function selectRule(rules: readonly Rule[], call: ToolCall, toolClass: ToolClass | undefined): Rule | undefined {
  // Harnesses name an MCP tool `mcp__server__tool`. A rule may use that, or the two parts.
  const [, namedServer, shortName = call.tool] = /^mcp__(.+?)__(.+)$/.exec(call.tool) ?? [];
  const matches = (rule: Rule): boolean =>
    (rule.tool === undefined || matchesWildcard(rule.tool, call.tool) || matchesWildcard(rule.tool, shortName)) &&
    (rule.actor === undefined || isSame(rule.actor, call.actor ?? "agent")) &&
    (rule.server === undefined || isSame(rule.server, call.server ?? namedServer)) &&
    Object.entries(rule.context ?? {}).every(([key, value]) => isSame(value, entryOf(call.context, key))) &&
    inCircumstances(rule, call, toolClass, rule.outcome === "ask" || rule.outcome === "deny");
  let best: Rule | undefined;
  for (const rule of rules) if (matches(rule) && (best === undefined || outranks(rule, best))) best = rule;
  return best;
}
