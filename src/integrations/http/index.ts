// The decision API over HTTP: tokens, limits and shutdown. What each path does is in routes.ts.

import { isUtf8 } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import * as v from "valibot";
import { displayText } from "../../common/display.ts";
import { errorMessage } from "../../common/errors.ts";
import type { Shield } from "../../engine/shield.ts";
import { parsePayload } from "../../structured-output/payload.ts";
import { HttpError, ROUTES, type Route } from "./routes.ts";
import type { Schema } from "./schemas.ts";

export { ExpiringStore } from "./expiring-store.ts";

export interface ServeOptions {
  readonly shield: Shield;
  /** What callers send as `Authorization: Bearer`. At least 16 characters. */
  readonly token: string;
  /** Defaults to 127.0.0.1. */
  readonly host?: string;
  /** Defaults to 8787. 0 takes a free one. */
  readonly port?: number;
  /** Defaults to 1 MiB. */
  readonly maxBodyBytes?: number;
}

export interface Service {
  readonly url: string;
  /** Takes no more connections, and gives the requests under way 10 seconds to end. */
  close(): Promise<void>;
}

const REQUEST_MS = 30_000;
const SHUTDOWN_MS = 10_000;
/** Longer than load balancers keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000;

function readBody(request: IncomingMessage, most: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void => reject(new HttpError(413, `The body is over the limit of ${most} bytes.`));
    if (Number(request.headers["content-length"]) > most) return refuse();
    const chunks: Buffer[] = [];
    let length = 0;
    request.on("data", (chunk: Buffer) => {
      length += chunk.length;
      if (length > most) refuse();
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

function parseBody(bytes: Buffer, schema: Schema<unknown>): unknown {
  if (!isUtf8(bytes)) throw new HttpError(400, "The body is not UTF-8.");
  const { result } = parsePayload(bytes.toString());
  if (!result.ok) throw new HttpError(400, `The body cannot be read: ${result.errors[0]}`);
  const { success, output, issues } = v.safeParse(schema, result.value, { abortEarly: true });
  if (success) return output;
  const [issue] = issues;
  const fault =
    issue.expected === "never" ? "There is no such field" : issue.input === undefined ? "It is missing" : issue.message;
  throw new HttpError(400, `${v.getDotPath(issue) ?? "The body"}: ${fault}.`);
}

function findRoute(url: string): { route?: Route; id: string } {
  const [path = ""] = url.split("?", 1);
  const cut = path.lastIndexOf("/") + 1;
  const route = ROUTES.find(
    (each) => each.path === path || (cut < path.length && each.path === `${path.slice(0, cut)}{id}`),
  );
  try {
    return { route, id: decodeURIComponent(path.slice(cut)) };
  } catch {
    throw new HttpError(400, "The path is not properly percent-encoded.");
  }
}

export async function serve(options: ServeOptions): Promise<Service> {
  const { shield, host = "127.0.0.1", port = 8787, maxBodyBytes = 2 ** 20 } = options;
  if (!/^[!-~]{16,}$/.test(options.token ?? ""))
    throw new TypeError("The token must be 16 or more ASCII characters, with no spaces.");
  // An empty host would mean every interface.
  if (host.trim() === "") throw new TypeError("The host must not be empty.");
  const token = Buffer.from(options.token);
  const hasToken = ({ headers }: IncomingMessage): boolean => {
    const given = Buffer.from(/^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "");
    return given.length === token.length && timingSafeEqual(given, token);
  };
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const { route, id } = findRoute(request.url ?? "");
    if (!route?.isPublic && !hasToken(request)) {
      response.setHeader("www-authenticate", "Bearer");
      throw new HttpError(401, "Send the service's token as Authorization: Bearer.");
    }
    if (!route) throw new HttpError(404, "There is no such path. /openapi.json lists them.");
    if (route.method !== (request.method === "HEAD" ? "GET" : request.method)) {
      response.setHeader("allow", route.method);
      throw new HttpError(405, `Use ${route.method}.`);
    }
    return route.answer(shield, route.body && parseBody(await readBody(request, maxBodyBytes), route.body), id);
  };
  const server = createServer({ requestTimeout: REQUEST_MS, keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const reply = (status: number, value: unknown): void => {
      if (!server.listening) response.setHeader("connection", "close");
      if (value === undefined) return void response.writeHead(204).end();
      const text = JSON.stringify(value);
      response.writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(text) });
      response.end(text);
    };
    answer(request, response)
      // A batched log has by then written the decision.
      .finally(nextTurn)
      .then((value) => reply(200, value))
      .catch((error: unknown) =>
        reply(error instanceof HttpError ? error.status : 500, {
          error: displayText(errorMessage(error)),
          allowed: false,
        }),
      );
  });
  await once(server.listen({ port, host, backlog: 4_096 }), "listening").catch((error: unknown) => {
    throw new Error(`Cannot serve on ${host}:${port}: ${errorMessage(error)}`);
  });
  const { address, port: bound } = server.address() as AddressInfo;
  return {
    url: `http://${address.includes(":") ? `[${address}]` : address}:${bound}`,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), SHUTDOWN_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(timer);
    },
  };
}
