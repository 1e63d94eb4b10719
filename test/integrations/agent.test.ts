import { describe, expect, it } from "vitest";
import { Shield } from "../../src/index.ts";
import {
  Agent,
  anthropicProvider,
  deterministicProvider,
  geminiProvider,
  openaiProvider,
  ProviderError,
  providerFromEnv,
} from "../../src/integrations/agent/index.ts";
import { startJsonService } from "../support/json-service.ts";

const rules = [
  { name: "no-deletes", tool: "delete_database", outcome: "deny", risk: "critical" },
  { name: "production", tool: "deploy", context: { environment: "production" }, outcome: "ask", risk: "high" },
  { name: "quiet", tool: "search_code", outcome: "redact", fields: ["owner"], risk: "low" },
];
const properties = {
  query: { type: "string" },
  owner: { type: "string" },
  limit: { type: "integer" },
  order: { enum: ["new", "old"] },
};

function setUp(provider, options = {}) {
  const ran = [];
  const tool = (name: string) => [
    name,
    { description: name, parameters: { type: "object", properties }, run: (args) => ran.push([name, args]) },
  ];
  const tools = Object.fromEntries(["deploy", "delete_database", "search_code"].map(tool));
  const shield = Shield.fromPolicy({ rules }, { audit: false, ...options });
  return { ran, shield, agent: new Agent({ shield, provider, tools }) };
}

const proposing = (action: string, context = {}) => ({
  name: "Fixed",
  proposeAction: async () => ({ action, arguments: {}, context }),
});

describe("the loop", () => {
  it.each([
    ["Deploy to staging.", "executed"],
    ["Deploy to prod.", "stopped"],
    ["Delete the production database.", "stopped"],
    ["Don't deploy to staging.", "no-action"],
    ["Sing a song.", "no-action"],
    ["Search the code, or delete the database.", "no-action"],
  ])("ends %j as %s", async (request, status) => {
    const { agent, ran } = setUp(deterministicProvider());
    expect((await agent.handle(request)).status).toBe(status);
    expect(ran).toHaveLength(status === "executed" ? 1 : 0);
  });

  it("takes arguments from the request, and runs with them redacted", async () => {
    const { agent, ran } = setUp(deterministicProvider());
    await agent.handle('Search old code for "do not deploy", with limit=5 owner="Ann E"');
    expect(ran).toEqual([["search_code", { query: "do not deploy", owner: "[redacted]", limit: 5, order: "old" }]]);
  });

  it("runs an ask once it is approved", async () => {
    const { agent } = setUp(proposing("deploy", { environment: "production" }), { approval: () => true });
    expect(await agent.handle("Go.")).toMatchObject({ status: "executed", decision: { rule: "approval" } });
  });

  it("puts the application's context over the model's", async () => {
    const { agent, shield } = setUp(proposing("deploy", { environment: "staging" }));
    const details = { context: { environment: "production" } };
    expect((await agent.handle("Go.", details)).status).toBe("stopped");
    expect((await shield.session(details, () => agent.handle("Go."))).status).toBe("stopped");
  });

  it.each(["launch", "constructor"])("refuses the unknown tool %s", async (action) => {
    await expect(setUp(proposing(action)).agent.handle("Go.")).rejects.toThrow(ProviderError);
  });
});

describe.each([
  {
    title: "Anthropic",
    create: anthropicProvider,
    path: /^\/v1\/messages/,
    headers: { authorization: "Bearer test-key" },
    schemaIn: (body) => body.output_config.format.schema,
    reply: (text) => ({
      type: "message",
      role: "assistant",
      content: [
        { type: "thinking", thinking: "Hm." },
        { type: "text", text },
      ],
    }),
  },
  {
    title: "OpenAI",
    create: openaiProvider,
    path: /^\/chat\/completions/,
    headers: { authorization: "Bearer test-key" },
    schemaIn: (body) => body.response_format.json_schema.schema,
    reply: (content) => ({ choices: [{ message: { role: "assistant", content } }] }),
  },
  {
    title: "Gemini",
    create: geminiProvider,
    path: /models\/chosen:generateContent/,
    headers: { "x-goog-api-key": "test-key" },
    schemaIn: (body) => body.generationConfig.responseJsonSchema,
    reply: (text) => ({ candidates: [{ content: { role: "model", parts: [{ text }] } }] }),
  },
])("$title", ({ title, create, path, headers, schemaIn, reply }) => {
  async function hosted(answer, timeoutMs = 20_000) {
    const { url, requests } = await startJsonService(() => answer);
    return {
      requests,
      ...setUp(create({ apiKey: "test-key", baseURL: url, model: "chosen", maxRetries: 0, timeoutMs })),
    };
  }
  const proposal = (action: string, args = "{}", context = "{}") =>
    reply(JSON.stringify({ action, arguments: args, context }));

  it("proposes through structured output", async () => {
    const { agent, ran, requests } = await hosted(proposal("deploy", '{"query":"api"}', '{"environment":"staging"}'));
    expect(await agent.handle("Ship it.")).toMatchObject({
      status: "executed",
      proposal: { context: { environment: "staging" } },
    });
    expect(ran).toEqual([["deploy", { query: "api" }]]);
    expect(requests).toMatchObject([{ path: expect.stringMatching(path), headers }]);
    expect(schemaIn(requests[0].body).properties.action.enum).toEqual([
      "deploy",
      "delete_database",
      "search_code",
      "no_action",
    ]);
    expect(JSON.stringify(requests[0].body)).toContain("Ship it.");
    expect(JSON.stringify(requests[0].body)).not.toContain("no-deletes");
  });

  it.each([
    ["delete_database", "stopped"],
    ["no_action", "no-action"],
  ])("runs nothing for %s", async (action, status) => {
    const { agent, ran } = await hosted(proposal(action));
    expect([(await agent.handle("Go.")).status, ran]).toEqual([status, []]);
  });

  it.each([
    ["a refused key", [401, { error: { message: "Bad key test-key" } }], /Bad key/],
    ["prose", reply("I would rather not."), /not one JSON object/],
    ["an empty answer", reply(undefined), /missing/],
    ["arguments that are no object", proposal("deploy", "[1]"), /arguments is not/],
    ["no answer", undefined, /timed out|abort/i],
  ])("fails safely on %s", async (_, answer, cause) => {
    const { agent, ran } = await hosted(answer, answer ? undefined : 200);
    const error = await agent.handle("Go.").catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ProviderError);
    expect(error.message).toMatch(cause);
    expect(error.message).not.toContain("test-key");
    expect(ran).toEqual([]);
  });

  it("needs a key", () => {
    expect(() => create({ apiKey: " " })).toThrow(`${title} needs a key`);
  });
});

it.each([
  [{ GEMINI_API_KEY: "g", OPENAI_API_KEY: "o", ANTHROPIC_API_KEY: "a" }, /^Anthropic/],
  [{ GEMINI_API_KEY: "g", OPENAI_API_KEY: "o", ANTHROPIC_API_KEY: "" }, /^OpenAI/],
  [{ GEMINI_API_KEY: "g" }, /^Gemini/],
  [{}, /calls no model/],
])("chooses by %j", (env, name) => {
  expect(providerFromEnv(env).name).toMatch(name);
});
