import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { ToolLock } from "../../../src/integrations/mcp/lock.ts";
import { readJson } from "../../support/sandbox.ts";
import { createGatewaySandbox, NOTES } from "./support.ts";

const LOCKED = ["--lock", "lock.json", "--", ...NOTES];

describe.each(["v1", "v2", "modern"] as const)("with the %s client", (generation) => {
  test("changed and added tools are withdrawn, listed or not, until their entries are deleted", async () => {
    const { connect, at, received } = createGatewaySandbox();
    expect(await (await connect(LOCKED, { generation })).call("publish")).toBe("published");

    const env = { ECHO_SAYS: "Something else.", EXTRA_TOOL: "extra" };
    const later = await connect(LOCKED, { generation, env });
    expect(await later.call("echo")).toMatch(/mcp.tool_changed.*has changed/);
    expect(await later.call("extra")).toMatch(/mcp.tool_changed.*was added/);
    expect(await later.call("hidden")).toContain("mcp.tool_unlisted");
    expect(await later.names()).toEqual(["publish", "big", "env", "rewrite", "two_step"]);
    expect(received()).toEqual(["publish"]);

    const lock = readJson(at("lock.json"));
    for (const name of ["echo", "extra"]) delete lock.servers[NOTES.join(" ")][name];
    fs.writeFileSync(at("lock.json"), `\ufeff${JSON.stringify(lock, null, 1).replaceAll("\n", "\r\n")}`);
    expect(await later.names()).toEqual(expect.arrayContaining(["echo", "extra"]));
    expect(await later.call("extra")).toBe("extra");
  });
});

test("a tool that changes during a session is withdrawn", async () => {
  const { call } = await createGatewaySandbox().connect(LOCKED);
  expect(await call("echo", { text: "a" })).toBe("a");
  await call("rewrite");
  expect(await call("echo", { text: "a" })).toContain("mcp.tool_changed");
});

test("a first listing may have pages; key order is ignored; a second tool of one name spoils both", () => {
  const lock = new ToolLock(createGatewaySandbox().at("lock.json"), "server");
  const [a, b] = [{ name: "a", inputSchema: { x: 1, y: 2 } }, { name: "__proto__" }];
  expect([...lock.review([a], true), ...lock.review([b], false)]).toEqual([a, b]);
  expect(lock.review([{ inputSchema: { y: 2, x: 1 }, name: "a" }, b], false)).toHaveLength(2);
  expect(lock.review([{ ...a, outputSchema: {} }, { ...b, title: "t" }, a], false)).toEqual([]);
});

test.each(["", "{", '{"version":2,"servers":{}}'])("the lock file %j stops the start", (text) => {
  const { run, at } = createGatewaySandbox();
  fs.writeFileSync(at("lock.json"), text);
  expect(run("agent-shield", ["gateway", ...LOCKED])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("lock file"),
  });
});
