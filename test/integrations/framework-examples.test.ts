// The examples, run from the built package with only the peers that the docs name.
import { expect, it } from "vitest";
import { createApp } from "../support/app.ts";
import { jevAnswer, startJsonService } from "../support/json-service.ts";

it.each([
  [
    "langchain.mjs",
    ["langchain", "@langchain/core", "@langchain/langgraph", "zod"],
    /^fetch_page: <tool_output.*\nread_notes: private\npost: agent-shield \[untrusted-and-confidential/,
  ],
  ["langgraph.mjs", ["@langchain/core", "@langchain/langgraph", "zod"], /A person approves refunds.*\nRefunded 40/],
  ["ai-sdk.mjs", ["ai", "zod"], /^Sent to ann@example.com.\nagent-shield \[flow.provenance\].*eve@/],
  [
    "otel.mjs",
    ["@opentelemetry/api", "@opentelemetry/sdk-trace"],
    /execute_tool drop_table.*'agentshield.verdict': 'deny'/s,
  ],
  ["jev.mjs", ["@typesafe-ai/sdk"], /not configured\nTuesday morning: allow \nFriday evening: allow/],
  [
    "agent-loop.mjs",
    [],
    /calls no model.*\n.*executed: Would deploy.\n.*stopped.*\[production\].*\n.*stopped.*\[keep-data\]/,
  ],
])("runs %s", async (name, peers, output) => {
  expect(await createApp(peers).runExample(name)).toMatch(output);
});

it("runs jev.mjs with a key", async () => {
  const { url } = await startJsonService(({ state }) =>
    jevAnswer(state.context.database_migration ? "review" : "good"),
  );
  const output = await createApp(["@typesafe-ai/sdk"]).runExample("jev.mjs", [], {
    TYPESAFE_API_KEY: "test-key",
    TYPESAFE_BASE_URL: url,
  });
  expect(output).toMatch(/Tuesday morning: allow \nFriday evening: ask .*"review"/);
});

it("needs no peer for the root, and names a provider's missing one", async () => {
  const app = createApp();
  const imports = ["", "/ai-sdk", "/claude-agent-sdk", "/classifier", "/agent"].map(
    (path) => `await import("agent-shield${path}");`,
  );
  expect(await app.node(["--input-type=module", "-e", `${imports.join("")} console.log("loaded")`])).toBe("loaded\n");
  const env = { OPENAI_API_KEY: "test-key", OPENAI_BASE_URL: (await startJsonService(() => ({}))).url };
  await expect(app.runExample("agent-loop.mjs", [], env)).rejects.toThrow("npm install openai");
});
