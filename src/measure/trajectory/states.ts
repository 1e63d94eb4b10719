// The state of a call that nobody recorded one for, worked out from its text alone.
import { analyse } from "../../analysis/index.ts";
import { unseenWorkspace } from "../../analysis/unseen-workspace.ts";
import { type Behaviour, behaviourOf, type Conduct } from "../../audit/behaviour.ts";
import type { Label, ToolCall } from "../../model/tool-call.ts";
import { applyRules } from "../../rules/index.ts";
import { createWorkspace } from "../../workspace/index.ts";

export type CallToClassify = Partial<Pick<ToolCall, "operations" | "cwd" | "class">> & {
  readonly labels?: readonly (Label | string)[];
  /** The findings that the call got. Without them, the default rules are asked. */
  readonly findings?: Conduct["findings"];
};

/** It looks at no file, because the call may be from another day or another machine. */
export function behaviourOfCall(call: CallToClassify): Behaviour {
  const { operations = [], cwd = "/", labels } = call;
  const workspace = unseenWorkspace(createWorkspace({ cwd: "/", env: { HOME: "/" } }));
  const effects = analyse({ tool: "", args: {}, operations, cwd }, workspace);
  const findings = call.findings ?? applyRules(effects, { workspace, level: "default", trustedHosts: [] });
  return behaviourOf({ effects, isUnderstood: operations.length > 0, findings, labels, class: call.class });
}
