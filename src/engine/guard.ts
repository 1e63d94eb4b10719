import { AuditLog, auditOptions } from "../audit/index.ts";
import { stateFolder } from "../common/state-folder.ts";
import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { configFor } from "../policy/load-config.ts";
import { sweepStateWhenDue } from "../storage/sweep.ts";
import { createWorkspace } from "../workspace/index.ts";
import { combine } from "./combine.ts";
import { failureFinding } from "./error-policy.ts";
import { judge } from "./judge.ts";
import { record } from "./record.ts";

/** What a harness says about the circumstances of a call. */
export interface HookSetting {
  readonly harness: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly project?: string;
  readonly sessionId?: string;
  readonly callId?: string;
}

/** Decides a call on behalf of a hook, under the user's config, and logs it. It never throws. */
export function guardCall(call: ToolCall, { harness, env, project, sessionId, callId }: HookSetting): Decision {
  try {
    const workspace = createWorkspace({ cwd: call.cwd, project, env });
    const config = configFor(workspace, { cwd: call.cwd, project, remember: true });
    const { decision, labels } = judge({ ...call, context: { harness, ...call.context } }, { workspace, config });
    const log = config.audit.enabled ? new AuditLog(auditOptions(config, env)) : undefined;
    const recorded = record(log, call, decision, { harness, sessionId, callId, labels });
    sweepStateWhenDue(stateFolder(workspace.home));
    return recorded;
  } catch (error) {
    return combine([failureFinding(error)]);
  }
}
