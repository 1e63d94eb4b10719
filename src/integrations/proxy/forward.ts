// Plain HTTP: a request is checked, sent on and answered as a stream in both directions.
import http, { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import { type Endpoint, endpointOf } from "../../egress/endpoint.ts";
import { readingsOf } from "../../secrets/encodings.ts";
import { filtering, searching } from "./inspection.ts";
import { Passage, type Surroundings } from "./passage.ts";
import { failure, refuseRequest } from "./refusal.ts";

/** They are about one connection, and end with it (RFC 9110, section 7.6.1). */
const OF_ONE_HOP = "connection keep-alive proxy-connection proxy-authenticate proxy-authorization te trailer upgrade";

function endToEnd({ headersDistinct, headers }: IncomingMessage): OutgoingHttpHeaders {
  const named = `${OF_ONE_HOP} ${headers.connection ?? ""}`.toLowerCase().split(/[\s,]+/);
  // Without its length, a body would be read as a second request that nobody has checked.
  const isKept = (name: string): boolean => name === "content-length" || !named.includes(name);
  const kept = Object.entries(headersDistinct).filter(([name]) => isKept(name) && name !== "transfer-encoding");
  return Object.fromEntries(kept);
}

export function endpointOfUrl(url: URL): Required<Endpoint> {
  return { host: endpointOf(url.host).host, port: Number(url.port || (url.protocol === "https:" ? 443 : 80)) };
}

export interface Relay {
  readonly passage: Passage;
  /** Takes the place of the client's own Host header, so that a shared server cannot be steered to another site. */
  readonly host: string;
  readonly path: string;
  readonly connect: () => Promise<Socket>;
  /** The body, if it has been read already. */
  readonly body?: string;
}

export async function relay(request: IncomingMessage, response: ServerResponse, how: Relay): Promise<void> {
  const { passage, host, path, body } = how;
  const headers: OutgoingHttpHeaders = { ...endToEnd(request), host };
  const coding = request.headers["transfer-encoding"];
  if (body !== undefined) headers["content-length"] = Buffer.byteLength(body);
  else if (coding !== undefined) headers["transfer-encoding"] = coding;
  delete headers.expect;
  passage.checkSecrets(readingsOf([host, path, ...Object.entries(headers).flat(2), body].join(" \n ")).join(" \n "));

  const socket = await how.connect();
  if (request.socket.destroyed) return void socket.destroy();
  response.once("close", () => socket.destroy());
  const { idleMs } = passage.around.limits;
  const outgoing = http.request({ method: request.method, path, headers, createConnection: () => socket });
  const fail = (error: unknown): void => {
    if (!response.writableEnded) refuseRequest(response, error);
    socket.destroy();
  };
  socket.setTimeout(idleMs, () => fail(failure(504, `Nothing passed to or from ${host} for ${idleMs} ms.`)));
  outgoing.on("error", fail).on("response", (answer) => {
    try {
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer));
      // A stream's first piece may be long in coming.
      if (answer.headers["content-length"] === undefined) response.flushHeaders();
      pipeline(answer, response, () => undefined);
    } catch (error) {
      fail(error);
    }
  });
  outgoing.on("close", () => response.headersSent || fail(failure(502, `${host} gave no answer.`)));
  if (body !== undefined) return void outgoing.end(body);
  if (request.headers.expect !== undefined) response.writeContinue();
  request
    .pipe(filtering(searching((text) => passage.checkSecrets(text))))
    .on("error", fail)
    .pipe(outgoing);
}

export async function forward(around: Surroundings, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { url: written = "", method = "" } = request;
  if (!/^http:\/\/[^/]/i.test(written) || !URL.canParse(written))
    throw failure(400, "This is a proxy. Ask it for a whole http:// URL, or for a tunnel with CONNECT.");
  const url = new URL(written);
  const passage = new Passage(around, method, url.origin + url.pathname, endpointOfUrl(url));
  passage.checkLists();
  // As it was written, since a server may tell `/a/../b` from `/b`, and a signature may cover it.
  const path = written.replace(/^http:\/\/[^/?#\\]*[/\\]?/i, "/").replace(/#.*/s, "");
  await relay(request, response, { passage, host: url.host, path, connect: () => passage.connect() });
}
