// A stand-in for a hosted JSON API, on loopback.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** `answer` gives a body, or a status and a body. With undefined, the request hangs. */
export async function startJsonService(answer: (body) => object | [number, object] | undefined) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ path: request.url, headers: request.headers, body });
    const answered = answer(body);
    if (answered === undefined) return;
    const [status, content] = Array.isArray(answered) ? answered : [200, answered];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(content));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

export const jevAnswer = (choice: string) => ({
  model: "jev-latest",
  answers: { assessment: { type: "choice", choice, confidence: 0.9, probabilities: { [choice]: 0.9 } } },
  usage: { input_tokens: 1, output_tokens: 1 },
});
