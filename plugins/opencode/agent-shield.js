// agent-shield for OpenCode. To update or remove this file: agent-shield-plugin --harness opencode enable | disable
// OpenCode skips a module that fails to load, so this one does nothing until a call. The guard itself runs on Node.
import { execFile } from "node:child_process";

const [NODE, HOOK] = ["NODE", "HOOK"];
const REPAIR = "To repair it, run in your own terminal: agent-shield-plugin --harness opencode enable";

/** Rejects unless the hook gives an answer. */
function consult(event) {
  return new Promise((resolve, reject) => {
    const options = { timeout: 10_000, killSignal: "SIGKILL", maxBuffer: 2 ** 28, windowsHide: true };
    const child = execFile(NODE, [HOOK], options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
    child.stdin.on("error", reject).end(JSON.stringify(event));
  }).then(JSON.parse);
}

export const AgentShield = async ({ directory, client }) => {
  const parents = new Map();

  /** A subagent shares the session of the agent that started it. */
  async function rootOf(id) {
    if (!parents.has(id)) parents.set(id, (await client.session.get({ path: { id } })).data?.parentID);
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }

  async function about({ tool, sessionID, callID }) {
    const root = await rootOf(sessionID);
    return { directory, tool, callID, sessionID: root, delegated: root !== sessionID };
  }

  return {
    async "tool.execute.before"(input, { args }) {
      const { decision, reason } = await consult({ event: "call", ...(await about(input)), args }).catch(() => ({
        reason: `agent-shield could not check this call, so it was not run. ${REPAIR}`,
      }));
      if (decision !== "allow") throw new Error(reason);
    },

    async "tool.execute.after"(input, output) {
      // An MCP tool's result is a list of parts, and any other is text.
      const field = Array.isArray(output?.content) ? "content" : "output";
      if (output?.[field] === undefined) return;
      const event = { event: "result", ...(await about(input)), args: input.args, result: output[field] };
      const { replacement, warning } = await consult(event).catch(() => ({
        warning: "agent-shield could not screen this result.",
      }));
      if (replacement !== undefined) output[field] = replacement;
      if (warning === undefined) return;
      if (field === "content") output.content.push({ type: "text", text: warning });
      else output.output += `\n\n${warning}`;
    },

    async "chat.message"(input, { parts }) {
      const session = await about(input);
      // A model writes a subagent's prompt, and OpenCode the synthetic parts.
      if (session.delegated) return;
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      // A prompt that cannot be noted only vouches for nothing.
      await consult({ event: "prompt", ...session, prompt: typed.map(({ text }) => text).join("\n") }).catch(() => {});
    },
  };
};
