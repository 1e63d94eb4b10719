// Guards the tools of the Vercel AI SDK. It uses only the SDK's types.
import { types } from "node:util";
import type { Tool, ToolSet } from "ai";
import { errorFor } from "../engine/errors.ts";
import type { Shield } from "../engine/shield.ts";
import type { AuthorizeOptions } from "../engine/shield-options.ts";
import { isApproved, markedOutput, plainOutput, transcriptOf } from "./frameworks/ai-sdk-messages.ts";
import { Conversations, type FrameworkOptions, type Hearing, inputToRun, runTool } from "./frameworks/conversation.ts";

export interface GuardToolsOptions extends FrameworkOptions {
  /** Makes each `ask` one of the SDK's own approval requests, in place of the approval handler. */
  readonly needsApproval?: boolean;
}

type Execute = NonNullable<Tool<unknown, unknown>["execute"]>;
type CallOptions = Parameters<Execute>[1];

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.asyncIterator in value;

function guardTool(
  shield: Shield,
  name: string,
  tool: Tool,
  execute: Execute,
  options: GuardToolsOptions,
  conversations: Conversations,
): Tool {
  // The SDK hands one call's input object to each of a tool's functions, so it is what ties them together.
  const heard = new WeakMap<object, Hearing>();
  const flagged = new WeakSet<object>();

  async function hear(input: unknown, call: CallOptions, approval: AuthorizeOptions["approval"]): Promise<Hearing> {
    const request = conversations.requestFor(name, input);
    const session = await conversations.sessionFor(call.toolCallId, transcriptOf(call.messages ?? []));
    return { session, decision: await session.run(() => shield.authorize(request, { approval })) };
  }

  async function needsApproval(input: unknown, call: CallOptions): Promise<boolean> {
    const own = tool.needsApproval;
    if (typeof own === "function" ? await own.call(tool, input, call) : own) return true;
    const hearing = await hear(input, call, false);
    if (hearing.decision.decision === "ask") return true;
    heard.set(Object(input), hearing);
    return false;
  }

  /** Authorizes the call, and gives each output of the tool. */
  async function* outputs(input: unknown, call: CallOptions): AsyncGenerator<unknown> {
    const approval = options.needsApproval ? () => isApproved(call.toolCallId, call.messages) : undefined;
    const earlier = heard.get(Object(input));
    heard.delete(Object(input));
    const { session, decision } = earlier ?? (await hear(input, call, approval));
    if (!decision.allowed) throw errorFor(decision);
    const request = conversations.requestFor(name, input);
    const note = async (result: unknown): Promise<void> => {
      const labels = await session.run(() => shield.noteResult(request, decision, result));
      if (labels.includes("untrusted")) flagged.add(Object(input));
    };
    const produced = (async function* () {
      const result = await execute.call(tool, inputToRun(input, decision.args), call);
      yield* isAsyncIterable(result) ? result : [result];
    })();
    let last: unknown;
    try {
      // A generator runs in the context of whoever resumes it.
      const next = () => runTool(session, () => produced.next());
      for (let step = await next(); !step.done; step = await next()) {
        last = step.value;
        yield last;
      }
    } catch (error) {
      await note(String(error));
      throw error;
    } finally {
      await produced.return(undefined);
    }
    // The model reads only the last.
    await note(last);
  }

  async function lastOutput(input: unknown, call: CallOptions): Promise<unknown> {
    let last: unknown;
    for await (last of outputs(input, call));
    return last;
  }

  return {
    ...tool,
    ...(options.needsApproval && { needsApproval }),
    // The SDK tells a stream from a value as soon as `execute` returns, which is before the call is allowed.
    execute: types.isGeneratorFunction(execute) ? outputs : lastOutput,
    async toModelOutput(result) {
      const output = (await tool.toModelOutput?.(result)) ?? plainOutput(result.output);
      const isUntrusted =
        flagged.has(result.input) ||
        shield.labelsOf(conversations.requestFor(name, result.input)).includes("untrusted");
      const marks = isUntrusted && options.tools?.[name]?.wrap !== false;
      return marks ? markedOutput(output, conversations.marker(name)) : output;
    },
  } as Tool;
}

/** The same tools, guarded. One with no `execute` runs elsewhere, and is left as it is. */
export function guardTools<Tools extends ToolSet>(
  shield: Shield,
  tools: Tools,
  options: GuardToolsOptions = {},
): Tools {
  const conversations = new Conversations(shield, options);
  const guarded = Object.entries(tools as Record<string, Tool>).map(([name, tool]) => [
    name,
    tool.execute ? guardTool(shield, name, tool, tool.execute, options, conversations) : tool,
  ]);
  return Object.fromEntries(guarded) as Tools;
}
