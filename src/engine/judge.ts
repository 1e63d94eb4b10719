import { analyse } from "../analysis/index.ts";
import type { Judgement, Level } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import { applyRules } from "../rules/index.ts";
import { combine } from "./combine.ts";

export interface JudgeOptions {
  readonly workspace: Workspace;
  readonly level?: Level;
  /** Hosts that secrets may be sent to. */
  readonly trustedHosts?: readonly string[];
}

/** The pipeline: a call's effects, the rules' findings on them, and the strictest of those. It never throws. */
export function judge(call: ToolCall, { workspace, level = "default", trustedHosts = [] }: JudgeOptions): Judgement {
  const effects = analyse(call, workspace);
  return { effects, labels: [], decision: combine(applyRules(effects, { workspace, level, trustedHosts })) };
}
