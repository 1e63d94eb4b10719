// OpenTelemetry: each decision becomes a span event.
import { trace } from "@opentelemetry/api";
import { ConsoleSpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { Shield } from "agent-shield";
import { otelDecisions } from "agent-shield/otel";

trace.setGlobalTracerProvider(
  new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter: new ConsoleSpanExporter() })] }),
);

const shield = Shield.fromPolicy(
  { tools: { drop_table: { deny: true } } },
  { audit: false, onDecision: otelDecisions() },
);
shield.evaluate({ tool: "drop_table", args: { table: "users" } });
