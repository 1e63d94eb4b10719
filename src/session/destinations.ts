// Which arguments of a tool say where its data goes.
import { mcpDestinations } from "../analysis/tools/mcp.ts";
import { hostOf } from "../common/hosts.ts";
import type { Destination, ShareEffect } from "../model/effect.ts";
import type { Label, ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import type { ArgumentRule } from "../policy/file.ts";
import { entryOf } from "../policy/patterns.ts";
import { argumentsOf } from "../policy/tool-rules.ts";
import { textsIn } from "../policy/values.ts";
import { linksIn, listedIn, readAddress } from "./addresses.ts";

const valuesIn = (value: unknown): string[] => textsIn(value).flatMap(listedIn);

/** The argument without the fields of its records that the rule sets aside. */
function withoutFields(value: unknown, fields: readonly string[]): unknown {
  return [value]
    .flat()
    .map((item) =>
      typeof item === "object" && item !== null && Object.getPrototypeOf(item) === Object.prototype
        ? Object.entries(item).flatMap(([key, inner]) => (fields.includes(key) ? [] : [inner]))
        : item,
    );
}

/** An entry is a whole value, a site with all its pages, or `@domain` for that domain's mail addresses. */
function isListed(value: string, entries: readonly string[]): boolean {
  const address = readAddress(value);
  if (address === undefined) return entries.includes(value);
  const { host, whole } = address;
  return entries.some((entry) =>
    entry.startsWith("@")
      ? host === undefined && whole.endsWith(`@${hostOf(entry)}`)
      : [whole, host].includes(readAddress(entry)?.whole ?? entry),
  );
}

function declaredDestinations(name: string, rule: ArgumentRule, argument: unknown): Destination[] {
  const { destination, trusted_from: trustedFrom, trusted_values: listed = [], except_fields: skipped } = rule;
  if (!destination) return [];
  const value = skipped ? withoutFields(argument, skipped) : argument;
  return (destination === "links" ? textsIn(value).flatMap(linksIn) : valuesIn(value))
    .filter((each) => !isListed(each, listed))
    .map((each) => ({ name, value: each, declared: true, trustedFrom, inPhrases: destination === "phrases" }));
}

/** Those that a policy declares, or else those that the harness names or an MCP tool's argument names suggest. */
function destinationsOf(call: ToolCall, { layers }: Config): Destination[] {
  const declared = layers
    .flatMap(({ policy }) => argumentsOf(policy, call))
    .flatMap(({ name, rule, value }) => declaredDestinations(name, rule, value));
  const isDescribed = layers.some(
    ({ policy, mayLoosen }) =>
      mayLoosen &&
      Object.values(entryOf(policy.tools, call.tool)?.args ?? {}).some(({ destination }) => destination !== undefined),
  );
  if (isDescribed) return declared;
  const suggested =
    call.destinationArgs?.map((name) => [name, call.args[name]] as const) ??
    (call.mcp ? mcpDestinations(call.args) : []);
  return [...declared, ...suggested.flatMap(([name, given]) => valuesIn(given).map((value) => ({ name, value })))];
}

/** What a tool takes elsewhere. A tool that only works on this machine's files or shell has effects of its own instead. */
export function sharesOf(call: ToolCall, labels: readonly Label[], config: Config): ShareEffect[] {
  const sends = labels.includes("external");
  const destinations = destinationsOf(call, config).filter(({ declared }) => declared || sends);
  // A search query reaches a stranger as surely as a message does.
  const reaches = sends || destinations.length > 0 || (labels.includes("untrusted") && call.operations.length === 0);
  return reaches ? [{ kind: "share", tool: call.tool, via: call.server ?? call.tool, destinations }] : [];
}

/** The fields of a tool's result that vouch for a destination. Only a layer that may loosen can name any. */
export function trustedFieldsOf(tool: string, { layers }: Config): string[] {
  return layers.flatMap(({ policy, mayLoosen }) => (mayLoosen && entryOf(policy.tools, tool)?.trusted_fields) || []);
}

export function trustedSources(config: Config): string[] {
  return config.layers
    .flatMap(({ policy }) => Object.keys(policy.tools ?? {}))
    .filter((tool) => trustedFieldsOf(tool, config).length > 0);
}
