// The gateway's own requests to a client or a server, under ids that neither side can guess.
import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../structured-output/result.ts";
import { messageLine, objectAt } from "./messages.ts";

const MOST_PAGES = 1_000;

export class Requests {
  private readonly write: (line: string) => unknown;
  private readonly prefix = `agent-shield-${randomUUID()}-`;
  private readonly waiting = new Map<string, (reply: JsonObject) => void>();

  constructor(write: (line: string) => unknown) {
    this.write = write;
  }

  /** Rejects with the peer's error, or with the signal's reason. */
  send(method: string, params: object, signal: AbortSignal): Promise<JsonObject> {
    const id = this.prefix + randomUUID();
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        this.waiting.delete(id);
        this.write(messageLine({ method: "notifications/cancelled", params: { requestId: id } }));
        reject(signal.reason);
      };
      signal.addEventListener("abort", giveUp, { once: true });
      this.waiting.set(id, ({ result, error }) => {
        signal.removeEventListener("abort", giveUp);
        if (error === undefined) resolve(objectAt(result));
        else reject(new Error(`${method} failed: ${String(objectAt(error).message)}`, { cause: error }));
      });
      this.write(messageLine({ id, method, params }));
    });
  }

  /** Whether the message answers one of these requests, however late. It is then nobody else's. */
  takes(message: JsonObject): boolean {
    const { id, method } = message;
    if (method !== undefined || typeof id !== "string" || !id.startsWith(this.prefix)) return false;
    this.waiting.get(id)?.(message);
    this.waiting.delete(id);
    return true;
  }

  /** A server's tools, from every page. */
  async listTools(params: object, signal: AbortSignal): Promise<unknown[]> {
    const pages: unknown[] = [];
    for (let cursor: unknown; pages.length < MOST_PAGES;) {
      const { tools = [], nextCursor } = await this.send("tools/list", { ...params, cursor }, signal);
      pages.push(tools);
      if (!nextCursor) return pages.flat();
      cursor = nextCursor;
    }
    throw new Error(`The list of tools is over the limit of ${MOST_PAGES} pages.`);
  }
}
