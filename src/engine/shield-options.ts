// What an application gives the SDK, and the session that it gets back.
import type { AuditOptions } from "../audit/index.ts";
import type { Finding } from "../model/decision.ts";
import type { SessionStore } from "../session/store.ts";
import type { WorkspaceOptions } from "../workspace/index.ts";
import type { Gate } from "./admission.ts";
import type { ApprovalHandler } from "./approval.ts";
import type { Detector } from "./detectors.ts";
import type { CallDetails, CallRequest } from "./request.ts";

export interface ShieldOptions
  extends Partial<Pick<WorkspaceOptions, "cwd" | "project" | "env" | "deadlineMs">>,
    Pick<Gate, "onDecision"> {
  /** Answers each `ask`. Without one, such a call does not run. */
  readonly approval?: ApprovalHandler;
  readonly detectors?: readonly Detector[];
  /** Options that go over the policy's, or false for no log. */
  readonly audit?: Partial<AuditOptions> | false;
  /** Defaults to this process's memory. */
  readonly store?: SessionStore;
  /** What canaries and a session's fingerprints are derived from. Replicas need the same one. Defaults to the store's, or a random key. */
  readonly canaryKey?: string;
}

export interface SessionOptions extends CallDetails {
  /** Sessions with one id share their state until one is ended. Without an id, the session is a new one. */
  readonly id?: string;
  readonly user?: string;
  readonly task?: string;
  /** The user's own words. A destination that they name passes. */
  readonly prompt?: string;
  /** In place of the shield's. */
  readonly approval?: ApprovalHandler;
}

export interface Session {
  readonly id: string;
  readonly context: CallDetails["context"];
  /** Calls made by `work`, and by whatever it starts, belong to this session. */
  run<Result>(work: (session: Session) => Result): Result;
  /** Adds a later message from the user. Never give it text that a tool or a model wrote. */
  addPrompt(prompt: string): void;
  /** Forgets the session's state. Calls that it makes afterwards are denied. */
  end(): Promise<void>;
}

export interface ToolOptions extends CallDetails, Pick<CallRequest, "roles"> {
  /** The names of positional parameters. Not needed by a function that takes one object of arguments. */
  readonly params?: readonly string[];
  /** False gives an untrusted tool's text back as it came. */
  readonly wrap?: boolean;
}

export interface AuthorizeOptions {
  /** In place of the session's and the shield's. With false, an `ask` is given back unanswered. */
  readonly approval?: ApprovalHandler | false;
  /** Questions that were put about this call earlier. They stand until answered, even if nothing would raise them now. */
  readonly asked?: readonly Finding[];
}
