// Second opinions. They can turn an allow into a question, and nothing else.
import type { Finding } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Rule } from "../policy/file.ts";
import { objection } from "../policy/finding.ts";
import { textsIn } from "../policy/values.ts";
import type { Awaitable } from "../session/store.ts";

const TIMEOUT_MS = 2_000;

export interface Inspection {
  readonly stage: "arguments" | "result";
  /** With its arguments as they will run. */
  readonly call: ToolCall;
  /** The rule that allows the call, if one does. */
  readonly rule: string | null;
  /** That rule as the policy has it. Given with arguments only. */
  readonly policyRule?: Rule;
}

export interface Detector {
  readonly name: string;
  /** Defaults to 2,000. */
  readonly timeoutMs?: number;
  /** True, or a sentence that says why, flags the text. So does a throw or a timeout. */
  flags(text: string, inspection: Inspection): Awaitable<boolean | string>;
}

const FAILED = "It failed, which counts as a flag.";

function opinionOf(detector: Detector, value: unknown, inspection: Inspection): Awaitable<boolean | string> {
  try {
    const opinion = detector.flags(textsIn(value, true).join("\n"), inspection);
    return typeof opinion === "object" && opinion !== null ? Promise.resolve(opinion).catch(() => FAILED) : opinion;
  } catch {
    return FAILED;
  }
}

function findingsFor({ name }: Detector, opinion: boolean | string, { call, stage }: Inspection): Finding[] {
  const reason = `${name} flagged the ${stage} of ${call.tool}. ${opinion === true ? "" : opinion}`;
  return opinion ? [objection(`detector.${name}`, "ask", reason.trim())] : [];
}

export function detectNow(detectors: readonly Detector[], value: unknown, inspection: Inspection): Finding[] {
  return detectors.flatMap((detector) => {
    const opinion = opinionOf(detector, value, inspection);
    return findingsFor(
      detector,
      opinion instanceof Promise ? "It is asynchronous: use authorize to wait for it." : opinion,
      inspection,
    );
  });
}

export async function detect(
  detectors: readonly Detector[],
  value: unknown,
  inspection: Inspection,
): Promise<Finding[]> {
  const opinions = detectors.map(async (detector) => {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<string>((resolve) => {
      timer = setTimeout(resolve, detector.timeoutMs ?? TIMEOUT_MS, "It timed out, which counts as a flag.");
    });
    const opinion = await Promise.race([opinionOf(detector, value, inspection), late]);
    clearTimeout(timer);
    return findingsFor(detector, opinion, inspection);
  });
  return (await Promise.all(opinions)).flat();
}
