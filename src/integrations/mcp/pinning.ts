// Holding a running server to its lock: withdrawing tools from listings, and objecting to calls of them.
import { errorMessage } from "../../common/errors.ts";
import type { Finding } from "../../model/decision.ts";
import { objection } from "../../policy/finding.ts";
import type { JsonObject } from "../../structured-output/result.ts";
import { nameOf, type Standing, type ToolLock } from "./lock.ts";
import { ENVELOPE, objectAt } from "./messages.ts";
import type { Requests } from "./requests.ts";

const LISTING_MS = 30_000;

export class Pinning {
  private readonly lock: ToolLock;
  private readonly server: Requests;
  private readonly warn: (message: string) => void;
  private listing: Promise<unknown> | undefined;

  constructor(lock: ToolLock, server: Requests, warn: (message: string) => void) {
    this.lock = lock;
    this.server = server;
    this.warn = warn;
  }

  /** The same message, unless it lists a tool that must be withdrawn. Any reply with tools counts, whatever its id. */
  filter(message: JsonObject): JsonObject {
    if (message.method === "notifications/tools/list_changed") this.lock.forgetListing();
    const result = objectAt(message.result);
    const { tools } = result;
    if (!Array.isArray(tools)) return message;
    const kept = this.lock.review(tools, Boolean(result.nextCursor));
    if (kept.length === tools.length) return message;
    for (const name of new Set(tools.map(nameOf))) {
      for (const { reason, instead } of this.objectionsFor(name, this.lock.standingOf(name)))
        this.warn(`${reason} ${instead}`);
    }
    return { ...message, result: { ...result, tools: kept } };
  }

  /** A tool that the client has not listed is looked up first. `meta` is the call's `_meta`. */
  async objectionsTo(name: string, meta: JsonObject): Promise<Finding[]> {
    try {
      if (this.lock.standingOf(name) === undefined) {
        this.listing ??= this.list(meta).finally(() => {
          this.listing = undefined;
        });
        await this.listing;
      }
      return this.objectionsFor(name, this.lock.standingOf(name));
    } catch (error) {
      return [
        objection("mcp.tool_unlisted", "deny", `${name} cannot be compared with the lock: ${errorMessage(error)}`),
      ];
    }
  }

  private async list(meta: JsonObject): Promise<void> {
    const envelope = Object.fromEntries(Object.values(ENVELOPE).map((key) => [key, meta[key]]));
    const params = ENVELOPE.version in meta ? { _meta: envelope } : {};
    this.lock.review(await this.server.listTools(params, AbortSignal.timeout(LISTING_MS)), false);
  }

  private objectionsFor(name: string, standing: Standing | undefined): Finding[] {
    if (standing === "pinned") return [];
    if (standing === undefined)
      return [objection("mcp.tool_unlisted", "deny", `The server does not list ${name}, so it cannot be pinned.`)];
    const what = standing === "new" ? "was added after the server was pinned" : "has changed since it was pinned";
    const instead = `Once they have reviewed it, the user can accept it by deleting its entry in ${this.lock.path}.`;
    return [objection("mcp.tool_changed", "deny", `The tool ${name} ${what}, and is withdrawn.`, { instead })];
  }
}
