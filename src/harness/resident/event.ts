// An `mcp_tool` hook sends only the fields that its settings name, each as text. This is that list, and the way back.
import { LIMITS } from "../../common/limits.ts";
import type { JsonObject } from "../harness.ts";
import { parsedIfJson, textOrNothing } from "../tools.ts";

export const TOOL = "event";
export const SERVE = "--resident";
export const CHECK_SERVER = "--check-server";

/** Every field that `claudeCode.decode` reads from a call, a result or a prompt. */
const FIELDS = [
  "hook_event_name",
  "session_id",
  "transcript_path",
  "cwd",
  "agent_id",
  "tool_name",
  "tool_use_id",
  "tool_input",
  "tool_response",
  "error",
  "prompt",
  "source",
] as const;

/** The handler's `input`. Only a list has a `length`, which tells content blocks from text that imitates them. */
export function template(): JsonObject {
  return { ...Object.fromEntries(FIELDS.map((name) => [name, `\${${name}}`])), blocks: "${tool_response.length}" };
}

/** The event as a one-shot hook would have read it. */
export function eventFrom(sent: JsonObject): JsonObject {
  const fields = Object.fromEntries(FIELDS.map((name) => [name, textOrNothing(sent[name])]));
  if (Object.values(fields).reduce((size, text) => size + Buffer.byteLength(text ?? ""), 0) > LIMITS.stdinBytes) {
    throw new Error(`the event is over the limit of ${LIMITS.stdinBytes / 2 ** 20} MB`);
  }
  const isText = fields.tool_name?.startsWith("mcp__") && !sent.blocks;
  return {
    ...fields,
    tool_input: parsedIfJson(fields.tool_input),
    tool_response: isText ? fields.tool_response : parsedIfJson(fields.tool_response),
  };
}
