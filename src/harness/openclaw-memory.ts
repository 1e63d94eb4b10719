// What the plugin keeps between events. It holds commands and arguments, so it never goes to disk.
import type { HookSetting } from "../engine/guard.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Terminal } from "./openclaw-typing.ts";

export interface GatedCall {
  readonly call: ToolCall;
  readonly setting: HookSetting;
}

interface Memory {
  /** By the host's id for a process. */
  readonly terminals: Map<unknown, Terminal>;
  /** Calls made through Tool Search or Code Mode, which have no result but that of the call around them. */
  readonly innerCalls: Map<unknown, GatedCall & { readonly runId: unknown; readonly id: string }>;
}

const MOST_KEPT = 256;
const INNER = "tool_search_code:";

/** The host may load a plugin several times, while its runs and processes live on. */
function memory(): Memory {
  const shared = globalThis as { agentShieldOpenClaw?: Memory };
  shared.agentShieldOpenClaw ??= { terminals: new Map(), innerCalls: new Map() };
  return shared.agentShieldOpenClaw;
}

function keep<Value>(map: Map<unknown, Value>, key: unknown, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MOST_KEPT) map.delete(map.keys().next().value);
}

export function terminalOf(id: unknown): Terminal {
  return memory().terminals.get(id) ?? {};
}

export function noteTerminal(id: unknown, terminal: Terminal): void {
  keep(memory().terminals, id, terminal);
}

export function noteInnerCall(runId: unknown, id: unknown, gated: GatedCall): void {
  if (typeof id === "string" && id.startsWith(INNER))
    keep(memory().innerCalls, gated.setting.callId, { ...gated, runId, id });
}

const LONGEST_OUTER_ID = 120;

/** As the host spells an outer call's id within an inner one's. */
const spelled = (id: string): string =>
  id
    .trim()
    .replace(/[^\w.:-]+/g, "_")
    .slice(0, LONGEST_OUTER_ID);

/** Those inside one call, or with no `outerId` all of a run's. They are forgotten unless more output is to come. */
export function takeInnerCalls(runId: unknown, outerId: unknown, goesOn: boolean): GatedCall[] {
  const { innerCalls } = memory();
  const start = outerId === undefined ? INNER : `${INNER}${spelled(String(outerId))}:`;
  const found = [...innerCalls].filter(([, each]) => each.runId === runId && each.id.startsWith(start));
  if (!goesOn && outerId !== undefined) for (const [key] of found) innerCalls.delete(key);
  return found.map(([, { call, setting }]) => ({ call, setting }));
}
