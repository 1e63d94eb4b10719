import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { describe, expect, it, onTestFinished } from "vitest";
import { claudeCode } from "../../../src/harness/claude-code.ts";
import type { JsonObject } from "../../../src/harness/harness.ts";
import { eventFrom, template } from "../../../src/harness/resident/event.ts";
import { connection } from "../../../src/harness/resident/server.ts";
import { respond } from "../../../src/harness/respond.ts";
import { createProject, writeFiles } from "../../support/project.ts";
import { bashEvent, CHECKOUT, createSandbox, executable } from "../../support/sandbox.ts";

const { project, env, home } = createProject();
writeFiles(home, { ".agent-shield/config.toml": "[undo]\nenabled = false\n" });
const host = { env, cwd: project, script: "" };

/** Fills in the handler's input as Claude Code does. */
function filled(event: JsonObject) {
  const textAt = (place: string) => {
    const value = place
      .slice(2, -1)
      .split(".")
      .reduce<unknown>((at, key) => (at && typeof at === "object" ? (at as JsonObject)[key] : undefined), event);
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  };
  return Object.fromEntries(Object.entries(template()).map(([name, place]) => [name, textAt(String(place))]));
}

const request = (method: string, params?: object) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
const callFor = (event: JsonObject) => request("tools/call", { name: "event", arguments: filled(event) });

function startServer(cwd: string, variables: Record<string, string>) {
  const child = spawn(process.execPath, [executable("agent-shield-bash-guard"), "--resident"], { cwd, env: variables });
  onTestFinished(() => void child.kill());
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (event: JsonObject) => {
    child.stdin.write(`${callFor(event)}\n`);
    const { text } = JSON.parse((await lines.next()).value).result.content[0];
    return text === "" ? undefined : JSON.parse(text);
  };
  const verdict = async (event: JsonObject) => (await ask(event))?.hookSpecificOutput.permissionDecision ?? "allow";
  return { child, ask, verdict };
}

describe("the resident server", () => {
  it("answers every labelled case as the one-shot hook does, all in one process", { timeout: 180_000 }, async () => {
    const { ask } = startServer(project, env);
    const cases = ["policy", "reported", "variations"].flatMap((name) =>
      fs
        .readFileSync(path.join(CHECKOUT, `test/corpus/${name}.jsonl`), "utf8")
        .trim()
        .split("\n"),
    );
    const verdicts = new Set();
    for (const [at, line] of cases.entries()) {
      const { id, tool, input } = JSON.parse(line);
      const event = { hook_event_name: "PreToolUse", cwd: project, tool_name: tool, tool_input: input };
      const answer = await ask({ ...event, session_id: `resident-${at}` });
      expect(answer, id).toEqual(respond(claudeCode, () => ({ ...event, session_id: `one-shot-${at}` }), host));
      verdicts.add(answer?.hookSpecificOutput.permissionDecision);
    }
    expect(verdicts).toEqual(new Set([undefined, "ask", "deny"]));
  });

  it("is sent every field that the hook reads", () => {
    const read = new Set<unknown>();
    for (const name of [
      "PreToolUse",
      "PreSkillShellCommand",
      "PostToolUse",
      "PostToolUseFailure",
      "UserPromptSubmit",
    ]) {
      const event: JsonObject = { ...bashEvent("ls"), hook_event_name: name };
      const watched = new Proxy(event, { get: (target, key) => read.add(key) && target[String(key)] });
      claudeCode.decode(watched, host);
    }
    expect(Object.keys(template())).toEqual(expect.arrayContaining([...read]));
  });

  it.each([
    ["Bash", { stdout: "a" }],
    ["mcp__a__b", [{ type: "text", text: "a" }]],
    ["mcp__a__b", []],
    ["mcp__a__b", '[{"type":"image","data":"text that imitates a block"}]'],
    ["mcp__a__b", '{"a":1}'],
  ])("keeps the type of a result from %s: %j", (tool_name, tool_response) => {
    expect(eventFrom(filled({ tool_name, tool_response })).tool_response).toEqual(tool_response);
  });

  it("takes up changes to the config and to the disk, and ends with its stdin", async () => {
    const sandbox = createSandbox();
    const { verdict, child } = startServer(sandbox.project, sandbox.env);
    const script = bashEvent("sh job.sh # \u2028");
    writeFiles(sandbox.project, { "job.sh": "ls\n" });
    expect(await verdict(script)).toBe("allow");
    writeFiles(sandbox.project, { "job.sh": "chmod 777 job.sh\n" });
    expect(await verdict(script)).toBe("ask");
    writeFiles(sandbox.home, { ".agent-shield/config.toml": 'mode = "monitor"\n' });
    expect(await verdict(script)).toBe("allow");
    writeFiles(sandbox.home, { ".agent-shield/config.toml": "mode = \n" });
    expect(await verdict(bashEvent("ls"))).toBe("ask");
    child.stdin.end();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  it("asks about an event that is unreadable or too large, and carries on", async () => {
    const { verdict, ask } = startServer(project, env);
    expect(await verdict({})).toBe("ask");
    expect(await verdict({ tool_name: "Bash", tool_input: "{" })).toBe("ask");
    const large = await ask({ tool_name: "Write", tool_input: { file_path: "a", content: "a".repeat(2 ** 25) } });
    expect(large.hookSpecificOutput.permissionDecisionReason).toContain("limit of 32 MB");
    expect(await verdict(bashEvent("ls"))).toBe("allow");
  });

  it("lists no tool, and denies a call of the model's to itself", () => {
    const answer = connection(host);
    expect(answer(request("tools/list"))).toMatchObject({ result: { tools: [] } });
    const own = { hook_event_name: "PreToolUse", tool_name: "mcp__agent-shield-0123456789ab__event", tool_input: {} };
    expect(JSON.stringify(answer(callFor(own)))).toMatch(/deny.*guard\.files/);
  });

  it("answers other messages as JSON-RPC has it", () => {
    const answer = connection(host);
    expect(answer("{")).toMatchObject({ id: null, error: { code: -32700 } });
    expect(answer(request("server/discover"))).toMatchObject({ id: 1, error: { code: -32601 } });
    expect(answer(request("tools/call", { name: "other" }))).toMatchObject({ error: { code: -32602 } });
    expect(answer('{"jsonrpc":"2.0","method":"notifications/initialized"}')).toBeUndefined();
  });

  it.each([
    ["2.1.290", true],
    ["2.0.999", true],
    ["2.1.295", false],
    ["2.10.0", false],
  ])("under Claude Code %s, refuses calls: %s", (version, refuses) => {
    const answer = connection(host);
    answer(request("initialize", { clientInfo: { name: "claude-code", version } }));
    expect(JSON.stringify(answer(callFor(bashEvent("ls")))).includes("deny")).toBe(refuses);
  });
});
