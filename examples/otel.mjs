// OpenTelemetry: each decision becomes a span event.
import { trace } from "@opentelemetry/api";
import { BasicTracerProvider, ConsoleSpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { Shield } from "agent-shield";
import { otelDecisions } from "agent-shield/otel";

trace.setGlobalTracerProvider(
  new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new ConsoleSpanExporter())] }),
);

const shield = Shield.fromPolicy(
  { tools: { drop_table: { deny: true } } },
  { audit: false, onDecision: otelDecisions() },
);
shield.evaluate({ tool: "drop_table", args: { table: "users" } });
