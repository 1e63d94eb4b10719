// A tool call, as the effects that it would have. Nothing is run, and nothing here knows of verdicts.
import { gapFor } from "../common/gaps.ts";
import { LIMITS, LimitError } from "../common/limits.ts";
import type { Effect } from "../model/effect.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import { Analysis } from "./analysis.ts";
import { Context } from "./context.ts";
import { absolutePath } from "./locate.ts";
import { followOperation } from "./tools/operations.ts";

/** It never throws: what stops it becomes a gap, after the effects found until then. */
export function analyse(call: ToolCall, workspace: Workspace, reportsContacts = false): Effect[] {
  const analysis = new Analysis(workspace);
  analysis.reportsContacts = reportsContacts;
  try {
    const root = new Context(analysis, { cwd: "/" });
    if (call.cwd.length > LIMITS.pathCharacters) throw new LimitError("limit", "its working folder's name is too long");
    const context = root.with({ cwd: absolutePath(root, call.cwd) });
    for (const operation of call.operations) followOperation(context, operation);
  } catch (error) {
    analysis.effects.push(gapFor(error));
  }
  return analysis.effects;
}
