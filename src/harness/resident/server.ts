// The hook as an MCP server on stdio, which Claude Code starts, restarts and ends.
// It lists no tool. Hooks can call an unlisted one and the model cannot, so the model cannot forge an event.
import { fieldsOf } from "../../common/objects.ts";
import { VERSION } from "../../common/version.ts";
import { claudeCode } from "../claude-code.ts";
import type { HookProcess, JsonObject } from "../harness.ts";
import { writeAnswer } from "../hook/stdio.ts";
import { respond } from "../respond.ts";
import { eventFrom, TOOL } from "./event.ts";
import { FAILS_CLOSED_SINCE, failsOpen, versionIn } from "./version.ts";

/** It uses nothing that differs between revisions of MCP. */
const PROTOCOL_VERSION = "2025-06-18";
const ERRORS = {
  parse: { code: -32_700, message: "Parse error" },
  method: { code: -32_601, message: "Method not found" },
  tool: { code: -32_602, message: "Unknown tool" },
} as const;

function answerTo(sent: JsonObject, host: HookProcess, client: string | undefined): object | undefined {
  if (client === undefined || !failsOpen(client) || sent.hook_event_name !== "PreToolUse") {
    return respond(claudeCode, () => eventFrom(sent), host);
  }
  const reason = `agent-shield: Resident mode needs Claude Code ${FAILS_CLOSED_SINCE} or later, and this is ${client}. Ask the user to update it, or to run agent-shield-plugin enable without --resident.`;
  return claudeCode.encode({ decision: "deny", reason }, sent);
}

/** Gives the function that answers each line of one connection. A notification has no answer. */
export function connection(host: HookProcess): (line: string) => object | undefined {
  let client: string | undefined;

  function outcome(method: unknown, params: JsonObject): object {
    switch (method) {
      case "initialize": {
        const { name, version } = fieldsOf(params.clientInfo);
        client = name === claudeCode.name ? versionIn(String(version)) : undefined;
        const serverInfo = { name: "agent-shield", version: VERSION };
        return { result: { protocolVersion: PROTOCOL_VERSION, capabilities: { tools: {} }, serverInfo } };
      }
      case "ping":
        return { result: {} };
      case "tools/list":
        return { result: { tools: [] } };
      case "tools/call": {
        if (params.name !== TOOL) return { error: ERRORS.tool };
        const answer = answerTo(fieldsOf(params.arguments), host, client);
        return { result: { content: [{ type: "text", text: answer === undefined ? "" : JSON.stringify(answer) }] } };
      }
      default:
        return { error: ERRORS.method };
    }
  }

  return (line) => {
    let message: JsonObject;
    try {
      message = fieldsOf(JSON.parse(line));
    } catch {
      return line.trim() === "" ? undefined : { jsonrpc: "2.0", id: null, error: ERRORS.parse };
    }
    const { id, method, params } = message;
    if (id === undefined || method === undefined) return;
    return { jsonrpc: "2.0", id, ...outcome(method, fieldsOf(params)) };
  };
}

/** Runs until stdin closes. Node's readline would also end a line at U+2028, which JSON leaves unescaped. */
export function serve(host: HookProcess): void {
  const answer = connection(host);
  let begun = "";
  process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    for (const line of lines) {
      const reply = answer(line);
      if (reply !== undefined) writeAnswer(reply);
    }
  });
}
