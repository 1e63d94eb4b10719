// Claude Agent SDK: a real agent in this folder, guarded as Claude Code is. It needs ANTHROPIC_API_KEY.
import { query } from "@anthropic-ai/claude-agent-sdk";
import { shieldHooks } from "agent-shield/claude-agent-sdk";

const options = { hooks: shieldHooks(), allowedTools: ["Bash", "Read"] };
for await (const message of query({ prompt: process.argv[2] ?? "List the files here.", options })) {
  if (message.type !== "result") continue;
  for (const { tool_name, tool_input } of message.permission_denials) console.log("Stopped:", tool_name, tool_input);
  console.log(message.result);
}
