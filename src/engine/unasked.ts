// Where a harness cannot ask, a question becomes a refusal with a code, which `agent-shield allow` turns into one pass.

import type { Circumstances } from "../audit/index.ts";
import { displayText } from "../common/display.ts";
import { errorMessage } from "../common/errors.ts";
import { stateFolder } from "../common/state-folder.ts";
import type { Decision, Judgement } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import { entryOf } from "../policy/patterns.ts";
import { redact } from "../secrets/values.ts";
import type { FileSessionStore } from "../session/file-store.ts";
import { codeOf, PassStore, type Question } from "../session/passes.ts";
import { type SessionState, withMemo } from "../session/state.ts";
import { sha256 } from "../storage/sha256.ts";
import { afterAnswer, type Following } from "./in-session.ts";

interface Hook extends Following {
  readonly store: FileSessionStore;
}

type Asker = Pick<Question, "harness" | "sessionId">;

/** A model words these afresh when it tries again, and a known tool does nothing with them. */
const REMARKS = ["description", "explanation", "instruction", "justification"];
const LONGEST_CALL_SHOWN = 200_000;

function argumentsOf({ args, operations }: ToolCall): [string, unknown][] {
  return Object.entries(args)
    .filter(([name]) => operations.length === 0 || !REMARKS.includes(name))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The objections count too, so a pass lapses when the same words would now do more. The session does not, as a headless run ends. */
function digestOf(call: ToolCall, { decision }: Judgement, { harness }: Asker, { store }: Hook): string {
  return sha256(JSON.stringify([store.key(), harness, call.cwd, call.tool, argumentsOf(call), decision.findings]));
}

function linesOf(call: ToolCall): string[] {
  const whole = argumentsOf(call)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
  const lines = redact(whole).slice(0, LONGEST_CALL_SHOWN).split("\n");
  const rest = whole.length - LONGEST_CALL_SHOWN;
  return [...lines, ...(rest > 0 ? [`[${rest} more characters, which are too many to show]`] : [])].map((line) =>
    displayText(line, LONGEST_CALL_SHOWN),
  );
}

const passesOf = ({ workspace }: Hook): PassStore => new PassStore(stateFolder(workspace.home));

/** As `afterAnswer`. A question with no pass is a refusal, and one with a pass is known to be approved before it runs. */
export function afterUnasked(
  state: SessionState,
  call: ToolCall,
  judgement: Judgement,
  hook: Hook,
  asker: Asker,
): SessionState {
  if (judgement.decision.decision !== "ask") return afterAnswer(state, call, judgement, hook);
  if (passesOf(hook).find(digestOf(call, judgement, asker, hook)) === undefined) return state;
  const asked = afterAnswer(state, call, judgement, hook);
  return withMemo(asked, entryOf(asked.pending, hook.callKey ?? "")?.memo ?? {});
}

/** Spends the call's pass, or else leaves the question for the user. It stays an ask then, which the adapter refuses. */
export function settleUnasked(
  call: ToolCall,
  judgement: Judgement,
  decision: Decision,
  hook: Hook,
  { harness, sessionId }: Asker,
): Pick<Circumstances, "details"> & { readonly decision: Decision } {
  // Nobody can be shown a call that could not be read.
  if (decision.decision !== "ask" || call.operations.some(({ kind }) => kind === "unreadable")) return { decision };
  const told = (sentence: string): Decision => ({ ...decision, reason: `${decision.reason}\n${sentence}` });
  try {
    const [passes, digest] = [passesOf(hook), digestOf(call, judgement, { harness }, hook)];
    const [pass, code] = [passes.find(digest), codeOf({ digest })];
    const rules = decision.findings.map(({ rule }) => rule);
    if (pass !== undefined && rules.every((rule) => pass.rules.includes(rule)) && passes.spend(pass)) {
      const details = { approval: "approved", approver: pass.approver, code };
      return { decision: { ...decision, decision: "allow" }, details };
    }
    const [tool, cwd] = [displayText(call.tool), displayText(call.cwd)];
    passes.ask({ digest, harness, sessionId, tool, cwd, lines: linesOf(call), reason: decision.reason, rules });
    const next = `Stop and ask the user. If they agree, they run "agent-shield allow ${code}" in their own terminal, and you then repeat this exact call.`;
    return { decision: told(`The call was not run, as it needs the user's approval. ${next}`), details: { code } };
  } catch (error) {
    return {
      decision: told(`The call was not run, and approval cannot be sought: ${displayText(errorMessage(error))}`),
    };
  }
}
