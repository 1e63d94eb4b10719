import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { beforeEach, expect, it } from "vitest";
import { otelDecisions } from "../../src/integrations/otel.ts";
import { createOffice } from "../support/office.ts";

const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
beforeEach(() => exporter.reset());

it("adds an event to the recording span, without the arguments", async () => {
  const { shield } = createOffice({ onDecision: otelDecisions() });
  await trace.getTracer("app").startActiveSpan("turn", async (span) => {
    await shield.session({ id: "s1" }, () => shield.authorize({ tool: "wipe", args: { disk: "the-argument" } }));
    expect(span.isRecording()).toBe(true);
    span.end();
  });
  const spans = exporter.getFinishedSpans();
  expect(spans.map(({ name, events }) => [name, events.map((event) => event.name)])).toEqual([
    ["turn", ["agentshield.decision"]],
  ]);
  expect(spans[0].events[0].attributes).toEqual({
    "gen_ai.tool.name": "wipe",
    "agentshield.verdict": "deny",
    "agentshield.rule": "tools.wipe.deny",
    "agentshield.reason": expect.not.stringContaining("the-argument"),
    "agentshield.session.id": "s1",
    "agentshield.policy.digest": shield.digest,
  });
});

it("makes a span of its own when none is recording", () => {
  createOffice({ onDecision: otelDecisions({ reason: false }) }).shield.evaluate({ tool: "post" });
  const [span] = exporter.getFinishedSpans();
  expect(span.name).toBe("execute_tool post");
  expect(span.attributes).toEqual({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "post" });
  expect(span.events[0].attributes).toMatchObject({ "agentshield.verdict": "allow" });
  expect(span.events[0].attributes).not.toHaveProperty(["agentshield.reason"]);
});

it("keeps a telemetry error from the call", async () => {
  let failures = 0;
  const onStart = () => {
    failures++;
    throw new Error("The collector is broken.");
  };
  const tracer = new TracerProvider({ spanProcessors: [{ onStart, onEnd() {} }] }).getTracer("broken");
  const { shield } = createOffice({ onDecision: otelDecisions({ tracer }) });
  expect(await shield.session(() => shield.tool("post", () => "sent")())).toBe("sent");
  expect(failures).toBe(1);
});
