// LangGraph: a refund pauses the graph until a person approves it.
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { Command, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { Shield } from "agent-shield";
import { ShieldToolNode } from "agent-shield/langgraph";
import { z } from "zod";

const rule = { name: "refunds", tool: "refund", outcome: "ask", risk: "high", reason: "A person approves refunds." };
const shield = Shield.fromPolicy({ rules: [rule] }, { audit: false });
const refund = tool(({ amount }) => `Refunded ${amount}.`, {
  name: "refund",
  schema: z.object({ amount: z.number() }),
});
const scriptedModel = () => ({
  messages: [new AIMessage({ content: "", tool_calls: [{ id: "1", name: "refund", args: { amount: 40 } }] })],
});

const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", scriptedModel)
  .addNode("tools", new ShieldToolNode(shield, [refund], { interrupt: true }))
  .addEdge(START, "model")
  .addEdge("model", "tools")
  .compile({ checkpointer: new MemorySaver() });

const thread = { configurable: { thread_id: "ticket-7" } };
const paused = await graph.invoke({ messages: "Refund my order." }, thread);
console.log(paused.__interrupt__[0].value.reason);
const { messages } = await graph.invoke(new Command({ resume: { approved: true, approver: "ann" } }), thread);
console.log(messages.at(-1).content);
