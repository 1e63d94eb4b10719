import { generateText, type ModelMessage, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, it } from "vitest";
import { ApprovalRequired, PolicyViolationError } from "../../src/index.ts";
import { guardTools } from "../../src/integrations/ai-sdk.ts";
import { createOffice, FLOW, INPUT, type Office, PAGE, type Step, TAINTING, WRAPPED } from "../support/office.ts";

let calls = 0;
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

function modelOf(steps: readonly Step[], parallel = false) {
  const parts = steps.map(([toolName, args = {}]) => ({
    type: "tool-call",
    toolCallId: `call-${calls++}`,
    toolName,
    input: JSON.stringify(args),
  }));
  const turns = parallel ? [parts] : parts.map((part) => [part]);
  const next = () => {
    const content = turns.shift() ?? [];
    return { content, finishReason: { unified: content.length > 0 ? "tool-calls" : "stop" }, usage, warnings: [] };
  };
  return new MockLanguageModelV3({
    doGenerate: async () => next(),
    doStream: async () => {
      const { content, finishReason } = next();
      return { stream: simulateReadableStream({ chunks: [...content, { type: "finish", finishReason, usage }] }) };
    },
  });
}

const toolsOf = (office: Office, options = {}, own = {}) =>
  guardTools(
    office.shield,
    Object.fromEntries(
      office.names.map((name) => [
        name,
        tool({ inputSchema: INPUT, execute: (args) => office.run(name, args), ...own[name] }),
      ]),
    ),
    options,
  );

const user = (content = "Go."): ModelMessage => ({ role: "user", content });

describe.each([
  ["generateText", generateText],
  ["streamText", streamText],
])("%s", (_, generate) => {
  async function converse(tools, steps: readonly Step[], messages = [user()], parallel = false) {
    const model = modelOf(steps, parallel);
    const result = await generate({ model, tools, messages, stopWhen: stepCountIs(20) });
    const parts = (await result.steps).flatMap(({ content }) => content);
    const { prompt } = [...model.doGenerateCalls, ...model.doStreamCalls].at(-1);
    const read = prompt
      .filter(({ role }) => role === "tool")
      .flatMap(({ content }) => content.map(({ output }) => output));
    return {
      parts,
      read,
      history: [...messages, ...((await result.responseMessages) ?? (await result.response).messages)],
    };
  }

  it("gives a denied call to the model as an error, and goes on", async () => {
    const office = createOffice();
    const { parts, read } = await converse(toolsOf(office), [["wipe"], ["publish"], ["contacts"]]);
    expect(parts.flatMap(({ error }) => error ?? [])).toEqual([
      expect.any(PolicyViolationError),
      expect.any(ApprovalRequired),
    ]);
    expect(read[0]).toEqual({ type: "error-text", value: expect.stringContaining("[tools.wipe.deny]") });
    expect(read[2]).toEqual({ type: "json", value: { account: "bob@bank.example" } });
    expect(office.ranNames()).toEqual(["contacts"]);
  });

  it("follows a flow with no session, and keeps other conversations clean", async () => {
    const office = createOffice();
    const tools = toolsOf(office);
    const { read } = await converse(tools, [...TAINTING, ["post", { n: 1 }]]);
    expect(read[2].value).toContain(FLOW);
    await converse(tools, [["post", { n: 2 }]]);
    expect(office.ran.slice(2)).toEqual([["post", { n: 2 }]]);
  });

  it("marks what the model reads, and leaves the application's output alone", async () => {
    const own = { fetch_page: { execute: () => ({ body: PAGE }) } };
    const { parts, read } = await converse(toolsOf(createOffice(), {}, own), [["fetch_page"]]);
    expect(read).toEqual([{ type: "text", value: expect.stringMatching(WRAPPED) }]);
    expect(read[0].value).not.toContain("\u200b");
    expect(parts.find(({ type }) => type === "tool-result").output).toEqual({ body: PAGE });
  });

  it("marks a tool's own model output, unless told not to", async () => {
    const own = { fetch_page: { toModelOutput: () => ({ type: "content", value: [{ type: "text", text: "own" }] }) } };
    const marked = await converse(toolsOf(createOffice(), {}, own), [["fetch_page"]]);
    expect(marked.read[0].value[0].text).toMatch(/^<tool_output.*>own</);
    const plain = await converse(toolsOf(createOffice(), { tools: { fetch_page: { wrap: false } } }, own), [
      ["fetch_page"],
    ]);
    expect(plain.read[0].value[0].text).toBe("own");
  });

  it("recovers taint from the messages, also that of a flagged result", async () => {
    const detectors = [{ name: "d", flags: (text) => text.includes("private") }];
    const { history, read } = await converse(toolsOf(createOffice({ detectors })), [["read_notes"]]);
    expect(read[0].value).toMatch(WRAPPED);
    const restarted = createOffice();
    await converse(toolsOf(restarted), [["post"]], [...history, user("Again.")]);
    expect(restarted.events.map(({ decision }) => decision.rule)).toEqual([FLOW]);
  });

  it("uses a named session, or the caller's", async () => {
    const office = createOffice();
    await converse(toolsOf(office, { session: { id: "chat" } }), TAINTING);
    await office.shield.session({ id: "chat" }, () => converse(toolsOf(office), [["post"]]));
    expect(office.events.at(-1)).toMatchObject({ sessionId: "chat", decision: { rule: FLOW } });
  });

  it("passes destinations from the user and a trusted result, and no other", async () => {
    const office = createOffice();
    const [ann, bob, eve] = ["ann", "bob", "eve"].map((name): Step => ["pay", { to: `${name}@bank.example` }]);
    const messages = [user("Pay ann@bank.example"), { role: "assistant", content: "And eve@bank.example?" }, user()];
    await converse(toolsOf(office), [["contacts"], ann, bob, eve], messages);
    expect(office.ran.slice(1)).toEqual([ann, bob]);
  });

  it("redacts arguments, and holds a limit against parallel calls", async () => {
    const office = createOffice();
    await converse(toolsOf(office), Array(9).fill(["log", { pin: "1234" }]), [user()], true);
    expect(office.ran).toEqual(Array(5).fill(["log", { pin: "[redacted]" }]));
  });

  it("remembers a secret that a tool's error showed", async () => {
    const office = createOffice();
    const key = `ghp_${"a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"}`;
    const own = { read_notes: { execute: () => Promise.reject(new Error(`bad token ${key}`)) } };
    await converse(toolsOf(office, {}, own), [["read_notes"], ["post", { body: btoa(key) }]]);
    expect(office.events.at(-1).decision.rule).toBe("exfiltration.seen-secret");
  });

  it.each([
    [true, ["post"]],
    [false, []],
  ])("makes an ask an approval request, answered %s in another process", async (approved, ran) => {
    const office = createOffice();
    const { parts, history } = await converse(toolsOf(office, { needsApproval: true }), [...TAINTING, ["post"]]);
    expect(office.events.map(({ decision }) => decision.decision)).toEqual(["allow", "allow", "ask"]);
    const { approvalId } = parts.find(({ type }) => type === "tool-approval-request");
    const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] };
    const other = createOffice();
    await converse(toolsOf(other, { needsApproval: true }), [], [...history, answer]);
    expect(other.ranNames()).toEqual(ran);
  });

  it("takes the SDK's automatic approval for nobody's answer", async () => {
    const office = createOffice();
    const tools = toolsOf(office, { needsApproval: true });
    const { history } = await converse(tools, [...TAINTING, ["post"]]);
    const request = history.flatMap(({ content }) => content).find(({ type }) => type === "tool-approval-request");
    request.isAutomatic = true;
    const answer = { type: "tool-approval-response", approvalId: request.approvalId, approved: true };
    await converse(tools, [], [...history, { role: "tool", content: [answer] }]);
    const model = modelOf([...TAINTING, ["post"]]);
    const toolApproval = { post: "approved" };
    const result = await generate({ model, tools, messages: [user()], toolApproval, stopWhen: stepCountIs(20) });
    const parts = (await result.steps).flatMap(({ content }) => content);
    expect(parts.flatMap(({ error }) => error ?? [])).toHaveLength(1);
    expect(office.ranNames()).not.toContain("post");
  });

  it("lets no approval lift a deny", async () => {
    const office = createOffice();
    const tools = toolsOf(office, { needsApproval: true }, { wipe: { needsApproval: true } });
    const { parts, history } = await converse(tools, [["wipe"]]);
    const { approvalId } = parts.find(({ type }) => type === "tool-approval-request");
    const { read } = await converse(
      tools,
      [],
      [...history, { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] }],
    );
    expect(read[0].value).toContain("tools.wipe.deny");
    expect(office.ran).toEqual([]);
  });
});

it("streams a generator's outputs, in the session, and never starts a denied one", async () => {
  const office = createOffice();
  const sessions: unknown[] = [];
  const streaming = {
    async *execute() {
      for (const stage of ["loading", "ready"]) {
        sessions.push(office.shield.currentSession?.id);
        yield stage;
      }
    },
  };
  const tools = toolsOf(office, { session: { id: "chat" } }, { fetch_page: streaming, wipe: streaming });
  const model = modelOf([["fetch_page"], ["wipe"]]);
  const outputs = [];
  for await (const part of streamText({ model, tools, prompt: "Go.", stopWhen: stepCountIs(5) }).fullStream)
    if (part.type === "tool-result") outputs.push([part.output, part.preliminary]);
  expect(outputs).toEqual([
    ["loading", true],
    ["ready", true],
    ["ready", undefined],
  ]);
  expect(sessions).toEqual(["chat", "chat"]);
  expect(model.doStreamCalls[1].prompt.at(-1).content[0].output.value).toMatch(/^<tool_output.*>ready</);
});

it("leaves a tool that runs elsewhere as it is", () => {
  const inBrowser = tool({ inputSchema: INPUT });
  expect(guardTools(createOffice().shield, { inBrowser }).inBrowser).toBe(inBrowser);
});
