// Middleware for LangChain's `createAgent`.
import { isGraphBubbleUp } from "@langchain/langgraph";
import { type AgentMiddleware, createMiddleware, MiddlewareError, ToolInvocationError } from "langchain";
import type { Shield } from "../engine/shield.ts";
import { callGuard, errorMessageFor, type LangChainOptions } from "./frameworks/langchain-call.ts";

export type { ShieldInterrupt } from "./frameworks/langchain-call.ts";

export interface MiddlewareOptions extends LangChainOptions {
  /** Throws a tool's error on, for earlier middleware that retries. By default the model is told of it. */
  readonly rethrow?: boolean;
}

/** List it last, so that it judges each call as other middleware has left it. */
export function shieldMiddleware(shield: Shield, options: MiddlewareOptions = {}): AgentMiddleware {
  const guard = callGuard(shield, options);
  return createMiddleware({
    name: "AgentShield",
    wrapToolCall: (request, handler) =>
      guard({
        call: request.toolCall,
        messages: request.state.messages,
        threadId: request.runtime.configurable?.thread_id,
        async run(toolCall) {
          try {
            return await handler({ ...request, toolCall });
          } catch (error) {
            // LangChain tells the model of a tool's error only when no middleware wraps the call. Otherwise it ends the run.
            const endsRun = isGraphBubbleUp(error) || MiddlewareError.isInstance(error);
            if (options.rethrow || endsRun || request.runtime.signal?.aborted) throw error;
            return errorMessageFor(toolCall, ToolInvocationError.isInstance(error) ? error.message : String(error));
          }
        },
      }),
  });
}
