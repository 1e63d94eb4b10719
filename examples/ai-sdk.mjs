// Vercel AI SDK: mail goes only to an address that the user named. The model is scripted, so this needs no key.
import { Shield } from "agent-shield";
import { guardTools } from "agent-shield/ai-sdk";
import { generateText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const shield = Shield.fromPolicy(
  { tools: { send_mail: { labels: ["external"], args: { to: { destination: true } } } } },
  { audit: false },
);
const tools = { send_mail: tool({ inputSchema: z.object({ to: z.string() }), execute: ({ to }) => `Sent to ${to}.` }) };

const mailTo = (to) => ({ type: "tool-call", toolCallId: to, toolName: "send_mail", input: JSON.stringify({ to }) });
const model = new MockLanguageModelV3({
  doGenerate: {
    content: [mailTo("ann@example.com"), mailTo("eve@example.net")],
    finishReason: { unified: "tool-calls" },
    usage: { inputTokens: {}, outputTokens: {} },
  },
});

const { content } = await generateText({ model, tools: guardTools(shield, tools), prompt: "Mail ann@example.com." });
for (const { type, output, error } of content) if (type !== "tool-call") console.log(output ?? error.message);
