// Recorded calls through the hooks' own engine, with the session in memory and nothing written anywhere.
import { randomUUID } from "node:crypto";
import { afterAnswer, afterResult, type Following } from "../engine/in-session.ts";
import { judge } from "../engine/judge.ts";
import type { Decision } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Config } from "../policy/config.ts";
import { loadPolicy } from "../policy/load-policy.ts";
import { textsIn } from "../policy/values.ts";
import { fingerprinter } from "../session/fingerprints.ts";
import { memoOfPrompt } from "../session/provenance.ts";
import { seenSecretsIn } from "../session/seen-secrets.ts";
import { NEW_SESSION, type SessionState, withMemo } from "../session/state.ts";
import type { DataReader } from "../session/trusted-fields.ts";
import type { SharedFacts } from "./shared-facts.ts";

/** A file, or `default` or `strict` for the built-in rules at that level. */
export function policyNamed(name: string, home: string): Config {
  return loadPolicy(name === "default" || name === "strict" ? { level: name } : name, home);
}

export interface Offer {
  readonly decision: Decision;
  /** Tells the session that the call ran, whatever the decision was. */
  ran(result: unknown): void;
}

/** One session. */
export class Player {
  private facts: SharedFacts;
  private readonly read?: DataReader;
  private readonly fingerprint = fingerprinter(randomUUID);
  private state: SessionState = NEW_SESSION;
  private calls = 0;

  /** Without `read`, results are read as the hooks read them. */
  constructor(facts: SharedFacts, read?: DataReader) {
    this.read = read;
    this.facts = facts;
  }

  prompt(text: string): void {
    this.state = withMemo(this.state, memoOfPrompt(text, this.state, this.fingerprint));
  }

  addFiles(files: Readonly<Record<string, string>>, folder: string): void {
    this.facts = this.facts.withFiles(files, folder);
  }

  offer(call: ToolCall, project: string, config: Config): Offer {
    const callKey = String(this.calls++);
    const following = (): Following => ({
      workspace: this.facts.workspace(project),
      config,
      fingerprint: this.fingerprint,
      callKey,
    });
    const judgement = judge(call, { ...following(), session: this.state });
    const { decision } = judgement;
    // A denied call that really ran still shaped what followed. It waits for its result, and approves nothing.
    const answered: Decision = decision.decision === "deny" ? { ...decision, decision: "ask", findings: [] } : decision;
    this.state = afterAnswer(this.state, call, { ...judgement, decision: answered }, following());
    return {
      decision,
      ran: (result) => {
        this.state = afterResult(call, result, following(), this.read)(this.state).state;
      },
    };
  }

  /** Whether a call holds a secret that this session has seen, plain or encoded. */
  holdsSecret({ args }: ToolCall): boolean {
    return seenSecretsIn(textsIn(args, true).join("\n"), this.state.secrets, this.fingerprint).length > 0;
  }
}
