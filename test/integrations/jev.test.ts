import { expect, it } from "vitest";
import { Shield } from "../../src/index.ts";
import { jevEvaluator } from "../../src/integrations/jev.ts";
import { jevAnswer, startJsonService } from "../support/json-service.ts";

const rules = [
  { name: "deploys", tool: "deploy", outcome: "allow", risk: "low", reason: "Deploys are routine." },
  { name: "no-drops", tool: "drop", outcome: "deny", risk: "high" },
  { name: "merges", tool: "merge", outcome: "ask", risk: "medium" },
  { name: "mail", tool: "mail", outcome: "redact", risk: "low", fields: ["patient"] },
];

async function setUp(answer, options = {}) {
  const { url, requests } = await startJsonService(() => answer);
  const jev = jevEvaluator({ apiKey: "test-key", baseURL: url, retry: { maxRetries: 0 }, ...options });
  return { requests, shield: Shield.fromPolicy({ rules }, { audit: false, detectors: [jev] }) };
}

it.each([
  ["good", "allow"],
  ["review", "ask"],
  ["bad", "ask"],
  ["unheard-of", "ask"],
])("turns %s into %s", async (verdict, decision) => {
  const assessments = [];
  const { shield } = await setUp(jevAnswer(verdict), { onAssessment: (each) => assessments.push(each) });
  const rule = decision === "ask" ? "detector.jev" : "deploys";
  expect(await shield.authorize({ tool: "deploy" })).toMatchObject({ decision, rule });
  expect(assessments).toMatchObject([{ verdict, confidence: 0.9, call: { tool: "deploy" } }]);
});

it("is not consulted on a deny, an ask, a result or a call that `when` leaves out", async () => {
  const { shield, requests } = await setUp(jevAnswer("good"), { when: ({ tool }) => tool !== "look" });
  expect((await shield.authorize({ tool: "drop" })).decision).toBe("deny");
  expect((await shield.authorize({ tool: "merge" })).decision).toBe("ask");
  expect(await shield.tool("look", () => "seen")()).toBe("seen");
  expect(requests).toHaveLength(0);
  await shield.tool("deploy", () => "done")();
  expect(requests).toHaveLength(1);
});

it("sends one question, with only the deciding rule and no secret", async () => {
  const { shield, requests } = await setUp(jevAnswer("good"));
  const token = `ghp_${"a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"}`;
  const args = { service: "api", password: "hunter2", note: `use ${token}`, content: "a file's text" };
  await shield.authorize({ tool: "deploy", actor: "bot", args, context: { time: "friday", api_key: "hunter3" } });
  await shield.authorize({ tool: "mail", args: { patient: "Ann Example" } });
  expect(requests[0]).toMatchObject({ path: "/v1/systemone", headers: { authorization: "Bearer test-key" } });
  expect(requests[0].body.state).toMatchObject({
    tool: "deploy",
    actor: "bot",
    context: { time: "friday" },
    policy_rule: rules[0],
    arguments: { service: "api" },
  });
  expect(Object.keys(requests[0].body.questions.assessment.criteria)).toEqual(["good", "review", "bad"]);
  const sent = JSON.stringify(requests.map(({ body }) => body));
  for (const kept of [token, "hunter", "a file's text", "Ann Example", "no-drops", "merges"])
    expect(sent).not.toContain(kept);
});

it.each([
  ["an error", [500, { error: "down" }]],
  ["an empty answer", {}],
  ["no answer", undefined],
])("asks after %s", async (_, answer) => {
  const { shield } = await setUp(answer, { timeoutMs: 300 });
  expect(await shield.authorize({ tool: "deploy" })).toMatchObject({ decision: "ask", rule: "detector.jev" });
});
