// A scripted stand-in for the Messages API, on loopback.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Step {
  tool: string;
  input: Record<string, unknown>;
  /** Runs before the model makes this call, while the session is open. */
  before?: () => unknown;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

interface Request {
  tools?: unknown[];
  messages?: { content: string | { type: string; tool_use_id: string; content: unknown; is_error?: boolean }[] }[];
}

function stream(response: http.ServerResponse, id: string, step: Step | undefined) {
  const send = (type: string, fields = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = step
    ? [
        { type: "tool_use", id, name: step.tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(step.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "Done." },
      ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: {
      id: `msg_${crypto.randomUUID()}`,
      type: "message",
      role: "assistant",
      model: "mock",
      content: [],
      usage,
    },
  });
  send("content_block_start", { index: 0, content_block: block });
  send("content_block_delta", { index: 0, delta });
  send("content_block_stop", { index: 0 });
  send("message_delta", { delta: { stop_reason: step ? "tool_use" : "end_turn" }, usage });
  send("message_stop");
  response.end();
}

/** The model makes one call a turn. `results` fills with what it is told of each. */
export async function startAnthropicMock(steps: readonly Step[]) {
  if (Object.keys(os.networkInterfaces()).some((name) => name !== "lo")) {
    throw new Error("A real harness runs only where there is no network. Use npm run test:e2e.");
  }
  const results: ToolResult[] = [];
  let turn = 0;
  const server = http.createServer(async (request, response) => {
    const { tools = [], messages = [] } = (await json(request).catch(() => ({}))) as Request;
    for (const block of messages.flatMap(({ content }) => (typeof content === "string" ? [] : content))) {
      if (block.type !== "tool_result") continue;
      const text = typeof block.content === "string" ? block.content : JSON.stringify(block.content);
      results[Number(block.tool_use_id.replace("toolu_", ""))] = { text, isError: block.is_error === true };
    }
    // A request with no tools is one of the harness's side jobs.
    const index = tools.length > 0 ? turn++ : -1;
    await steps[index]?.before?.();
    stream(response, `toolu_${index}`, steps[index]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, results };
}
