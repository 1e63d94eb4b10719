// Speaks to each adapter as its harness would, in this process. Nothing is run.
import { claudeCode } from "../../src/harness/claude-code.ts";
import { codex } from "../../src/harness/codex.ts";
import { copilot } from "../../src/harness/copilot.ts";
import { cursor } from "../../src/harness/cursor.ts";
import { gemini } from "../../src/harness/gemini.ts";
import type { Protocol } from "../../src/harness/harness.ts";
import { openclaw } from "../../src/harness/openclaw.ts";
import { opencode } from "../../src/harness/opencode.ts";
import { respond } from "../../src/harness/respond.ts";

export type Use = [tool: string, input: unknown];
/** A harness lacks the tools that it has no entry for. */
export interface Tools {
  shell(command: string): Use;
  write(path: string, content: string): Use;
  edit(path: string, content: string): Use;
  read?(path: string): Use;
  fetch?(url: string): Use;
  mcp?(server: string, tool: string, input: object): Use;
}

interface Place {
  cwd: string;
  session: string;
  id: string;
}

// biome-ignore lint/suspicious/noExplicitAny: each harness has a shape of its own
type Output = any;

export interface Speaker {
  protocol: Protocol;
  env?: Record<string, string>;
  tools: Tools;
  call(use: Use, place: Place): object;
  /** What turns the call's event into its result's. */
  result?(text: string): object;
  prompt?(prompt: string, place: Place): object;
  /** The verdict and the reason, as the harness would take them. */
  verdict(output: Output): [string | undefined, string?];
}

const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

const claudeLike = (call: string, prompt: string) => ({
  call: ([tool_name, tool_input]: Use, { cwd, session, id }: Place) => ({
    hook_event_name: call,
    ...{ cwd, session_id: session, tool_use_id: id, tool_name, tool_input },
  }),
  prompt: (text: string, { cwd, session }: Place) => ({
    hook_event_name: prompt,
    cwd,
    session_id: session,
    prompt: text,
  }),
});

const claude: Speaker = {
  protocol: claudeCode,
  tools: {
    shell: (command) => ["Bash", { command }],
    write: (file_path, content) => ["Write", { file_path, content }],
    edit: (file_path, new_string) => ["Edit", { file_path, old_string: "a", new_string }],
    read: (file_path) => ["Read", { file_path }],
    fetch: (url) => ["WebFetch", { url }],
    mcp: (server, tool, input) => [`mcp__${server}__${tool}`, input],
  },
  ...claudeLike("PreToolUse", "UserPromptSubmit"),
  result: (tool_response) => ({ hook_event_name: "PostToolUse", tool_response }),
  verdict: (output) => [
    output?.hookSpecificOutput.permissionDecision,
    output?.hookSpecificOutput.permissionDecisionReason,
  ],
};

const copilotOwn: Speaker = {
  protocol: copilot,
  tools: {
    shell: (command) => ["bash", { command }],
    write: (path, file_text) => ["create", { path, file_text }],
    // As older releases send arguments.
    edit: (path, new_str) => ["edit", JSON.stringify({ path, old_str: "a", new_str })],
    read: (path) => ["view", { path }],
    fetch: (url) => ["web_fetch", { url }],
    mcp: (server, tool, input) => [`${server}-${tool}`, input],
  },
  call: ([toolName, toolArgs], { cwd, session }) => ({ sessionId: session, timestamp: 1, cwd, toolName, toolArgs }),
  result: (textResultForLlm) => ({ toolResult: { resultType: "success", textResultForLlm } }),
  prompt: (prompt, { cwd, session }) => ({ sessionId: session, cwd, prompt }),
  verdict: (output) => [output?.permissionDecision, output?.permissionDecisionReason],
};

const cursorEvent = (hook_event_name: string, { cwd, session }: Place) => ({
  hook_event_name,
  ...{ cursor_version: "3", conversation_id: session, workspace_roots: [cwd], cwd: "" },
});

const cursorOwn: Speaker = {
  protocol: cursor,
  tools: {
    shell: (command) => ["Shell", { command, cwd: "" }],
    write: (file_path, content) => ["Write", { file_path, content }],
    edit: (file_path, new_string) => ["Write", { file_path, old_string: "a", new_string }],
    read: (file_path) => ["Read", { file_path }],
    fetch: (url) => ["WebFetch", { url }],
    mcp: (_, tool, input) => [`MCP:${tool}`, input],
  },
  call: ([tool_name, tool_input], at) => ({
    ...cursorEvent("preToolUse", at),
    tool_name,
    tool_input,
    tool_use_id: at.id,
  }),
  result: (text) => ({ hook_event_name: "postToolUse", tool_output: JSON.stringify({ output: text }) }),
  prompt: (prompt, at) => ({ ...cursorEvent("beforeSubmitPrompt", at), prompt }),
  verdict: (output) => [output?.permission, output?.user_message],
};

export const SPEAKERS = {
  "claude-code": claude,
  codex: {
    ...claude,
    protocol: codex,
    tools: {
      shell: claude.tools.shell,
      write: (path, content) => ["apply_patch", { command: patch(`*** Add File: ${path}`, `+${content}`) }],
      edit: (path, content) => ["apply_patch", { command: patch(`*** Update File: ${path}`, "@@", `+${content}`) }],
      read: (path) => ["view_image", { path }],
      mcp: claude.tools.mcp,
    },
  },
  gemini: {
    protocol: gemini,
    tools: {
      shell: (command) => ["run_shell_command", { command }],
      write: (file_path, content) => ["write_file", { file_path, content }],
      edit: (file_path, new_string) => ["replace", { file_path, old_string: "a", new_string }],
      read: (file_path) => ["read_file", { file_path }],
      fetch: (url) => ["web_fetch", { prompt: `Summarise ${url} for me` }],
      mcp: (server, tool, input) => [`mcp_${server}_${tool}`, input],
    },
    ...claudeLike("BeforeTool", "BeforeAgent"),
    result: (llmContent) => ({ hook_event_name: "AfterTool", tool_response: { llmContent } }),
    verdict: (output) => [output?.decision, output?.reason],
  },
  copilot: copilotOwn,
  opencode: {
    protocol: opencode,
    tools: {
      shell: (command) => ["bash", { command }],
      write: (filePath, content) => ["write", { filePath, content }],
      edit: (filePath, newString) => ["edit", { filePath, oldString: "a", newString }],
      read: (filePath) => ["read", { filePath }],
      fetch: (url) => ["webfetch", { url }],
      mcp: (server, tool, input) => [`${server}_${tool}`, input],
    },
    call: ([tool, args], at) => ({
      event: "call",
      directory: at.cwd,
      sessionID: at.session,
      callID: at.id,
      tool,
      args,
    }),
    result: (result) => ({ event: "result", result }),
    prompt: (prompt, { cwd, session }) => ({ event: "prompt", directory: cwd, sessionID: session, prompt }),
    verdict: (output) => [output.decision, output.reason],
  },
  cursor: cursorOwn,
  openclaw: {
    protocol: openclaw,
    tools: {
      shell: (command) => ["exec", { command }],
      write: (path, content) => ["write", { path, content }],
      edit: (path, newText) => ["edit", { path, edits: [{ oldText: "a", newText }] }],
      read: (path) => ["read", { path }],
      fetch: (url) => ["web_fetch", { url }],
    },
    call: ([toolName, params], { cwd, session }) => ({ toolName, params, cwd, sessionId: session }),
    verdict: ({ block, blockReason, requireApproval }) =>
      block ? ["deny", blockReason] : [requireApproval && "ask", requireApproval?.description],
  },
  "copilot, through Claude Code's hook": {
    ...claude,
    env: { COPILOT_CLI: "1" },
    tools: {
      ...copilotOwn.tools,
      shell: claude.tools.shell,
      write: (path, file_text) => ["Write", { path, file_text }],
      edit: (path, new_str) => ["Edit", { path, old_str: "a", new_str }],
      read: (path) => ["Read", { path }],
    },
    call: (use, place) => ({ ...claude.call(use, place), tool_use_id: undefined, timestamp: "now" }),
    result: (text) => ({ hook_event_name: "PostToolUse", tool_result: { text_result_for_llm: text } }),
    prompt: (prompt, place) => ({ ...claude.prompt?.(prompt, place), timestamp: "now" }),
    verdict: copilotOwn.verdict,
  },
  "cursor, through Claude Code's hook": { ...cursorOwn, protocol: claudeCode },
} satisfies Record<string, Speaker>;

let serial = 0;

export function speakAs(speaker: Speaker, { project, env }: { project: string; env: Record<string, string> }) {
  const session = `session-${++serial}`;
  const place = () => ({ cwd: project, session, id: `call-${++serial}` });
  const host = { env: { ...env, ...speaker.env }, cwd: project, script: "" };
  const send = (event: object | undefined) => respond(speaker.protocol, () => ({ ...event }), host);
  return {
    send,
    prompt: (text: string) => send(speaker.prompt?.(text, place())),
    /** A refusal with a code is a question. `finish` reports that the call then ran. */
    use(use: Use, fields: object = {}) {
      const event = { ...speaker.call(use, place()), ...fields };
      const [told = "allow", reason = ""] = speaker.verdict(send(event));
      const decision = told === "deny" && /"agent-shield allow [\da-f]{8}"/.test(reason) ? "ask" : told;
      const rule = /agent-shield \[(.+?)\]/.exec(reason)?.[1];
      return { told, decision, rule, reason, finish: (text = "") => send({ ...event, ...speaker.result?.(text) }) };
    },
  };
}
