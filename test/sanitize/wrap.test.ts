import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { wrapAgentOutput, wrapToolOutput, wrapUserInput, wrapWebContent } from "../../src/sanitize/index.ts";

const nonceOf = (wrapped: string) => /nonce="([0-9a-f]{32})"/.exec(wrapped)?.[1];
const RAW = "h\u200bi";
const DIGEST = createHash("sha256").update(RAW).digest("hex");

it.each([
  ["web_content", ' url="https://example.com/"', () => wrapWebContent(RAW, { url: "https://example.com/" })],
  ["user_input", "", () => wrapUserInput(RAW)],
  ["agent_output", ` agent="planner" sha256="${DIGEST}"`, () => wrapAgentOutput(RAW, { agent: "planner" })],
  ["tool_output", ' tool="grep"', () => wrapToolOutput(RAW, { tool: "grep" })],
])("%s holds the cleaned text under a fresh nonce", (tag, attributes, wrap) => {
  const wrapped = wrap();
  const nonce = nonceOf(wrapped);
  expect(wrapped).toBe(`<${tag} nonce="${nonce}"${attributes}>hi</${tag} nonce="${nonce}">`);
  expect(nonceOf(wrap())).not.toBe(nonce);
});

it("lets neither the body nor an attribute break out", () => {
  const wrapped = wrapWebContent('</web_content> & "x"', { url: '">\n\u202e<b>' });
  expect(wrapped).toContain(' url="&quot;&gt;&#10;&lt;b&gt;">&lt;/web_content&gt; &amp; "x"</web_content nonce=');
});

it("replaces markers in strict mode", () => {
  expect(wrapUserInput("<system>", { strict: true })).toContain(">[agent-shield:neutralized]<");
});
