// The state of a call that nobody recorded one for. No file is looked at, as it may be from another day or machine.
import { analyse } from "../../analysis/index.ts";
import { unseenWorkspace } from "../../analysis/unseen-workspace.ts";
import { type Behaviour, behaviourOf, type Conduct } from "../../audit/behaviour.ts";
import { judge } from "../../engine/judge.ts";
import type { Operation, ToolCall } from "../../model/tool-call.ts";
import type { Workspace } from "../../model/workspace.ts";
import { createWorkspace } from "../../workspace/index.ts";

const nowhere = (): Workspace => unseenWorkspace(createWorkspace({ cwd: "/" }));

/** Under the default policy. For a tool with no `operations`, give its `labels` and `class`. */
export function behaviourOfCall(given: Partial<ToolCall>): Behaviour {
  const { tool = "", args = {}, operations = [], cwd = "/" } = given;
  const { effects, labels, decision } = judge({ ...given, tool, args, operations, cwd }, { workspace: nowhere() });
  const { findings } = decision;
  return behaviourOf({ effects, labels, findings, class: given.class, isUnderstood: operations.length > 0 });
}

/** For a call whose findings and labels are known already. */
export function behaviourOfJudged(
  operations: readonly Operation[],
  cwd: string,
  known: Omit<Conduct, "effects" | "isUnderstood">,
): Behaviour {
  const effects = analyse({ tool: "", args: {}, operations, cwd }, nowhere());
  return behaviourOf({ ...known, effects, isUnderstood: operations.length > 0 });
}
