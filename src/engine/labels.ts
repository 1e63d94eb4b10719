// What a call does and brings in, as far as its tool says so: by policy, by its harness, or by an MCP tool's name.
import { mcpLabels, mcpOperations } from "../analysis/tools/mcp.ts";
import type { Label, Operation, ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Config } from "../policy/config.ts";
import { entryOf } from "../policy/patterns.ts";
import { declaredOperations } from "../policy/roles.ts";
import { labelsOf } from "../policy/tool-rules.ts";

/** A guess from an MCP tool's name gives way to the roles that the user's own policy declares. */
export function operationsOf(call: ToolCall, { layers }: Config): Operation[] {
  const declared = layers.map(({ policy }) => declaredOperations(policy, call));
  const isDescribed =
    call.operations.length > 0 || layers.some(({ mayLoosen }, at) => mayLoosen && declared[at]?.length);
  return [...call.operations, ...declared.flat(), ...(call.mcp && !isDescribed ? mcpOperations(call) : [])];
}

export function labelsOfTool(call: ToolCall, { layers }: Config, workspace: Workspace): Label[] {
  const isOverridden = layers.some(({ policy, mayLoosen }) => mayLoosen && entryOf(policy.tools, call.tool)?.labels);
  const given = isOverridden ? [] : (call.labels ?? (call.mcp ? mcpLabels(call) : []));
  return [...given, ...layers.flatMap(({ policy }) => labelsOf(policy, call, workspace))];
}
