// Each operation of the API, as a call of the shield.
import { errorMessage } from "../../common/errors.ts";
import type { ApprovalHandler } from "../../engine/approval.ts";
import { CanaryLeakError } from "../../engine/errors.ts";
import type { Shield } from "../../engine/shield.ts";
import { screenUntrusted } from "../../session/results.ts";
import * as schemas from "./schemas.ts";

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface Route<Body = unknown> {
  readonly method: "GET" | "POST" | "DELETE";
  /** It may end in `{id}`. */
  readonly path: string;
  readonly name: string;
  readonly summary: string;
  /** It needs no token. */
  readonly isPublic?: boolean;
  readonly body?: schemas.Schema<Body>;
  readonly reply?: schemas.Schema<unknown>;
  answer(shield: Shield, body: Body, id: string): unknown;
}

const route = <Body>(definition: Route<Body>): Route => definition;

function unavailable(error: unknown): never {
  throw new HttpError(503, `The session store failed: ${errorMessage(error)}`);
}

function inSession<Result>(shield: Shield, body: schemas.DecisionBody, work: () => Result): Result {
  const { session: id, user, task, prompt } = body;
  if ((body.tool === undefined) === (body.action === undefined) || (body.args && body.arguments))
    throw new HttpError(400, "Give the tool's name once, as tool or action, and its arguments once.");
  if (id === undefined && (prompt ?? user ?? task) !== undefined)
    throw new HttpError(400, "prompt, user and task belong to a session, so give a session id.");
  return id === undefined ? work() : shield.session({ id, user, task, prompt }, work);
}

function decide(shield: Shield, body: schemas.DecisionBody): unknown {
  const { approver, findings: answered = [] } = body.approval ?? {};
  // A yes covers the questions that the person saw, and no others.
  const approve: ApprovalHandler = (_, { findings }) => ({
    approver,
    approved: findings.every(({ rule, reason }) =>
      answered.some((each) => each.rule === rule && each.reason === reason),
    ),
  });
  return inSession(shield, body, () => shield.authorize(body, { approval: body.approval && approve }));
}

function screen(shield: Shield, body: schemas.ResultBody): unknown {
  return inSession(shield, body, async () => {
    const known = { labels: [...new Set([...shield.labelsOf(body), ...(body.labels ?? [])])], rule: null };
    const labels = await shield.noteResult(body, known, body.result).catch(unavailable);
    return {
      labels,
      ...(labels.includes("untrusted") ? screenUntrusted(body.result, shield.config) : { result: body.result }),
    };
  });
}

function checkOutput(shield: Shield, { session: id, text }: schemas.TextBody): unknown {
  try {
    shield.session({ id }, () => shield.checkOutput(text));
    return { allowed: true, reason: "" };
  } catch (error) {
    if (error instanceof CanaryLeakError) return { allowed: false, reason: error.message };
    throw error;
  }
}

const HEALTH = { id: "agent-shield:health" };

export const ROUTES: readonly Route[] = [
  route({
    method: "POST",
    path: "/v1/decisions",
    name: "decide",
    summary: "Decide on a call. One that is allowed is taken to run: it is counted, and it taints its session.",
    body: schemas.decisionBody,
    reply: schemas.decisionReply,
    answer: decide,
  }),
  route({
    method: "POST",
    path: "/v1/results",
    name: "screenResult",
    summary: "Show a call's result to its session, and get it back cleaned if it is untrusted.",
    body: schemas.resultBody,
    reply: schemas.resultReply,
    answer: screen,
  }),
  route({
    method: "POST",
    path: "/v1/system-prompts",
    name: "addCanary",
    summary: "Add the session's canary to a system prompt.",
    body: schemas.textBody,
    reply: schemas.promptReply,
    answer: (shield, { session: id, text }) => ({ text: shield.session({ id }, () => shield.systemPrompt(text)) }),
  }),
  route({
    method: "POST",
    path: "/v1/outputs",
    name: "checkOutput",
    summary: "Check a model's answer for the session's canary.",
    body: schemas.textBody,
    reply: schemas.outputReply,
    answer: checkOutput,
  }),
  route({
    method: "DELETE",
    path: "/v1/sessions/{id}",
    name: "endSession",
    summary: "Forget a session.",
    answer: (shield, _, id) => shield.session({ id }).end().catch(unavailable),
  }),
  route({
    method: "GET",
    path: "/healthz",
    name: "health",
    summary: "Whether the service and its session store are working.",
    isPublic: true,
    reply: schemas.healthReply,
    async answer(shield) {
      // An empty result with no labels reaches the store, and changes nothing there.
      const probe = (): Promise<void> => shield.recallResult({ tool: HEALTH.id }, undefined);
      await shield.session(HEALTH, probe).catch(() => unavailable("it cannot be used"));
      return { status: "ok", policy: shield.digest };
    },
  }),
  route({
    method: "GET",
    path: "/openapi.json",
    name: "describe",
    summary: "This description.",
    isPublic: true,
    answer: async () => (await import("./openapi.ts")).describeApi(ROUTES),
  }),
];
