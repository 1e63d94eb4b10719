import { expect, it } from "vitest";
import { claudeCode } from "../../src/harness/claude-code.ts";
import { toHookJson } from "../../src/index.ts";
import { createProject } from "../support/project.ts";
import { answerIn, createSandbox } from "../support/sandbox.ts";

const host = { env: { CLAUDE_PROJECT_DIR: "/project" }, cwd: "/fallback", script: "" };
const repository = createProject();

function operations(tool_name: unknown, tool_input: unknown) {
  const event = claudeCode.decode({ tool_name, tool_input }, host);
  return event.kind === "call" ? event.call.operations : undefined;
}

it.each([
  ["Bash", { command: "ls", later: null }, [{ kind: "shell", language: "bash", command: "ls" }]],
  ["PowerShell", { command: "dir" }, [{ kind: "shell", language: "powershell", command: "dir" }]],
  ["Monitor", { command: "ls" }, [{ kind: "shell", language: "bash", command: "ls" }]],
  ["Monitor", { ws: { url: "wss://example.com" } }, [{ kind: "fetch", url: "wss://example.com" }]],
  ["Write", { file_path: "a", content: "b" }, [{ kind: "write", path: "a", content: "b" }]],
  ["Write", { path: "a", file_text: "b" }, [{ kind: "write", path: "a", content: "b" }]],
  ["Edit", { file_path: "a", old_string: "b", new_string: "c" }, [{ kind: "edit", path: "a", content: "c" }]],
  [
    "MultiEdit",
    { file_path: "a", edits: [{ new_string: "b" }, { new_string: "c" }] },
    [{ kind: "edit", path: "a", content: "b\nc" }],
  ],
  ["NotebookEdit", { notebook_path: "a", new_source: "b" }, [{ kind: "edit", path: "a", content: "b" }]],
  ["Read", { file_path: "a" }, [{ kind: "read", path: "a" }]],
  ["Grep", { pattern: "a" }, [{ kind: "search", pattern: "a", ignoreCase: false, showsLines: false }]],
  [
    "Grep",
    { pattern: "a", path: "b", glob: "c", "-i": true, output_mode: "content" },
    [{ kind: "search", pattern: "a", path: "b", glob: "c", ignoreCase: true, showsLines: true }],
  ],
  ["WebFetch", { url: "https://example.com" }, [{ kind: "fetch", url: "https://example.com" }]],
  ["ExitWorktree", { action: "keep", discard_changes: true }, []],
  ["ExitWorktree", { action: "remove" }, []],
  ["mcp__notes__save", { command: 1 }, []],
  ["constructor", undefined, []],
])("decodes %s %j", (tool, input, expected) => {
  expect(operations(tool, input)).toEqual(expected);
});

it.each([
  ["Bash", {}],
  ["Bash", "ls"],
  ["Write", { file_path: 42 }],
  ["Write", { file_path: "a", content: {} }],
  ["MultiEdit", { file_path: "a", edits: ["b"] }],
  ["Monitor", { ws: "wss://example.com" }],
  ["mcp__notes__save", "text"],
  [42, { command: "ls" }],
])("cannot read %s %j", (tool, input) => {
  expect(operations(tool, input)).toEqual([{ kind: "unreadable", cause: expect.any(String) }]);
});

it("passes on the session, the call and both folders", () => {
  const event = { session_id: "s", tool_use_id: "t", cwd: "/project/src", tool_name: "Glob", tool_input: {} };
  expect(claudeCode.decode(event, host)).toMatchObject({
    call: { cwd: "/project/src" },
    setting: { harness: "claude-code", project: "/project", sessionId: "s", callId: "t" },
  });
});

it("asks before ExitWorktree discards work, wherever in the worktree the session is", () => {
  const worktree = `${repository.project}/.claude/worktrees/one`;
  repository.git("worktree", "add", worktree);
  const { run, spawn } = createSandbox();
  const exitFrom = (cwd: string) => {
    const event = { cwd, tool_name: "ExitWorktree", tool_input: { action: "remove", discard_changes: true } };
    return answerIn(run("agent-shield-bash-guard", [], { input: JSON.stringify(event), env: repository.env }));
  };
  expect(exitFrom(worktree).decision).toBe("allow");
  spawn("cp", ["README.md", "unsaved.md"], { cwd: worktree });
  for (const cwd of [worktree, `${worktree}/src`])
    expect(exitFrom(cwd)).toEqual({ decision: "ask", reason: expect.stringContaining("unsaved.md") });
});

it("turns a decision into the hook's answer, and an allow into none", () => {
  expect(toHookJson(repository.check("ls"))).toBeNull();
  const denied = repository.check("rm -rf /");
  expect(toHookJson(denied)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: denied.reason,
    },
  });
});
