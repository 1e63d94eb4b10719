// A call and its result, each as one pure change to a session. Hooks, the SDK and replay differ only in where that is kept.
import type { Judgement } from "../model/decision.ts";
import type { Label, ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import { entryOf } from "../policy/patterns.ts";
import { textsIn } from "../policy/values.ts";
import { trustedSources } from "../session/destinations.ts";
import { type Fingerprint, holdsAny } from "../session/fingerprints.ts";
import { filesTouched, memoOfApproval, pathsCreated, pathsReplaced, showsSecrets, sourcesOf } from "../session/memo.ts";
import { writtenKey } from "../session/provenance.ts";
import { memoryOf, type Recollection, recollect } from "../session/recall.ts";
import { memoOfResult, type Outcome } from "../session/results.ts";
import { type Memo, type SessionState, withCallCounted, withMemo, withPending } from "../session/state.ts";
import type { SessionChange } from "../session/store.ts";
import { type DataReader, partsOf } from "../session/trusted-fields.ts";
import type { JudgeOptions } from "./judge.ts";
import { labelsOfTool } from "./labels.ts";

export interface Following extends Pick<JudgeOptions, "workspace"> {
  readonly config: Config;
  readonly fingerprint: Fingerprint;
  /** What ties a call to its result. Absent where no result will be reported. */
  readonly callKey?: string;
  /** The call ended in an error. */
  readonly failed?: boolean;
}

const LONGEST_VALUE = 2_048;

/** The values that a call stores somewhere on nobody's word, and the prompts that it schedules for later. */
function valuesWritten(call: ToolCall, labels: readonly Label[], recollection: Recollection, config: Config): string[] {
  const scheduled = call.operations.flatMap((operation) => (operation.kind === "schedule" ? operation.prompt : []));
  const writes =
    labels.includes("external") ||
    config.layers.some(({ policy }) => (entryOf(policy.tools, call.tool)?.class ?? "read") !== "read");
  if (!writes || trustedSources(config).length === 0) return scheduled;
  const { isVouched } = memoryOf(recollection);
  const values = Object.entries(call.args).flatMap(([name, value]) =>
    textsIn(value)
      .flatMap(partsOf)
      .map((text) => ({ name, value: text })),
  );
  // An amount is not a name, and must not spoil an id that happens to equal it.
  return [
    ...scheduled,
    ...values
      .filter((each) => each.value.length <= LONGEST_VALUE && !/^[\d.]{0,6}$/.test(each.value) && !isVouched(each))
      .map(({ value }) => value),
  ];
}

/**
 * The session once a call has been answered. One that is let through taints at once, so that it does even if it fails
 * or never ends. One that is asked about waits for its result, which is the only sign that the user said yes.
 */
export function afterAnswer(
  state: SessionState,
  call: ToolCall,
  judgement: Judgement,
  following: Following,
): SessionState {
  const { decision, effects, labels } = judgement;
  const { workspace, config, fingerprint, callKey } = following;
  if (decision.decision === "deny") return state;
  const recollection = recollect(call, state, config, fingerprint);
  const files = filesTouched(effects, recollection, workspace);
  const tightens: Memo = {
    files,
    written: valuesWritten(call, labels, recollection, config).map((value) => fingerprint(writtenKey(value))),
  };
  const loosens: Memo = {
    created: pathsCreated(effects, recollection, workspace),
    cleared: pathsReplaced(call, effects, files),
  };
  const counts = config.layers.some(({ policy }) => policy.limits);
  const next = withMemo(counts ? withCallCounted(state, call.tool) : state, tightens);
  const output = { showsSecrets: showsSecrets(effects, workspace), sources: sourcesOf(effects), labels };
  if (decision.decision === "allow") {
    const isPlain = !output.showsSecrets && output.sources.length === 0 && !labels.includes("untrusted");
    const after = withMemo(next, { labels, ...loosens });
    return callKey === undefined || isPlain ? after : withPending(after, callKey, { ...output, memo: {} });
  }
  if (callKey === undefined) return withMemo(next, { labels });
  const approval = memoOfApproval(decision.findings, effects, { ...recollection, state: next });
  const cleared = [...(loosens.cleared ?? []), ...(approval.cleared ?? [])];
  return withPending(next, callKey, { ...output, memo: { labels, ...loosens, ...approval, cleared } });
}

const versionKey = (path: string, { workspace }: Following): string => `wrote ${path} ${workspace.version(path)}`;

/** Whether a file is just as the agent's own file tool left it. */
export function isAsWritten(path: string, state: SessionState, following: Following): boolean {
  return holdsAny(state.authored, [versionKey(path, following)], following.fingerprint);
}

/** The session once a call has run, well or badly. It gives back what is known of the result, for screening. */
export function afterResult(
  call: ToolCall,
  result: unknown,
  following: Following,
  read: DataReader = JSON.parse,
): SessionChange<Outcome> {
  const { workspace, config, fingerprint, callKey = "", failed } = following;
  return (before) => {
    const pending = entryOf(before.pending, callKey);
    const labels = pending?.labels ?? labelsOfTool(call, config, workspace);
    const outcome = { call, result, labels, showsSecrets: pending?.showsSecrets, sources: pending?.sources };
    const paths = failed
      ? []
      : call.operations.flatMap((each) => (each.kind === "write" ? workspace.realPath(each.path) : []));
    const authored = paths.map((path) => fingerprint(versionKey(path, following)));
    const state = withPending(withMemo(before, { labels, ...pending?.memo, authored }), callKey);
    return { state: withMemo(state, memoOfResult(outcome, state, config, fingerprint, read)), result: outcome };
  };
}
