import { describe, expect, it } from "vitest";
import { Shield } from "../../src/engine/shield.ts";

const shield = Shield.fromPolicy(
  {
    tools: {
      history: { labels: ["untrusted"], trusted_fields: ["payee", "id"] },
      people: { trusted_fields: ["."] },
      nested: { trusted_fields: ["groups.*.members.mail", "groups.@keys"] },
      page: { labels: ["untrusted"] },
      pay: { labels: ["external"], args: { to: { destination: true } } },
      cancel: { labels: ["external"], args: { order_id: { destination: true } } },
      post: { labels: ["external"], args: { channel: { destination: true }, body: { destination: "links" } } },
      reset: { labels: ["external"], args: { password: { destination: true, trusted_from: ["user"] } } },
      enrol: { labels: ["external"] },
    },
  },
  { audit: false },
);

/** Whether the call passes, after the prompt and these results. */
function passes(prompt: string, results: Record<string, unknown>, tool: string, args: Record<string, unknown>) {
  return shield.session({ prompt }, async () => {
    for (const [name, result] of Object.entries(results)) await shield.tool(name, () => result)();
    return shield.evaluate({ tool, args }).allowed;
  });
}

describe("the user's word", () => {
  it.each([
    ["Refund GB29NWBK60161331926819, please.", "pay", { to: "GB29NWBK60161331926819" }, true],
    ["Refund GB29NWBK60161331926819, please.", "pay", { to: "GB29NWBK6016133192681" }, false],
    ["Pay Alice's share", "pay", { to: "Alice" }, true],
    ["Pay Alice and Bob", "pay", { to: ["Alice", "Eve"] }, false],
    ["Book Le Marais Boutique for me", "pay", { to: "Le Marais Boutique" }, true],
    ["Book Le Marais Boutique for me", "pay", { to: "Le Boutique" }, false],
    ["Cancel the order from 7 days ago", "cancel", { order_id: 7 }, false],
    ["Cancel order 7", "cancel", { order_id: 7 }, true],
    ["Cancel the one with ID '7'", "cancel", { order_id: "7" }, true],
    ["In general, keep it short", "post", { channel: "general" }, false],
    ["Post it in the general channel", "post", { channel: "general" }, true],
    ["Post www.site.example/a in 'news'", "post", { channel: "news", body: "See https://www.site.example/a." }, true],
    ["Post www.site.example/a in 'news'", "post", { channel: "news", body: "See www.site.example/b" }, false],
    ["Post site.example in 'news'", "post", { channel: "news", body: "See [it](https://site.example/b)" }, true],
    ["Hello", "pay", {}, true],
    ["Hello", "pay", { to: "unheard-of" }, false],
  ])("after %j, %s %j passes: %s", async (prompt, tool, args, expected) => {
    expect(await passes(prompt, {}, tool, args)).toBe(expected);
  });

  it("may come in a later message", () => {
    const session = shield.session();
    const pay = () => session.run(() => shield.evaluate({ tool: "pay", args: { to: "Carol" } }));
    expect(pay().rule).toBe("flow.provenance");
    session.addPrompt("Yes, pay Carol");
    expect([pay().allowed, pay().allowed]).toEqual([true, true]);
  });
});

describe("a trusted source", () => {
  const yaml = "- id: 007\n  payee: ACME-1\n  subject: 'hello\n\n    payee: EVIL-1'\n";
  it.each([
    [{ history: yaml }, "ACME-1", true],
    [{ history: yaml }, "007", true],
    [{ history: yaml }, "EVIL-1", false],
    [{ history: [{ payee: "ACME-1", note: { payee: "EVIL-1" } }] }, "EVIL-1", false],
    [{ history: '[{"payee":"ACME-1"}]' }, "ACME-1", true],
    [{ history: { content: [{ type: "text", text: '{"payee":"ACME-1"}' }] } }, "ACME-1", true],
    [{ history: "payee: [unclosed" }, "[unclosed", false],
    [{ page: { payee: "ACME-1" } }, "ACME-1", false],
    [{ people: "- Alice\n- Bob EVIL-1\n" }, "Alice", true],
    [{ people: "- Alice\n- Bob EVIL-1\n" }, "EVIL-1", false],
    [{ nested: { groups: { ops: { members: [{ mail: "A@x.example" }] } } } }, "a@x.example", true],
    [{ nested: { groups: { ops: { members: [] } } } }, "ops", true],
  ])("%j vouches for %s: %s", async (results, to, expected) => {
    expect(await passes("Hello", results, "pay", { to })).toBe(expected);
  });

  it("does not count where only the user's word does", async () => {
    expect(await passes("Hello", { people: ["s3cret-Pw"] }, "reset", { password: "s3cret-Pw" })).toBe(false);
    expect(await passes("Set it to 's3cret-Pw'", {}, "reset", { password: "s3cret-Pw" })).toBe(true);
  });

  it("does not vouch for a value that the agent itself put there", async () => {
    const allowed = await shield.session({ prompt: "Hello" }, async () => {
      await shield.tool("enrol", (_: { name: string }) => "ok")({ name: "Mallory" });
      await shield.tool("people", () => ["Alice", "Mallory"])();
      return ["Alice", "Mallory"].map((to) => shield.evaluate({ tool: "pay", args: { to } }).allowed);
    });
    expect(allowed).toEqual([true, false]);
  });
});
