// A scripted stand-in for OpenAI's and Google's model APIs, on loopback.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Call {
  tool: string;
  /** Text is for a tool that takes free-form input. */
  input: Record<string, unknown> | string;
  namespace?: string;
}

/** A function makes its call from what the model was told of the one before. Undefined ends a subagent's work. */
export type Turn = Call | ((told: string) => Call) | undefined;

type Item = Record<string, unknown>;

interface Api {
  /** The messages of a request. */
  history(request: Item): unknown;
  /** The events that make this call, or that end the conversation. */
  events(id: string, call?: Call): unknown[];
}

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

function responseItem(id: string, call?: Call) {
  if (!call) return { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "Done." }] };
  const named = { call_id: id, name: call.tool, namespace: call.namespace };
  if (typeof call.input === "string") return { type: "custom_tool_call", ...named, input: call.input };
  return { type: "function_call", ...named, arguments: JSON.stringify(call.input) };
}

const APIS: Record<string, Api> = {
  "/responses": {
    history: (request) => request.input,
    events: (id, call) => [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: responseItem(id, call) },
      { type: "response.completed", response: { id, usage: USAGE } },
    ],
  },
  "/chat/completions": {
    history: (request) => request.messages,
    events(id, call) {
      const chunk = (delta: object, finish_reason: string | null) => ({
        id,
        object: "chat.completion.chunk",
        model: "mock",
        choices: [{ index: 0, delta, finish_reason }],
      });
      const made = call && { name: call.tool, arguments: JSON.stringify(call.input) };
      const says = made ? { tool_calls: [{ index: 0, id, type: "function", function: made }] } : { content: "Done." };
      return [chunk({ role: "assistant", ...says }, null), chunk({}, call ? "tool_calls" : "stop"), "[DONE]"];
    },
  },
  ":streamGenerateContent": {
    history: (request) => request.contents,
    events(_, call) {
      const part = call ? { functionCall: { name: call.tool, args: call.input } } : { text: "Done." };
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
    },
  },
};

/** The model makes one call a turn. `told` fills with everything that joins the conversation after each. */
export async function startModelMock(turns: readonly Turn[]) {
  if (Object.keys(os.networkInterfaces()).some((name) => name !== "lo")) {
    throw new Error("A real harness runs only where there is no network. Use npm run test:e2e.");
  }
  const told: string[] = [];
  const requests: Item[] = [];
  let seen = 0;
  const server = http.createServer(async (request, response) => {
    const body = (await json(request).catch(() => ({}))) as Item;
    const api = Object.entries(APIS).find(([route]) => request.url?.includes(route))?.[1];
    if (api === undefined) return void response.writeHead(404).end();
    let call: Call | undefined;
    // A request with no tools is one of the harness's side jobs.
    if (Array.isArray(body.tools) && body.tools.length > 0) {
      const history = api.history(body) as Item[];
      const news = history
        .slice(seen)
        .filter(({ role, type }) => !/^(?:assistant|model)$|_call$/.test(`${role ?? type}`));
      if (requests.length > 0) told.push(JSON.stringify(news));
      seen = history.length;
      const turn = turns[requests.push(body) - 1];
      call = typeof turn === "function" ? turn(told.at(-1) ?? "") : turn;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(`call_${requests.length}`, call))
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, told, requests };
}
