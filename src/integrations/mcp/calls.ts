// A `tools/call` from when it arrives until it is forwarded or refused.

import { randomUUID } from "node:crypto";
import { errorMessage } from "../../common/errors.ts";
import type { ShieldDecision } from "../../engine/admission.ts";
import type { ApprovalHandler } from "../../engine/approval.ts";
import type { CallRequest } from "../../engine/request.ts";
import type { AuthorizeOptions } from "../../engine/shield-options.ts";
import { canonicalJson } from "../../policy/load-policy.ts";
import { sha256 } from "../../storage/sha256.ts";
import type { JsonObject } from "../../structured-output/result.ts";
import { approvalIn, questionFor, showsForms } from "./elicitation.ts";
import {
  ENVELOPE,
  errorLine,
  type Id,
  INTERNAL_ERROR,
  INVALID_REQUEST,
  keyOf,
  messageLine,
  objectAt,
  withValue,
} from "./messages.ts";
import type { Pinning } from "./pinning.ts";
import type { Requests } from "./requests.ts";

const ANSWER_MS = 600_000;
const QUESTION = "agent-shield";

export interface Admitted {
  readonly request: CallRequest;
  readonly decision: ShieldDecision;
}

export interface CallRoutes {
  readonly client: Requests;
  readonly pinning?: Pinning;
  authorize(request: CallRequest, options: AuthorizeOptions): Promise<ShieldDecision>;
  toClient(line: string): unknown;
  forward(id: Id, line: Buffer | string, admitted: Admitted): unknown;
}

interface HeldCall {
  /** The request that awaits our reply. There is none while the client has our question to answer by a retry. */
  id: Id | undefined;
  readonly params: JsonObject;
  /** The `_meta` of that retry. */
  laterMeta?: unknown;
  question?: AbortController;
  isCancelled?: boolean;
}

const identityOf = ({ name, arguments: args = {} }: JsonObject): string => sha256(canonicalJson([name, args ?? {}]));

/** The model reads this, so it holds no argument. */
function refusalLine(id: Id, { task, _meta }: JsonObject, { decision, rule, reason }: ShieldDecision): string {
  const text =
    decision === "ask"
      ? `The call needs approval, and this client has no way to ask for it (${rule}). ${reason}`
      : `The call was denied (${rule}). ${reason}`;
  // A caller that asked for a task would not understand a tool's result.
  if (task !== undefined) return errorLine(id, INVALID_REQUEST, text);
  const content = [{ type: "text", text: `agent-shield: ${text}` }];
  const resultType = ENVELOPE.version in objectAt(_meta) ? "complete" : undefined;
  return messageLine({ id, result: { content, isError: true, resultType } });
}

export class Calls {
  /** From the handshake, where there was one. */
  clientCapabilities: unknown;
  private readonly routes: CallRoutes;
  private readonly held = new Map<HeldCall, Promise<void>>();
  private readonly retries = new Map<unknown, { call: HeldCall; answer(value: unknown): void }>();
  /** Calls that the server sent back for more input. Each may return once without being judged, and counted, again. */
  private readonly unfinished = new Map<string, Admitted>();
  private isClientGone = false;

  constructor(routes: CallRoutes) {
    this.routes = routes;
  }

  /** Never rejects. */
  take(id: Id, params: JsonObject, line: Buffer): Promise<void> {
    const retry = this.retries.get(params.requestState);
    if (retry && identityOf(retry.call.params) === identityOf(params)) {
      Object.assign(retry.call, { id, laterMeta: params._meta });
      this.retries.delete(params.requestState);
      retry.answer(objectAt(params.inputResponses)[QUESTION]);
      return this.held.get(retry.call) ?? Promise.resolve();
    }
    const call: HeldCall = { id, params };
    const settled = this.settle(call, line)
      .catch((error: unknown) => {
        if (call.id !== undefined)
          this.routes.toClient(
            errorLine(call.id, INTERNAL_ERROR, `The call could not be checked: ${errorMessage(error)}`),
          );
      })
      .finally(() => this.held.delete(call));
    this.held.set(call, settled);
    return settled;
  }

  expectAgain(admitted: Admitted, requestState: unknown): void {
    const { tool: name, args } = admitted.request;
    const key = `${identityOf({ name, arguments: args })} ${String(requestState)}`;
    this.unfinished.set(key, admitted);
    setTimeout(() => this.unfinished.get(key) === admitted && this.unfinished.delete(key), ANSWER_MS).unref();
  }

  cancel(id: unknown): void {
    for (const call of this.held.keys()) {
      if (call.id === undefined || keyOf(call.id) !== keyOf(id)) continue;
      call.isCancelled = true;
      call.question?.abort(new Error("the client cancelled the call"));
    }
  }

  /** The client has gone. Its questions lapse, and the other calls run their course. */
  async finish(): Promise<void> {
    this.isClientGone = true;
    for (const call of this.held.keys()) call.question?.abort(new Error("the client has gone"));
    await Promise.all(this.held.values());
  }

  private async settle(call: HeldCall, line: Buffer): Promise<void> {
    const { params } = call;
    const admitted = this.resumed(params) ?? (await this.admit(call));
    const { id, laterMeta } = call;
    if (id === undefined || call.isCancelled) return;
    const { allowed, args } = admitted.decision;
    if (!allowed) return void this.routes.toClient(refusalLine(id, params, admitted.decision));
    let sent: Buffer | string = line;
    if (args) sent = withValue(String(sent), ["params", "arguments"], args);
    if (laterMeta) sent = withValue(withValue(String(sent), ["id"], id), ["params", "_meta"], laterMeta);
    await this.routes.forward(id, sent, admitted);
  }

  private resumed(params: JsonObject): Admitted | undefined {
    if (this.unfinished.size === 0) return;
    const key = `${identityOf(params)} ${String(params.requestState)}`;
    const admitted = this.unfinished.get(key);
    this.unfinished.delete(key);
    return admitted;
  }

  private async admit(call: HeldCall): Promise<Admitted> {
    const tool = String(call.params.name);
    const meta = objectAt(call.params._meta);
    const asked = this.routes.pinning && (await this.routes.pinning.objectionsTo(tool, meta));
    const request = { tool, args: objectAt(call.params.arguments) };
    const isByRetry = ENVELOPE.version in meta;
    const ask: ApprovalHandler = async (...subject) =>
      approvalIn(await this.elicit(call, questionFor(...subject), isByRetry));
    const canAsk = showsForms(isByRetry ? meta[ENVELOPE.capabilities] : this.clientCapabilities);
    return { request, decision: await this.routes.authorize(request, { asked, approval: canAsk ? ask : undefined }) };
  }

  private async elicit(call: HeldCall, params: object, isByRetry: boolean): Promise<unknown> {
    if (this.isClientGone || call.isCancelled) throw new Error("the client is no longer waiting");
    const question = new AbortController();
    const { signal } = question;
    call.question = question;
    const timer = setTimeout(() => question.abort(new Error("nobody answered in 10 minutes")), ANSWER_MS);
    const method = "elicitation/create";
    const requestState = randomUUID();
    try {
      if (!isByRetry) return await this.routes.client.send(method, params, signal);
      // From protocol 2026-07-28 a server sends no requests. It replies with its question, and the client calls again.
      const result = { resultType: "input_required", inputRequests: { [QUESTION]: { method, params } }, requestState };
      const { id } = call;
      call.id = undefined;
      return await new Promise((answer, reject) => {
        this.retries.set(requestState, { call, answer });
        signal.addEventListener("abort", () => reject(signal.reason));
        this.routes.toClient(messageLine({ id, result }));
      });
    } finally {
      clearTimeout(timer);
      this.retries.delete(requestState);
    }
  }
}
