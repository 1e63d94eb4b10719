// Hooks for the Claude Agent SDK, which speaks Claude Code's protocol. Its types are restated, so it need not be installed.
import type { ShieldDecision } from "../engine/admission.ts";
import type { Shield } from "../engine/shield.ts";
import type { SessionOptions } from "../engine/shield-options.ts";
import { claudeCode } from "../harness/claude-code.ts";
import type { Answer, HookEvent, HookProcess, JsonObject } from "../harness/harness.ts";
import { respond } from "../harness/respond.ts";
import { screenUntrusted } from "../session/results.ts";
import { addUsersPrompt } from "./frameworks/conversation.ts";

export interface ShieldHooksOptions {
  /** An application's shield. Without one, the hooks act as the installed ones do, under this machine's config. */
  readonly shield?: Shield;
  /** For the shield's session. Its id defaults to the SDK's. */
  readonly session?: Omit<SessionOptions, "prompt">;
  /** The agent's environment, if the SDK is given one. Without a shield, its HOME holds the config and the state. */
  readonly env?: HookProcess["env"];
}

type Hook = (input: object) => Promise<object>;
type Matchers = { hooks: Hook[]; timeout: number; onFailure: "block" | "continue" }[];

const BEFORE = ["PreToolUse", "PreSkillShellCommand"] as const;
const OTHERS = ["PostToolUse", "PostToolUseFailure", "UserPromptSubmit"] as const;
export type ShieldHooks = Record<(typeof BEFORE | typeof OTHERS)[number], Matchers>;

/** Long enough for a person to answer an approval handler. */
const TIMEOUT_SECONDS = 86_400;
const MOST_PENDING = 1_000;
const NO_OBJECTION: Answer = { decision: "allow", reason: "" };

/** A refused call never reports back and a prompt may lead to no call, so the oldest entries lapse. */
function keep<Value>(entries: Map<string, Value>, key: string, value: Value): void {
  const [oldest] = entries.set(key, value).keys();
  if (entries.size > MOST_PENDING && oldest !== undefined) entries.delete(oldest);
}

function hookFor(shield: Shield, options: ShieldHooksOptions, host: HookProcess): Hook {
  const pending = new Map<string, ShieldDecision>();
  /** Prompts join a stored session with its next call. */
  const prompts = new Map<string, string[]>();

  async function answerTo(event: HookEvent): Promise<Answer & Pick<ShieldDecision, "args">> {
    if (!("setting" in event)) return NO_OBJECTION;
    const { sessionId, callId, noResult } = event.setting;
    const session = shield.currentSession ?? shield.session({ id: sessionId, ...options.session });
    if (event.kind === "prompt") {
      keep(prompts, session.id, [...(prompts.get(session.id) ?? []), event.prompt]);
      return NO_OBJECTION;
    }
    for (const prompt of prompts.get(session.id) ?? []) addUsersPrompt(session, prompt);
    const request = { ...event.call, context: { harness: claudeCode.name } };
    const key = `${sessionId} ${callId}`;
    if (event.kind === "call") {
      const decision = await session.run(() => shield.authorize(request));
      prompts.delete(session.id);
      if (decision.decision !== "deny") keep(pending, key, decision);
      // Nothing will say whether the user agreed, so it taints now.
      if (noResult && decision.decision === "ask") await session.run(() => shield.noteResult(request, decision, ""));
      return decision;
    }
    const decision = pending.get(key);
    pending.delete(key);
    const labels = await session.run(async () => {
      // A result is the only sign that the user said yes.
      if (decision?.decision === "ask")
        await shield.authorize(request, { asked: decision.findings, approval: () => true });
      return shield.noteResult(request, decision ?? { labels: shield.labelsOf(request), rule: null }, event.result);
    });
    // A file or a command's output must reach the model byte for byte, or its edits would not match.
    const isVerbatim = event.call.operations.some(({ kind }) => kind !== "fetch");
    if (event.failed || isVerbatim || !labels.includes("untrusted")) return NO_OBJECTION;
    const { result, warning } = screenUntrusted(event.result, shield.config);
    return { ...NO_OBJECTION, replacement: result === event.result ? undefined : result, warning };
  }

  return async (input) => {
    const answer = await answerTo(claudeCode.decode(input as JsonObject, host));
    const output: { hookSpecificOutput?: object } = claudeCode.encode(answer, input as JsonObject) ?? {};
    if (answer.args === undefined) return output;
    return {
      hookSpecificOutput: { hookEventName: "PreToolUse", ...output.hookSpecificOutput, updatedInput: answer.args },
    };
  };
}

/** The `hooks` option of `query`. An `ask` goes to the shield's approval handler, or else to `canUseTool`. */
export function shieldHooks(options: ShieldHooksOptions = {}): ShieldHooks {
  const host = { env: options.env ?? process.env, cwd: process.cwd(), script: import.meta.filename };
  const hook: Hook = options.shield
    ? hookFor(options.shield, options, host)
    : async (input) => respond(claudeCode, () => input as JsonObject, host) ?? {};
  const matchers = (onFailure: "block" | "continue"): Matchers => [
    { hooks: [hook], timeout: TIMEOUT_SECONDS, onFailure },
  ];
  return Object.fromEntries([
    ...BEFORE.map((event) => [event, matchers("block")]),
    ...OTHERS.map((event) => [event, matchers("continue")]),
  ]) as ShieldHooks;
}
