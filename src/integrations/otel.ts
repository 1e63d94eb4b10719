// Decisions as OpenTelemetry span events. A call's arguments are never recorded.
import { type Tracer, trace } from "@opentelemetry/api";
import { displayText } from "../common/display.ts";
import type { DecisionEvent } from "../engine/admission.ts";

export interface OtelOptions {
  /** For decisions made outside any recording span. Defaults to the global provider's. */
  readonly tracer?: Tracer;
  /** False leaves out the reason, which can quote a path or a destination. */
  readonly reason?: boolean;
}

/** A listener for a shield's `onDecision`, whose errors never reach a call. */
export function otelDecisions({ tracer, reason = true }: OtelOptions = {}): (event: DecisionEvent) => void {
  return ({ call, decision, sessionId, policyDigest }) => {
    const tool = displayText(call.tool);
    const attributes = {
      "gen_ai.tool.name": tool,
      "agentshield.verdict": decision.decision,
      "agentshield.rule": decision.rule ?? "",
      ...(reason && { "agentshield.reason": decision.reason }),
      ...(sessionId !== undefined && { "agentshield.session.id": sessionId }),
      "agentshield.policy.digest": policyDigest,
    };
    const active = trace.getActiveSpan();
    const span = active?.isRecording()
      ? active
      : (tracer ?? trace.getTracer("agent-shield")).startSpan(`execute_tool ${tool}`, {
          attributes: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool },
        });
    span.addEvent("agentshield.decision", attributes);
    if (span !== active) span.end();
  };
}
