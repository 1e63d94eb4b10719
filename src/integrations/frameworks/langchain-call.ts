// One LangChain tool call through the shield. The agent middleware and LangGraph's tool node share it.

import { AIMessage, type BaseMessage, HumanMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import { type Command, interrupt, isCommand, isGraphBubbleUp, task } from "@langchain/langgraph";
import { isObject } from "../../common/objects.ts";
import type { ShieldDecision } from "../../engine/admission.ts";
import type { Approval } from "../../engine/approval.ts";
import type { CallRequest } from "../../engine/request.ts";
import type { Shield } from "../../engine/shield.ts";
import type { AuthorizeOptions, Session } from "../../engine/shield-options.ts";
import type { Decision } from "../../model/decision.ts";
import {
  Conversations,
  type FrameworkOptions,
  type Hearing,
  inputToRun,
  isRefusal,
  type PastResult,
  runTool,
  type Transcript,
} from "./conversation.ts";

export interface LangChainOptions extends FrameworkOptions {
  /** Pauses the graph with a `ShieldInterrupt` for each `ask`, in place of the approval handler. It needs a checkpointer. */
  readonly interrupt?: boolean;
}

/** Resume with `true` or `{ approved: true }` to run the call. */
export interface ShieldInterrupt extends Pick<Decision, "rule" | "risk" | "reason"> {
  readonly type: "agent-shield";
  readonly tool: string;
  readonly args: ToolCall["args"];
}

type Outcome = ToolMessage | Command;

export interface CallSite {
  readonly call: ToolCall;
  readonly messages: readonly BaseMessage[];
  readonly threadId: unknown;
  /** Shared by the calls that one run of a node makes. */
  readonly batch?: object;
  run(call: ToolCall): Outcome | Promise<Outcome>;
}

/** Summaries have a source, and other agents speak in named human messages. */
const isUsersOwn = (message: BaseMessage): boolean =>
  HumanMessage.isInstance(message) && !message.name && !message.additional_kwargs.lc_source;

function transcriptOf({ messages, threadId }: CallSite): Transcript {
  const calls = new Map<string | undefined, ToolCall>();
  const results: PastResult[] = [];
  for (const message of messages) {
    if (AIMessage.isInstance(message)) for (const call of message.tool_calls ?? []) calls.set(call.id, call);
    if (!ToolMessage.isInstance(message) || (message.status === "error" && isRefusal(message.content))) continue;
    const { name: tool = message.name, args: input = {} } = calls.get(message.tool_call_id) ?? {};
    if (tool) results.push({ callId: message.tool_call_id, tool, input, result: message.content });
  }
  return {
    turn: messages.slice(Math.max(0, messages.findLastIndex(isUsersOwn))),
    threadId: threadId == null ? undefined : String(threadId),
    prompts: () => messages.filter(isUsersOwn).map(({ text }) => text),
    results,
  };
}

/** A command answers the model with the tool messages in its update. */
function answersIn(outcome: Outcome): Pick<ToolMessage, "content">[] {
  if (!isCommand(outcome)) return [outcome];
  const { update = {} } = outcome;
  const updates = Array.isArray(update) ? update.map(([, value]) => value) : Object.values(update);
  return updates.flat().filter((each): each is ToolMessage => isObject(each) && "tool_call_id" in each);
}

function marked(content: ToolMessage["content"], mark: (text: string) => string): ToolMessage["content"] {
  if (typeof content === "string") return mark(content);
  return content.map((block) => (typeof block.text === "string" ? { ...block, text: mark(block.text) } : block));
}

export function errorMessageFor({ id = "", name }: ToolCall, content: string): ToolMessage {
  return new ToolMessage({ content, name, tool_call_id: id, status: "error" });
}

export function callGuard(shield: Shield, options: LangChainOptions): (site: CallSite) => Promise<Outcome> {
  const conversations = new Conversations(shield, options);
  const lastOfBatch = new WeakMap<object, Promise<Hearing>>();

  async function authorizeByInterrupt(session: Session, request: CallRequest, call: ToolCall): Promise<ShieldDecision> {
    // A resumed node starts again. A task's result is checkpointed, so nothing is judged or counted twice.
    const authorize = async (how: AuthorizeOptions): Promise<ShieldDecision> =>
      await task("agent_shield", () => session.run(() => shield.authorize(request, how)))();
    const first = await authorize({ approval: false });
    if (first.decision !== "ask") return first;
    const { rule, risk, reason, args = call.args, findings: asked } = first;
    const question: ShieldInterrupt = { type: "agent-shield", tool: call.name, args, rule, risk, reason };
    const answer = interrupt<ShieldInterrupt, boolean | Approval>(question);
    const wasPut = ({ findings }: Decision): boolean =>
      findings.every((finding) => asked.some((each) => each.rule === finding.rule));
    return authorize({ asked, approval: (_, now) => wasPut(now) && answer });
  }

  async function hear(site: CallSite, request: CallRequest): Promise<Hearing> {
    const session = await conversations.sessionFor(site.call.id ?? "", transcriptOf(site));
    const decision = await (options.interrupt
      ? authorizeByInterrupt(session, request, site.call)
      : session.run(() => shield.authorize(request)));
    return { session, decision };
  }

  /** Answers meet a node's interrupts by their order, and a tool that ran before the pause would run again after it. */
  async function hearInTurn(batch: object, site: CallSite, request: CallRequest): Promise<Hearing> {
    const hearing = Promise.resolve(lastOfBatch.get(batch)).then(() => hear(site, request));
    lastOfBatch.set(batch, hearing);
    await hearing;
    await lastOfBatch.get(batch);
    return hearing;
  }

  return async (site) => {
    const { call, batch } = site;
    const request = conversations.requestFor(call.name, call.args);
    const { session, decision } = await (options.interrupt && batch
      ? hearInTurn(batch, site, request)
      : hear(site, request));
    if (!decision.allowed) return errorMessageFor(call, decision.reason);

    const note = (result: unknown) => session.run(() => shield.noteResult(request, decision, result));
    let outcome: Outcome;
    try {
      outcome = await runTool(session, () => site.run({ ...call, args: inputToRun(call.args, decision.args) }));
    } catch (error) {
      if (!isGraphBubbleUp(error)) await note(String(error));
      throw error;
    }
    for (const answer of answersIn(outcome)) {
      if ((await note(answer.content)).includes("untrusted"))
        answer.content = marked(answer.content, conversations.marker(call.name));
    }
    return outcome;
  };
}
