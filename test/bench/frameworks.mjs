// What the framework adapters add to a tool call, with no log. Run `npm run build` first.
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { Shield } from "agent-shield";
import { guardTools } from "agent-shield/ai-sdk";
import { shieldMiddleware } from "agent-shield/langchain";

const shield = Shield.fromPolicy({ tools: { fetch_page: { labels: ["untrusted"] } } }, { audit: false });
const pageOf = (size) => "See https://example.com/docs for the quarterly figures. ".repeat(size / 50).slice(0, size);
const earlierCalls = (count) => Array.from({ length: count }, (_, at) => `earlier-${at}`);

/** Each makes a conversation, and gives a function that makes one call in it. */
const ADAPTERS = {
  LangChain(history, page) {
    const { wrapToolCall } = shieldMiddleware(shield);
    const call = (id) => ({ id, name: "fetch_page", args: { url: "https://example.com" } });
    const answer = (id) => new ToolMessage({ content: page, tool_call_id: id });
    const past = earlierCalls(history).flatMap((id) => [
      new AIMessage({ content: "", tool_calls: [call(id)] }),
      answer(id),
    ]);
    const state = { messages: [...past, new HumanMessage("Read the page.")] };
    return () => wrapToolCall({ toolCall: call("new"), state, runtime: {} }, () => answer("new"));
  },
  "AI SDK"(history, page) {
    const { fetch_page: tool } = guardTools(shield, { fetch_page: { execute: () => page } });
    const past = earlierCalls(history).flatMap((toolCallId) => [
      { role: "assistant", content: [{ type: "tool-call", toolCallId, toolName: "fetch_page", input: {} }] },
      {
        role: "tool",
        content: [{ type: "tool-result", toolCallId, toolName: "fetch_page", output: { type: "text", value: page } }],
      },
    ]);
    const messages = [...past, { role: "user", content: "Read the page." }];
    return async (input = { url: "https://example.com" }) =>
      tool.toModelOutput({ input, output: await tool.execute(input, { toolCallId: "new", messages }) });
  },
};

async function median(rounds, prepare) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const work = prepare();
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[rounds >> 1].toFixed(2);
}

for (const [name, converse] of Object.entries(ADAPTERS)) {
  const again = (call) => () => call;
  console.log(name, {
    "2 kB result, ms": await median(2_000, again(converse(0, pageOf(2_000)))),
    "1 MB result, ms": await median(15, again(converse(0, pageOf(1_000_000)))),
    "after 200 results, first call of a turn, ms": await median(15, () => converse(200, pageOf(2_000))),
    "after 200 results, later calls, ms": await median(500, again(converse(200, pageOf(2_000)))),
  });
}
