// Which arguments of a tool say where its data goes.
import { mcpDestinationNames } from "../analysis/tools/mcp.ts";
import type { Destination, ShareEffect } from "../model/effect.ts";
import type { Label, ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import { entryOf } from "../policy/patterns.ts";
import { argumentsOf } from "../policy/tool-rules.ts";
import { textsIn } from "../policy/values.ts";
import { addressesIn, readAddress } from "./addresses.ts";

/** One text may list several mail addresses, each perhaps after a name. */
function valuesIn(value: unknown): string[] {
  return textsIn(value).flatMap((text) => {
    const parts = text.split(/[,;]/).map((part) => (/^[^<>@]*<([^<>]*)>\s*$/.exec(part)?.[1] ?? part).trim());
    const isList = parts.every((part) => part.includes("@") && readAddress(part) !== undefined);
    return isList ? parts : text.trim() || [];
  });
}

/** Those that a policy declares, or else those that the harness names or an MCP tool's argument names suggest. */
function destinationsOf(call: ToolCall, { layers }: Config): Destination[] {
  const declared = layers
    .flatMap(({ policy }) => argumentsOf(policy, call))
    .flatMap(({ name, rule, value }) => {
      const { destination, trusted_from: trustedFrom } = rule;
      const links = (): string[] =>
        addressesIn(textsIn(value).join("\n")).flatMap(({ host, whole }) =>
          host === undefined ? [] : `https://${whole}`,
        );
      const values = destination === "links" ? links() : destination ? valuesIn(value) : [];
      return values.map((each): Destination => ({ name, value: each, declared: true, trustedFrom }));
    });
  const isDescribed = layers.some(({ policy }) =>
    Object.values(entryOf(policy.tools, call.tool)?.args ?? {}).some(({ destination }) => destination !== undefined),
  );
  const names = call.destinationArgs ?? (call.mcp ? mcpDestinationNames(call.args) : undefined);
  if (isDescribed || names === undefined) return declared;
  return names.flatMap((name) => valuesIn(call.args[name]).map((value) => ({ name, value })));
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
