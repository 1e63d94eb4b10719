// Which of the guard's sessions an OpenClaw event belongs to, and the changes to one that only this host reports.
import { stateFolder } from "../common/state-folder.ts";
import type { HookSetting } from "../engine/guard.ts";
import { entryOf } from "../policy/patterns.ts";
import { FileSessionStore } from "../session/file-store.ts";
import { inheritance, type SessionState, withMemo, withPending } from "../session/state.ts";
import { createWorkspace } from "../workspace/index.ts";
import { openclaw } from "./openclaw.ts";
import type { HostContext, PluginApi, SessionEntry } from "./openclaw-host.ts";

const DEEPEST_SUBAGENT = 16;

export interface Place {
  readonly cwd: string;
  readonly setting: HookSetting;
  readonly isSubagent: boolean;
  /** It is a subagent whose parent cannot be found, and so may have been told anything. */
  readonly isOrphan: boolean;
}

/** A session's entry, then its parent's, and so on. */
function ancestry({ runtime }: PluginApi, key: string | undefined): SessionEntry[] {
  const entries: SessionEntry[] = [];
  for (let sessionKey = key; sessionKey !== undefined && entries.length < DEEPEST_SUBAGENT;) {
    const agentId = /^agent:([^:]+):/.exec(sessionKey)?.[1];
    const entry = runtime.agent.session?.getSessionEntry?.({ agentId, sessionKey });
    if (entry === undefined) break;
    entries.push(entry);
    sessionKey = entry.spawnedBy;
  }
  return entries;
}

/** An agent and its subagents share one session, since each reads what the others write. */
export function placeOf(api: PluginApi, ctx: HostContext, toolCallId?: unknown): Place {
  const [own, ...parents] = ancestry(api, ctx.sessionKey);
  const root = parents.at(-1);
  const fork = (root ?? own)?.forkSource?.sessionId;
  const isSubagent = own?.spawnedBy !== undefined || /(?:^|:)subagent:/.test(ctx.sessionKey ?? "");
  return {
    cwd:
      own?.spawnedCwd ??
      own?.spawnedWorkspaceDir ??
      api.runtime.agent.resolveAgentWorkspaceDir(api.config, ctx.agentId ?? "main"),
    setting: {
      harness: openclaw.name,
      env: process.env,
      sessionId: root?.sessionId ?? ctx.sessionId ?? own?.sessionId ?? ctx.sessionKey,
      // Some models number their calls afresh in each run.
      callId: toolCallId === undefined ? undefined : [ctx.runId, toolCallId].filter(Boolean).join(":"),
      parents: fork === undefined ? undefined : () => [fork],
    },
    isSubagent,
    isOrphan: isSubagent && root === undefined,
  };
}

function change({ cwd, setting }: Place, next: (state: SessionState, store: FileSessionStore) => SessionState): void {
  if (setting.sessionId === undefined) return;
  const store = new FileSessionStore(stateFolder(createWorkspace({ cwd, env: setting.env }).home));
  store.update(setting.sessionId, (state) => ({ state: next(state, store), result: undefined }));
}

/**
 * Elsewhere a result shows that the user said yes, but this host reports a result for a refused call too. So what an
 * approval would grant is taken out of the session, and the function that is returned grants it.
 */
export function withholdApproval(place: Place): () => void {
  const { callId = "" } = place.setting;
  let pending: SessionState["pending"][string] | undefined;
  change(place, (state) => {
    pending = entryOf(state.pending, callId);
    return withPending(state, callId);
  });
  return () =>
    change(place, (state) =>
      pending ? withPending(withMemo(state, pending.memo), callId, { ...pending, memo: {} }) : state,
    );
}

/** Compaction may give a conversation a new id, while its summary still holds what was read. */
export function carryOver(place: Place, previousId: string): void {
  change(place, (state, store) => withMemo(state, inheritance(store.get(previousId))));
}

export function assumeTainted(place: Place): void {
  change(place, (state) => withMemo(state, { labels: ["untrusted", "confidential"] }));
}
