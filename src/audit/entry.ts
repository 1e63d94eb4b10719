// What callers hand to the log, and the entry for a judged tool call.
import { isWithin, lineage } from "../common/paths.ts";
import type { Decision, Finding } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import type { Operation, ToolCall } from "../model/tool-call.ts";
import { sha256 } from "../storage/sha256.ts";
import { behaviourOf } from "./behaviour.ts";
import type { AuditDetails, LoggedFinding } from "./row.ts";

const fs = process.getBuiltinModule("node:fs");

const FINDINGS_KEPT = 8;
const PATHS_KEPT = 5;
const LARGEST_HASHED_FILE = 32 * 2 ** 20;

/** Content to hash, or a file whose present content is to be hashed. */
export type Content = string | Uint8Array | { readonly file: string };

/** The log redacts and shortens all of it. */
export interface AuditEntry {
  readonly action: string;
  readonly target: string;
  readonly outcome: string;
  readonly details?: AuditDetails;
  readonly session?: string;
  readonly actor?: string;
  readonly role?: string;
  /** For a write. Only hashes reach the row. */
  readonly content?: { readonly before?: Content; readonly after?: Content };
}

export interface Circumstances {
  readonly harness?: string;
  readonly sessionId?: string;
  readonly callId?: string;
  readonly actor?: string;
  readonly role?: string;
  /** The tool's labels, such as `untrusted` and `external`. */
  readonly labels?: readonly string[];
  /** What the call would do. With these, the row records its behaviour state. */
  readonly effects?: readonly Effect[];
  /** Anything else worth keeping, such as the policy's digest or an approval's outcome. */
  readonly details?: AuditDetails;
}

function targetOf(operation: Operation, tool: string): string {
  if (operation.kind === "shell") return operation.command;
  if (operation.kind === "fetch") return operation.url;
  if (operation.kind === "search") return operation.path ?? operation.glob ?? ".";
  return "path" in operation ? operation.path : tool;
}

function actionOf(operation: Operation | undefined): string {
  if (operation === undefined || operation.kind === "unreadable") return "tool";
  if (operation.kind === "shell") return operation.language;
  return operation.kind === "edit" ? "write" : operation.kind;
}

function contentOf(operation: Operation | undefined, cwd: string): AuditEntry["content"] {
  if (operation?.kind !== "write" && operation?.kind !== "edit") return undefined;
  const file = process.getBuiltinModule("node:path").resolve(cwd, operation.path);
  // An edit gives only the text that it puts in, so the whole result is not known yet.
  return { before: { file }, after: operation.kind === "write" ? operation.content : undefined };
}

function loggedFinding({ instead: _, ...finding }: Finding): LoggedFinding {
  const { paths } = finding;
  if (paths === undefined || paths.length <= PATHS_KEPT) return finding;

  const under = lineage(paths[0] ?? "").find((folder) => paths.every((path) => isWithin(path, folder))) ?? "/";
  return { ...finding, paths: paths.slice(0, PATHS_KEPT), paths_under: under };
}

/** A call's arguments are kept only when the tool's workings are unknown. Otherwise the target says what matters. */
export function decisionEntry(call: ToolCall, decision: Decision, circumstances: Circumstances = {}): AuditEntry {
  const { tool, cwd, operations } = call;
  const [operation] = operations;
  const { harness, sessionId, callId, actor, role, labels, effects } = circumstances;
  const findings = decision.findings.slice(0, FINDINGS_KEPT).map(loggedFinding);
  const isUnderstood = operation !== undefined;
  return {
    action: actionOf(operation),
    target: operation ? targetOf(operation, tool) : tool,
    outcome: decision.decision,
    session: sessionId,
    actor,
    role,
    content: contentOf(operation, cwd),
    details: {
      tool,
      harness,
      call_id: callId,
      cwd,
      rule: decision.rule,
      risk: decision.risk,
      reason: decision.reason,
      labels: labels?.length ? labels : undefined,
      class: call.class,
      state: effects && behaviourOf({ effects, isUnderstood, findings, labels, class: call.class }),
      findings: findings.length > 0 ? findings : undefined,
      ...circumstances.details,
      ...(operations.length > 1 && { targets: operations.map((each) => targetOf(each, tool)) }),
      ...(operation?.kind === "edit" && operation.content !== undefined && { new_text: operation.content }),
      ...(operation === undefined && { args: call.args }),
    },
  };
}

/** Null for what is absent, unreadable, too large or not a regular file. */
export function hashContent(content: Content | undefined): string | null {
  if (content === undefined || content === null) return null;
  if (typeof content === "string" || content instanceof Uint8Array) return sha256(content);
  try {
    const stats = fs.statSync(content.file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > LARGEST_HASHED_FILE) return null;
    // Files under /proc claim to be empty, and reading one may never end.
    return sha256(stats.size === 0 ? "" : fs.readFileSync(content.file));
  } catch {
    return null;
  }
}
