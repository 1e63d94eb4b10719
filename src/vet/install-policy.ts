// OpenClaw's `security.installPolicy` protocol: one JSON request in, one JSON answer out.
import path from "node:path";
import { fieldsAt } from "../analysis/programs/packages/manifests.ts";
import { displayText } from "../common/display.ts";
import { vetPath } from "./index.ts";
import { placeOf } from "./report/text.ts";

interface Answer {
  readonly protocolVersion: 1;
  readonly decision: "allow" | "warn" | "block";
  readonly reason?: string;
}

const DECISIONS = { approved: "allow", review: "warn", rejected: "block" } as const;
const LONGEST_REASON = 1_000;

const answer = (decision: Answer["decision"], reason: string): Answer => ({
  protocolVersion: 1,
  decision,
  reason: displayText(`agent-shield: ${reason}`, LONGEST_REASON),
});

/** A request that cannot be understood is blocked. */
export function answerInstallPolicy(request: string): Answer {
  let fields: ReturnType<typeof fieldsAt>;
  try {
    fields = fieldsAt(JSON.parse(request));
  } catch {
    return answer("block", "The install request is not JSON.");
  }
  const { protocolVersion, sourcePath } = fields;
  if (protocolVersion !== 1) return answer("block", "The install request does not have protocolVersion 1.");
  if (typeof sourcePath !== "string" || !path.isAbsolute(sourcePath))
    return answer("block", "The install request has no absolute sourcePath.");
  const { tier, score, summary, findings, files } = vetPath(sourcePath);
  if (tier === "approved") return { protocolVersion: 1, decision: "allow" };
  const worst = findings.slice(0, 3).map((finding) => `${placeOf(finding)}: ${finding.why}`);
  const decision = files.scanned + files.data === 0 && findings[0]?.file === "." ? "block" : DECISIONS[tier];
  return answer(decision, [`${tier} (${score}/10).`, summary, ...worst].join(" "));
}
