// What happens to each line between a client and a server. A line that needs no change goes on as the same bytes.

import type { Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { errorMessage } from "../../common/errors.ts";
import { isObject } from "../../common/objects.ts";
import type { ShieldDecision } from "../../engine/admission.ts";
import type { CallRequest } from "../../engine/request.ts";
import type { Shield } from "../../engine/shield.ts";
import type { Session, SessionOptions } from "../../engine/shield-options.ts";
import { screenUntrusted } from "../../session/results.ts";
import type { JsonObject } from "../../structured-output/result.ts";
import type { BaseFolder } from "./base-folder.ts";
import { type Admitted, Calls } from "./calls.ts";
import { send } from "./lines.ts";
import type { ToolLock } from "./lock.ts";
import {
  ambiguityIn,
  errorLine,
  INTERNAL_ERROR,
  INVALID_REQUEST,
  isId,
  keyOf,
  lineOf,
  objectAt,
  PARSE_ERROR,
  parseLine,
} from "./messages.ts";
import { Pinning } from "./pinning.ts";
import { Requests } from "./requests.ts";

const READS = ["resources/read", "prompts/get"];
const SERVER_INFO = "io.modelcontextprotocol/serverInfo";
const MOST_TASKS = 1_000;

export interface RelayOptions {
  readonly shield: Shield;
  readonly session: SessionOptions;
  readonly client: Writable;
  readonly server: Writable;
  readonly folder: BaseFolder;
  readonly lock?: ToolLock;
  warn(message: string): void;
}

/** What a reply will be the result of. */
type Source = Admitted | { readonly request: CallRequest; readonly read: Pick<ShieldDecision, "labels" | "rule"> };

export class Relay {
  /** The client's requests that the server has yet to answer. */
  readonly unanswered: Map<string, Source | undefined> = new Map();
  readonly calls: Calls;
  private readonly options: RelayOptions;
  private readonly ownToClient: Requests;
  private readonly ownToServer: Requests;
  private readonly pinning: Pinning | undefined;
  private readonly tasks = new Map<unknown, Admitted>();
  private serverName: string | undefined;
  /** Opened again when the server's name or folder changes. Its id, and so its state, stays. */
  private open: { session: Session; server?: string; cwd: string } | undefined;

  constructor(options: RelayOptions) {
    const { shield, client, server, lock, warn } = options;
    this.options = options;
    this.serverName = options.session.server;
    this.ownToClient = new Requests((line) => send(client, line));
    this.ownToServer = new Requests((line) => send(server, line));
    this.pinning = lock && new Pinning(lock, this.ownToServer, warn);
    this.calls = new Calls({
      client: this.ownToClient,
      pinning: this.pinning,
      authorize: (request, how) => this.inSession(() => shield.authorize(request, how)),
      toClient: (line) => send(client, line),
      forward: (id, line, admitted) => {
        this.unanswered.set(keyOf(id), admitted);
        return send(server, line);
      },
    });
  }

  async fromClient(line: Buffer): Promise<void> {
    const { client, server } = this.options;
    const parsed = parseLine(line);
    if (!parsed && String(line).trim() === "") return send(server, line);
    const fault = parsed ? ambiguityIn(line, parsed) : "is not JSON";
    const { id, method, params } = objectAt(parsed?.value);
    if (!parsed || fault)
      return send(client, errorLine(method === undefined ? null : id, PARSE_ERROR, `The message ${fault}.`));
    if (parsed.messages.some((message) => String(message.method) === "tools/call")) {
      const { name, arguments: args } = objectAt(params);
      if (method !== "tools/call" || !isId(id) || typeof name !== "string" || name === "" || !isObject(args ?? {})) {
        const needs = "A tool call needs an id, a name and an object of arguments, and cannot be in a batch.";
        return send(client, errorLine(id, INVALID_REQUEST, needs));
      }
      // Messages keep their order, unless this one has to wait for a person, a store or the server.
      await Promise.race([this.calls.take(id, objectAt(params), line), nextTurn()]);
      return server.writableNeedDrain ? send(server, "") : undefined;
    }
    if (this.ownToClient.takes(objectAt(parsed.value))) return;
    try {
      for (const message of parsed.messages) await this.note(message);
    } catch (error) {
      return send(client, errorLine(id, INTERNAL_ERROR, `The session could not be updated: ${errorMessage(error)}`));
    }
    return send(server, line);
  }

  async fromServer(line: Buffer): Promise<void> {
    const { client, warn } = this.options;
    const parsed = parseLine(line);
    if (!parsed) {
      // A more forgiving client might find a list of tools in it.
      if (!this.pinning) return send(client, line);
      return warn(`The server printed something that is not JSON: ${line.toString("utf8", 0, 200)}`);
    }
    if (this.ownToServer.takes(objectAt(parsed.value))) return;
    // Such a line goes on as we read it, so that the client cannot find other tools in it.
    const isAmbiguous = this.pinning && ambiguityIn(line, parsed);
    const screened: JsonObject[] = [];
    for (const message of parsed.messages) screened.push(await this.screened(message));
    const isSame = !isAmbiguous && screened.every((message, at) => message === parsed.messages[at]);
    return send(client, isSame ? line : lineOf(Array.isArray(parsed.value) ? screened : screened[0]));
  }

  private inSession<Result>(work: () => Result): Result {
    const { shield, session, folder } = this.options;
    const facts = { server: this.serverName, cwd: folder.path };
    if (this.open?.cwd !== facts.cwd || this.open.server !== facts.server)
      this.open = { ...facts, session: shield.session({ ...session, ...facts }) };
    return this.open.session.run(work);
  }

  private async note({ id, method, params: given, result }: JsonObject): Promise<void> {
    const { shield, folder } = this.options;
    folder.follow(result);
    const params = objectAt(given);
    if (method === "initialize") this.calls.clientCapabilities = params.capabilities;
    if (method === "notifications/cancelled") this.calls.cancel(params.requestId);
    if (typeof method !== "string" || !isId(id)) return;
    let source: Source | undefined = this.tasks.get(params.taskId);
    if (READS.includes(method)) {
      const { _meta, ...args } = params;
      const request = { tool: method, args, labels: ["untrusted" as const] };
      const read = { labels: this.inSession(() => shield.labelsOf(request)), rule: null };
      // As with a call, it taints whatever comes back.
      await this.inSession(() => shield.noteResult(request, read, undefined));
      source = { request, read };
    }
    this.unanswered.set(keyOf(id), source);
  }

  /** The same message when nothing in it has to change. One that cannot be checked is withheld. */
  private async screened(message: JsonObject): Promise<JsonObject> {
    const isReply = message.method === undefined;
    const source = isReply ? this.unanswered.get(keyOf(message.id)) : undefined;
    if (isReply) this.unanswered.delete(keyOf(message.id));
    const { serverInfo, _meta } = objectAt(message.result);
    const { name } = objectAt(serverInfo ?? objectAt(_meta)[SERVER_INFO]);
    if (typeof name === "string") this.serverName ??= name;
    try {
      const listed = this.pinning?.filter(message) ?? message;
      return source ? await this.learnFrom(listed, source) : listed;
    } catch (error) {
      const text = `The server's message was withheld: ${errorMessage(error)}`;
      this.options.warn(text);
      return JSON.parse(errorLine(isReply ? message.id : null, INTERNAL_ERROR, text));
    }
  }

  private async learnFrom(message: JsonObject, source: Source): Promise<JsonObject> {
    const { shield } = this.options;
    const part = "error" in message ? "error" : "result";
    const original = objectAt(message[part]);
    const basis = "read" in source ? source.read : source.decision;
    const labels = await this.inSession(() => shield.noteResult(source.request, basis, dataIn(original)));
    if ("read" in source) return message;
    if (original.resultType === "input_required") {
      this.calls.expectAgain(source, original.requestState);
      return message;
    }
    const taskId = objectAt(original.task).taskId ?? original.taskId;
    if (taskId !== undefined) this.tasks.set(taskId, source);
    if (this.tasks.size > MOST_TASKS) this.tasks.delete(this.tasks.keys().next().value);
    if (!labels.includes("untrusted")) return message;
    const { result, warning } = screenUntrusted(original, shield.config);
    const { content } = objectAt(result);
    if (warning && Array.isArray(content))
      return { ...message, [part]: { ...objectAt(result), content: [...content, { type: "text", text: warning }] } };
    return result === original ? message : { ...message, [part]: result };
  }
}

/** A reply without its images, sounds and blobs, which hold no text to learn from. */
function dataIn(reply: JsonObject): JsonObject {
  const { content } = reply;
  if (!Array.isArray(content)) return reply;
  return { ...reply, content: content.filter((block) => typeof objectAt(block).data !== "string") };
}
