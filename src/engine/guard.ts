import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { createWorkspace } from "../workspace/index.ts";
import { judge } from "./judge.ts";

/** What a harness says about the circumstances of a call. */
export interface HookSetting {
  readonly harness: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly project?: string;
  readonly sessionId?: string;
  readonly callId?: string;
}

/** Decides a call on behalf of a hook. It never throws. */
export function guardCall(call: ToolCall, { env, project }: HookSetting): Decision {
  return judge(call, { workspace: createWorkspace({ cwd: call.cwd, project, env }) }).decision;
}
