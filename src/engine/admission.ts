// One call's way through an application's shield: judged against its session, put to a person, counted and logged.

import type { AuditLog } from "../audit/index.ts";
import { errorMessage } from "../common/errors.ts";
import type { Ledger } from "../egress/ledger.ts";
import type { Decision, Finding } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import type { Label, ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import { objection } from "../policy/finding.ts";
import type { Fingerprint } from "../session/fingerprints.ts";
import { type Memo, withMemo } from "../session/state.ts";
import type { Awaitable, SessionStore } from "../session/store.ts";
import { createWorkspace, type WorkspaceOptions } from "../workspace/index.ts";
import { APPROVAL, type ApprovalHandler, seekApproval } from "./approval.ts";
import { combine } from "./combine.ts";
import { type Detector, detect, detectNow, type Inspection } from "./detectors.ts";
import { afterAnswer } from "./in-session.ts";
import { judge } from "./judge.ts";
import { Meter } from "./meter.ts";
import { record } from "./record.ts";

export interface ShieldDecision extends Decision {
  readonly allowed: boolean;
  readonly labels: readonly Label[];
}

export interface DecisionEvent {
  readonly call: ToolCall;
  readonly decision: ShieldDecision;
  readonly sessionId?: string;
  readonly policyDigest: string;
}

/** What stays the same from call to call. */
export interface Gate {
  readonly config: Config;
  readonly digest: string;
  readonly fingerprint: Fingerprint;
  readonly log?: AuditLog;
  readonly ledger: Ledger;
  readonly detectors: readonly Detector[];
  readonly workspace: Omit<WorkspaceOptions, "cwd">;
  readonly onDecision?: (event: DecisionEvent) => unknown;
}

export interface Scope {
  readonly store: SessionStore;
  /** Absent outside any session. */
  readonly id?: string;
  readonly canary?: string;
  readonly user?: string;
  readonly task?: string;
  /** What the user's prompts vouch for. They join the stored state with the next call. */
  prompts?: readonly Memo[];
  ended?: boolean;
}

export class Admission {
  private readonly gate: Gate;
  private readonly scope: Scope;
  private readonly call: ToolCall;
  private readonly raised: Finding[];
  private readonly approved: Finding[] = [];
  private readonly meter: Meter;
  private labels: readonly Label[] = [];
  private effects: readonly Effect[] = [];

  constructor(gate: Gate, scope: Scope, call: ToolCall, raised: readonly Finding[] = []) {
    this.gate = gate;
    this.scope = scope;
    this.call = call;
    this.raised = [...raised];
    this.meter = new Meter(gate.config, () => gate.ledger);
  }

  /** With no waiting, and so with no approval. */
  now(): ShieldDecision {
    const { detectors } = this.gate;
    const hear = (isFinal: boolean): Decision => {
      const decision = this.hear(isFinal);
      if (decision instanceof Promise)
        throw new TypeError("This session store is asynchronous, so use authorize in place of evaluate.");
      return decision;
    };
    let decision = hear(detectors.length === 0);
    if (detectors.length > 0 && decision.decision === "allow") {
      this.raised.push(...detectNow(detectors, decision.args ?? this.call.args, this.inspection(decision)));
      decision = hear(true);
    }
    return this.report(decision);
  }

  async inFull(handler: ApprovalHandler | undefined): Promise<ShieldDecision> {
    const { detectors } = this.gate;
    let decision = await this.hear(detectors.length === 0);
    if (detectors.length > 0 && decision.decision === "allow") {
      this.raised.push(...(await detect(detectors, decision.args ?? this.call.args, this.inspection(decision))));
      decision = await this.hear(true);
    }
    let reported = this.report(decision);
    while (reported.decision === "ask" && handler) {
      const questions = [...reported.findings];
      const { approver, refusal } = await seekApproval(handler, this.call, reported);
      if (refusal) return this.report(refusal, { approval: "refused", approver });
      this.approved.push(...questions);
      // Other calls ran while the person thought, so limits and flows are looked at again.
      decision = await this.hear(true);
      reported = this.report(decision.decision === "allow" ? { ...decision, rule: APPROVAL } : decision, {
        approval: "approved",
        approver,
      });
    }
    return reported;
  }

  /** A final allow is counted in the same atomic step that judged it, so parallel calls cannot share one place. */
  private hear(isFinal: boolean): Awaitable<Decision> {
    const { gate, scope, call, raised, approved } = this;
    const workspace = createWorkspace({ ...gate.workspace, cwd: call.cwd });
    const unreachable = (error: unknown): Decision =>
      combine([objection("session", "deny", `The session store failed: ${errorMessage(error)}`)]);
    // Its taint is forgotten, so it must not carry on as if it were clean.
    if (scope.ended) return combine([objection("session", "deny", "The session has ended.")]);
    const prompts = [...(scope.prompts ?? [])];
    // Only once they are stored, so that a parallel call or a store's retry still has them.
    const settle = (decision: Decision): Decision => {
      if (scope.prompts && prompts.length > 0) scope.prompts = scope.prompts.filter((memo) => !prompts.includes(memo));
      return decision;
    };
    try {
      const decided = scope.store.update(scope.id ?? "", (stored) => {
        const session = prompts.reduce(withMemo, stored);
        const following = { workspace, config: gate.config, fingerprint: gate.fingerprint };
        const judgement = this.meter.judge(isFinal ? ["allow"] : [], (overruns) =>
          judge(call, {
            ...following,
            session,
            canary: scope.canary,
            canRewrite: true,
            raised: [...raised, ...overruns],
            approved,
          }),
        );
        const { decision, labels } = judgement;
        this.labels = labels;
        this.effects = judgement.effects;
        const runs = isFinal && decision.decision === "allow";
        return { state: runs ? afterAnswer(session, call, judgement, following) : session, result: decision };
      });
      return "then" in decided ? Promise.resolve(decided).then(settle, unreachable) : settle(decided);
    } catch (error) {
      return unreachable(error);
    }
  }

  private inspection({ args = this.call.args, rule }: Decision): Inspection {
    const rules = this.gate.config.layers.flatMap(({ policy }) => policy.rules ?? []);
    const policyRule = rules.find(({ name }) => name === rule);
    return { stage: "arguments", call: { ...this.call, args }, rule, policyRule };
  }

  private report(reached: Decision, approval: { approval?: string; approver?: string } = {}): ShieldDecision {
    const { gate, scope, call, labels } = this;
    const details = { policy: gate.digest, user: scope.user, task: scope.task, ...approval };
    const recorded = record(gate.log, call, reached, { sessionId: scope.id, labels, effects: this.effects, details });
    const decision = { ...recorded, allowed: recorded.decision === "allow", labels };
    if (gate.onDecision) {
      // A listener gets a copy, and its failure is its own: neither may change what happens to the call.
      const notify = async (): Promise<unknown> =>
        gate.onDecision?.({ call, decision: { ...decision }, sessionId: scope.id, policyDigest: gate.digest });
      notify().catch(() => undefined);
    }
    return decision;
  }
}
