// What a session remembers: a small JSON value that is never changed in place.
import type { Label } from "../model/tool-call.ts";
import { entryOf } from "../policy/patterns.ts";

export interface SessionState {
  readonly version: 1;
  /** What has entered the session. Nothing takes a label away. */
  readonly labels: readonly Label[];
  /** Calls let through, in all and by tool. */
  readonly calls: number;
  readonly callsByTool: Readonly<Record<string, number>>;
}

export const NEW_SESSION: SessionState = { version: 1, labels: [], calls: 0, callsByTool: {} };

export function callsOf(state: SessionState, tool: string): number {
  return entryOf(state.callsByTool, tool) ?? 0;
}

/** A call is let through. Its labels join now, so that one which throws, streams or never ends still taints. */
export function withCall(state: SessionState, tool: string, labels: readonly Label[]): SessionState {
  const callsByTool = { ...state.callsByTool, [tool]: callsOf(state, tool) + 1 };
  return { ...withLabels(state, labels), calls: state.calls + 1, callsByTool };
}

export function withLabels(state: SessionState, labels: readonly Label[]): SessionState {
  return { ...state, labels: [...new Set([...state.labels, ...labels])] };
}
