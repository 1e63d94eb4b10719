// Finds the session that a framework's tool call belongs to, and tells it what the conversation already holds.

import { AsyncLocalStorage } from "node:async_hooks";
import { isObject } from "../../common/objects.ts";
import type { ShieldDecision } from "../../engine/admission.ts";
import type { CallRequest } from "../../engine/request.ts";
import type { Shield } from "../../engine/shield.ts";
import type { Session, SessionOptions, ToolOptions } from "../../engine/shield-options.ts";
import { wrapToolOutput } from "../../sanitize/index.ts";

export interface FrameworkOptions {
  /** For the session that the adapter opens when the caller is in none. */
  readonly session?: Omit<SessionOptions, "prompt">;
  /** What the policy does not say about a tool, such as its arguments' `roles`. */
  readonly tools?: Readonly<Record<string, Omit<ToolOptions, "params">>>;
  /** False when user messages may hold text that no user wrote. They then vouch for no destination. */
  readonly trustUserMessages?: boolean;
}

export interface PastResult {
  readonly callId: string;
  readonly tool: string;
  readonly input: unknown;
  readonly result: unknown;
}

/** A conversation as a framework's messages show it. */
export interface Transcript {
  /** The message objects from the user's last one on. A run is known again by any that a summary has left in place. */
  readonly turn: readonly object[];
  readonly threadId?: string;
  prompts(): readonly string[];
  readonly results: readonly PastResult[];
}

export interface Hearing {
  readonly session: Session;
  readonly decision: ShieldDecision;
}

interface Run {
  readonly owner: Session | string | undefined;
  readonly session: Session;
  /** The calls whose results the session has, or will get. */
  readonly known: Set<string>;
  caughtUp: Promise<unknown>;
}

const insideTool = new AsyncLocalStorage<true>();

/** The error of a call that was stopped, and so brought nothing in. */
export const isRefusal = (error: unknown): boolean => typeof error === "string" && error.startsWith("agent-shield [");

export class Conversations {
  private readonly shield: Shield;
  private readonly options: FrameworkOptions;
  private readonly runs = new WeakMap<object, Run>();

  constructor(shield: Shield, options: FrameworkOptions) {
    this.shield = shield;
    this.options = options;
  }

  requestFor(tool: string, input: unknown): CallRequest {
    const { wrap: _, ...details } = this.options.tools?.[tool] ?? {};
    return { delegated: insideTool.getStore(), ...details, tool, args: isObject(input) ? input : { input } };
  }

  /** How the text of this tool's untrusted results is marked as data. */
  marker(tool: string): (text: string) => string {
    const { strict } = this.shield.config.sanitize;
    return this.options.tools?.[tool]?.wrap === false
      ? (text) => text
      : (text) => wrapToolOutput(text, { tool, strict });
  }

  /** The session for a call. It has caught up, so that taint outlives a restart, a fork or a session with no id. */
  async sessionFor(callId: string, transcript: Transcript): Promise<Session> {
    const run = this.runOf(transcript);
    for (const message of transcript.turn) this.runs.set(message, run);
    const missed = transcript.results.filter((past) => !run.known.has(past.callId));
    for (const id of [callId, ...missed.map((past) => past.callId)]) run.known.add(id);
    // Once this has failed it stays failed, and no later call of the run is judged on half of its history.
    run.caughtUp = run.caughtUp.then(async () => {
      for (const { tool, input, result } of missed)
        await run.session.run(() => this.shield.recallResult(this.requestFor(tool, input), result));
    });
    await run.caughtUp;
    return run.session;
  }

  private runOf({ turn, threadId, prompts }: Transcript): Run {
    const { shield, options } = this;
    const id = options.session?.id ?? threadId;
    const owner = shield.currentSession ?? id;
    const earlier = turn.map((message) => this.runs.get(message)).findLast((run) => run !== undefined);
    if (earlier && (earlier.owner === owner || earlier.session === owner)) return earlier;
    const session = shield.currentSession ?? shield.session({ ...options.session, id });
    if (options.trustUserMessages !== false) for (const prompt of prompts()) addUsersPrompt(session, prompt);
    return { owner, session, known: new Set(), caughtUp: Promise.resolve() };
  }
}

/** An agent that a tool starts gets its "user" messages from a model, so they vouch for nothing. */
export function addUsersPrompt(session: Session, prompt: string): void {
  if (!insideTool.getStore()) session.addPrompt(prompt);
}

/** Runs a tool's own code, so that whatever it starts shares the session. */
export function runTool<Result>(session: Session, work: () => Result): Result {
  return session.run(() => insideTool.run(true, work));
}

/** The arguments to run a call with: its own, or the redacted ones. */
export function inputToRun<Input>(input: Input, redacted: CallRequest["args"]): Input {
  if (redacted === undefined) return input;
  return (isObject(input) ? redacted : redacted.input) as Input;
}
