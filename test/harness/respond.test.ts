import { expect, it, vi } from "vitest";
import { guardCall } from "../../src/engine/guard.ts";
import { judge } from "../../src/engine/judge.ts";
import { claudeCode } from "../../src/harness/claude-code.ts";
import { respond } from "../../src/harness/respond.ts";
import { bashEvent, createSandbox } from "../support/sandbox.ts";

vi.mock("../../src/engine/guard.ts", { spy: true });
vi.mock("../../src/engine/judge.ts", { spy: true });

function answerTo(event: Record<string, unknown>) {
  const { env, project } = createSandbox();
  return respond(claudeCode, () => event, { env, cwd: project, script: "" });
}

const asks = (cause: string, hookEventName = "PreToolUse") => ({
  hookSpecificOutput: {
    hookEventName,
    permissionDecision: "ask",
    permissionDecisionReason: expect.stringContaining(cause),
  },
});

const fail = () => {
  throw new Error("out of \u001b[31morder");
};

it("asks when a check is stuck in a regular expression", () => {
  vi.mocked(judge).mockImplementationOnce(() => /^(a+)+$/.test(`${"a".repeat(64)}b`) as never);
  expect(answerTo(bashEvent("ls"))).toEqual(asks("deadline"));
});

it("asks, in the event's own name, when a check throws", () => {
  vi.mocked(guardCall).mockImplementationOnce(fail);
  expect(answerTo({ ...bashEvent("ls"), hook_event_name: "PreSkillShellCommand" })).toEqual(
    asks("out of", "PreSkillShellCommand"),
  );
});

it("asks when reporting the failure fails too", () => {
  vi.mocked(guardCall).mockImplementationOnce(fail).mockImplementationOnce(fail);
  expect(answerTo(bashEvent("ls"))).toEqual(asks("out of \ufffd[31morder"));
});

it("is silent about an event that it does not know", () => {
  expect(answerTo({ ...bashEvent("rm -rf /"), hook_event_name: "SomethingNew" })).toBeUndefined();
});
