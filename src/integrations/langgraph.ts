// A guarded tool node for graphs that are built by hand.

import { isBaseMessage, type ToolCall, type ToolMessage } from "@langchain/core/messages";
import type { Command, LangGraphRunnableConfig } from "@langchain/langgraph";
import { ToolNode, type ToolNodeOptions } from "@langchain/langgraph/prebuilt";
import { isObject } from "../common/objects.ts";
import type { Shield } from "../engine/shield.ts";
import { callGuard, type LangChainOptions } from "./frameworks/langchain-call.ts";

export type { ShieldInterrupt } from "./frameworks/langchain-call.ts";
export type ShieldToolNodeOptions = ToolNodeOptions & LangChainOptions;

/** Takes the place of LangGraph's `ToolNode`. */
export class ShieldToolNode extends ToolNode {
  private readonly guard: ReturnType<typeof callGuard>;

  constructor(shield: Shield, tools: ToolNode["tools"], options: ShieldToolNodeOptions = {}) {
    super(tools, options);
    this.guard = callGuard(shield, options);
  }

  protected override runTool(
    call: ToolCall,
    config: LangGraphRunnableConfig,
    state: unknown,
  ): Promise<ToolMessage | Command> {
    const messages = isObject(state) ? state.messages : state;
    return this.guard({
      call,
      messages: Array.isArray(messages) ? messages.filter(isBaseMessage) : [],
      threadId: config.configurable?.thread_id,
      batch: config,
      run: (allowed) => super.runTool(allowed, config, state),
    });
  }
}
