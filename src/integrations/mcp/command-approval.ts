import { once } from "node:events";
import { spawn } from "cross-spawn";
import type { ApprovalHandler } from "../../engine/approval.ts";
import { redactFields } from "../../policy/values.ts";

const ANSWER_MS = 600_000;

/** Asks a program, which gets the call and the decision as JSON on stdin, without secrets. Exit code 0 approves. */
export function commandApproval([program = "", ...words]: readonly string[], signal?: AbortSignal): ApprovalHandler {
  return async ({ tool, server, args }, { rule, risk, reason }) => {
    const question = JSON.stringify({ tool, server, args: redactFields(args, []), rule, risk, reason });
    // Our own stdout belongs to the protocol.
    const child = spawn(program, words, { stdio: ["pipe", 2, 2], timeout: ANSWER_MS, killSignal: "SIGKILL", signal });
    child.stdin?.on("error", () => undefined).end(question);
    const [code] = await once(child, "exit");
    return { approved: code === 0, approver: program };
  };
}
