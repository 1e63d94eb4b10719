// How the proxy says no, to a request or to a tunnel.

import { type ServerResponse, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import { displayText } from "../../common/display.ts";
import { errorMessage } from "../../common/errors.ts";

/** The message goes to the client as it is. */
export class Refusal extends Error {
  readonly status: number;
  readonly retrySeconds: number | undefined;

  constructor(status: number, message: string, retrySeconds?: number) {
    super(message);
    this.status = status;
    this.retrySeconds = retrySeconds;
  }
}

export function failure(status: number, cause: string): Refusal {
  return new Refusal(status, `agent-shield: ${displayText(cause)}`);
}

/** JSON with an `error` field, which Ollama's clients show to their users. */
function answerTo(error: unknown): { status: number; headers: Record<string, string | number>; body: string } {
  const { status, message, retrySeconds } = error instanceof Refusal ? error : failure(502, errorMessage(error));
  const body = `${JSON.stringify({ error: message })}\n`;
  const headers = {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
    connection: "close",
    ...(retrySeconds !== undefined && { "retry-after": retrySeconds }),
  };
  return { status, headers, body };
}

export function refuseRequest(response: ServerResponse, error: unknown): void {
  // Half an answer must not pass for a whole one.
  if (response.headersSent) return void response.destroy();
  const { status, headers, body } = answerTo(error);
  response.writeHead(status, headers).end(body);
}

export function refuseTunnel(client: Socket, error: unknown): void {
  const { status, headers, body } = answerTo(error);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  client.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join("")}\r\n${body}`, () => client.destroy());
}
