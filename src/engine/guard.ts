// The engine as hooks call it: under the user's config, with sessions on disk and the audit log.

import { AuditLog, auditOptions } from "../audit/index.ts";
import { errorMessage } from "../common/errors.ts";
import { LIMITS } from "../common/limits.ts";
import { stateFolder } from "../common/state-folder.ts";
import { withTimeLimit } from "../common/time-limit.ts";
import { FileLedger } from "../egress/ledger.ts";
import type { Decision, Finding, Judgement } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { configFor } from "../policy/load-config.ts";
import { FileSessionStore } from "../session/file-store.ts";
import { fingerprinter } from "../session/fingerprints.ts";
import { memoOfPrompt } from "../session/provenance.ts";
import { maskSecrets, type Outcome, type Screening, screenUntrusted } from "../session/results.ts";
import { inheritance, NEW_SESSION, type SessionState, withMemo } from "../session/state.ts";
import { sweepStateWhenDue } from "../storage/sweep.ts";
import { withUndo } from "../undo/index.ts";
import { createWorkspace } from "../workspace/index.ts";
import { combine } from "./combine.ts";
import { failureFinding } from "./error-policy.ts";
import { afterAnswer, afterResult, type Following, isAsWritten } from "./in-session.ts";
import { judge } from "./judge.ts";
import { labelsOfTool, operationsOf } from "./labels.ts";
import { Meter } from "./meter.ts";
import { record } from "./record.ts";
import { afterUnasked, settleUnasked } from "./unasked.ts";

/** What a harness says about the circumstances of a call. */
export interface HookSetting {
  readonly harness: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly project?: string;
  /** Without one, each call is judged by itself. */
  readonly sessionId?: string;
  readonly callId?: string;
  /** The harness will not report this call's result, so a call that is asked about taints at once. */
  readonly noResult?: boolean;
  /** The harness will refuse a call that is asked about, so its reason gets a code for `agent-shield allow`. */
  readonly cannotAsk?: boolean;
  /** The sessions that this one was forked from. It is asked once, at the session's first call. */
  readonly parents?: () => readonly string[];
}

/** How long a check may overrun the engine's own deadline before it is taken to be stuck. */
const GRACE_MS = 1_000;

interface Hook extends Following {
  readonly store: FileSessionStore;
}

function open(cwd: string, { env, project, callId, noResult }: HookSetting, call?: ToolCall): Hook {
  const workspace = createWorkspace({ cwd, project, env });
  const store = new FileSessionStore(stateFolder(workspace.home));
  const fingerprint = fingerprinter(() => store.key());
  const callKey = noResult || !call ? undefined : (callId ?? fingerprint(JSON.stringify([call.tool, call.args])));
  return { workspace, config: configFor(workspace, { cwd, project, remember: true }), store, fingerprint, callKey };
}

function judgeInTime(call: ToolCall, hook: Hook, session: SessionState, raised: readonly Finding[]): Judgement {
  try {
    return withTimeLimit(() => judge(call, { ...hook, session, raised }), LIMITS.deadlineMs + GRACE_MS);
  } catch (error) {
    return judge({ ...call, args: {}, operations: [] }, { ...hook, raised: [failureFinding(error)] });
  }
}

function withInheritance(state: SessionState, { parents }: HookSetting, store: FileSessionStore): SessionState {
  if (parents === undefined || state.hasInherited) return state;
  return parents().reduce<SessionState>((merged, id) => withMemo(merged, inheritance(store.get(id))), {
    ...state,
    hasInherited: true,
  });
}

const lostRecord = (why: string): Finding =>
  failureFinding(new Error(`the session's record could not be kept: ${why}`));

function judgeInSession(call: ToolCall, setting: HookSetting, hook: Hook): Judgement {
  const { store } = hook;
  const meter = new Meter(hook.config, () => new FileLedger(stateFolder(hook.workspace.home), "hooks"));
  // Nothing says in time whether a question was answered yes, so a call that is asked about counts too.
  const judgeAndCount = (session: SessionState, raised: readonly Finding[]): Judgement =>
    meter.judge(["allow", "ask"], (overruns) => judgeInTime(call, hook, session, [...raised, ...overruns]));
  if (setting.sessionId === undefined) return judgeAndCount(NEW_SESSION, []);
  let last: { session: SessionState; judgement: Judgement; changes: boolean } | undefined;
  try {
    return store.update(setting.sessionId, (stored) => {
      last = undefined;
      const session = withInheritance(stored, setting, store);
      const judgement = judgeAndCount(session, store.damage ? [lostRecord(store.damage)] : []);
      const state = setting.cannotAsk
        ? afterUnasked(session, call, judgement, hook, setting)
        : afterAnswer(session, call, judgement, hook);
      last = {
        session,
        judgement,
        changes: state.labels !== session.labels || state.files !== session.files || state.calls !== session.calls,
      };
      return { state, result: judgement };
    });
  } catch (error) {
    // A record that cannot be written matters only when the call has taint to leave in it.
    if (last && !last.changes) return last.judgement;
    return judgeAndCount(last?.session ?? NEW_SESSION, [lostRecord(errorMessage(error))]);
  }
}

/** Decides a call, and logs it. It never throws. */
export function guardCall(asked: ToolCall, setting: HookSetting): Decision {
  const { harness, env, sessionId, callId } = setting;
  try {
    const hook = open(asked.cwd, setting, sessionId === undefined ? undefined : asked);
    const { config, workspace } = hook;
    const judgement = judgeInSession({ ...asked, context: { harness, ...asked.context } }, setting, hook);
    const { labels, effects } = judgement;
    const isAgentsOwn = (path: string): boolean =>
      sessionId !== undefined && isAsWritten(path, hook.store.get(sessionId), hook);
    const covered = withUndo(asked, judgement, { workspace, config, combine, isAgentsOwn });
    const { decision, details } = setting.cannotAsk
      ? settleUnasked(asked, judgement, covered, hook, setting)
      : { decision: covered, details: undefined };
    const log = config.audit.enabled ? new AuditLog(auditOptions(config, env)) : undefined;
    const recorded = record(log, asked, decision, { harness, sessionId, callId, labels, effects, details });
    sweepStateWhenDue(stateFolder(workspace.home));
    return recorded;
  } catch (error) {
    return combine([failureFinding(error)]);
  }
}

/** Takes in the result of a call that ran, and gives what the model should read instead. A failure's text counts too. */
export function guardResult(call: ToolCall, result: unknown, setting: HookSetting, failed = false): Screening {
  const hook = open(call.cwd, setting, call);
  const { config, workspace, store } = hook;
  const change = afterResult(call, result, { ...hook, failed });
  let known: Outcome;
  try {
    known = setting.sessionId === undefined ? change(NEW_SESSION).result : store.update(setting.sessionId, change);
  } catch {
    // The result is screened even if it cannot be remembered. The next call that taints will report the fault.
    known = { call, result, labels: labelsOfTool(call, config, workspace) };
  }
  if (config.monitor === "all") return { result };
  const kinds = operationsOf(call, config).map(({ kind }) => kind);
  if (kinds.includes("shell") && !known.showsSecrets) {
    const masked = maskSecrets(known, workspace);
    if (!call.mcp) return masked;
    const screened = screenUntrusted(masked.result, config);
    return {
      result: screened.result,
      warning: [masked.warning, screened.warning].filter(Boolean).join("\n") || undefined,
    };
  }
  // A file or a command's output must reach the model byte for byte, or its edits would not match.
  const isVerbatim = kinds.includes("read") || kinds.includes("shell");
  return !isVerbatim && (call.mcp || kinds.includes("fetch") || known.labels.includes("untrusted"))
    ? screenUntrusted(result, config)
    : { result };
}

/** Takes note of what the user wrote, whose destinations are then theirs. */
export function guardPrompt(prompt: string, cwd: string, setting: HookSetting): void {
  if (setting.sessionId === undefined) return;
  const store = new FileSessionStore(stateFolder(createWorkspace({ cwd, env: setting.env }).home));
  const fingerprint = fingerprinter(() => store.key());
  store.update(setting.sessionId, (state) => ({
    state: withMemo(state, memoOfPrompt(prompt, state, fingerprint)),
    result: undefined,
  }));
}
