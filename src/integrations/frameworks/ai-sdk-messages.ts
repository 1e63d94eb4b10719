// What the Vercel AI SDK's messages say, and how its tools' output is marked.
import type { ModelMessage, ToolResultPart } from "ai";
import { isRefusal, type PastResult, type Transcript } from "./conversation.ts";

export type ModelOutput = ToolResultPart["output"];

type Part = Exclude<ModelMessage["content"], string>[number];

const partsOf = ({ content }: ModelMessage): readonly Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

const isUsers = ({ role }: ModelMessage): boolean => role === "user";

export function transcriptOf(messages: readonly ModelMessage[]): Transcript {
  const inputs = new Map<string, unknown>();
  const results: PastResult[] = [];
  for (const part of messages.flatMap(partsOf)) {
    if (part.type === "tool-call") inputs.set(part.toolCallId, part.input);
    if (part.type !== "tool-result" || !("value" in part.output)) continue;
    const { toolCallId: callId, toolName: tool, output } = part;
    if (output.type !== "error-text" || !isRefusal(output.value))
      results.push({ callId, tool, input: inputs.get(callId) ?? {}, result: output.value });
  }
  return {
    turn: messages.slice(Math.max(0, messages.findLastIndex(isUsers))),
    prompts: () =>
      messages
        .filter(isUsers)
        .flatMap(partsOf)
        .flatMap((part) => (part.type === "text" ? part.text : [])),
    results,
  };
}

/** Whether the last message approves this call. The SDK reads approvals from no other. An automatic one asked nobody. */
export function isApproved(callId: string, messages: readonly ModelMessage[]): boolean {
  const requests = messages
    .flatMap(partsOf)
    .flatMap((part) =>
      part.type === "tool-approval-request" && part.toolCallId === callId && !part.isAutomatic ? part.approvalId : [],
    );
  return messages
    .slice(-1)
    .flatMap(partsOf)
    .some((part) => part.type === "tool-approval-response" && part.approved && requests.includes(part.approvalId));
}

/** What the SDK gives the model when a tool has no `toModelOutput`. */
export const plainOutput = (output: unknown): ModelOutput =>
  typeof output === "string" ? { type: "text", value: output } : { type: "json", value: (output ?? null) as null };

export function markedOutput(output: ModelOutput, mark: (text: string) => string): ModelOutput {
  switch (output.type) {
    case "text":
    case "error-text":
      return { ...output, value: mark(output.value) };
    case "json":
    case "error-json":
      return {
        ...output,
        type: output.type === "json" ? "text" : "error-text",
        value: mark(JSON.stringify(output.value)),
      };
    case "content":
      return {
        ...output,
        value: output.value.map((part) => (part.type === "text" ? { ...part, text: mark(part.text) } : part)),
      };
    default:
      return output;
  }
}
