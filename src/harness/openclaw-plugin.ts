// The OpenClaw plugin. It runs the engine in the host's own process.
import { fieldsOf } from "../common/objects.ts";
import type { Answer, HookEvent, JsonObject } from "./harness.ts";
import { type GateResult, openclaw, PLUGIN_ID, toGateResult } from "./openclaw.ts";
import type { Handler, HostContext, PluginApi } from "./openclaw-host.ts";
import { type GatedCall, noteInnerCall, noteTerminal, takeInnerCalls, terminalOf } from "./openclaw-memory.ts";
import { assumeTainted, carryOver, type Place, placeOf, withholdApproval } from "./openclaw-sessions.ts";
import { openclawCall } from "./openclaw-tools.ts";
import { afterTyping } from "./openclaw-typing.ts";
import { respond } from "./respond.ts";
import { textOrNothing } from "./tools.ts";

const DESCRIPTION = "Judges what each tool call would really do, and stops lost work and leaked secrets.";

/** A failure in `decode` gets the same answer as in any hook. */
function answerTo(decode: () => HookEvent): Answer {
  const host = { env: process.env, cwd: "/", script: "" };
  return respond({ ...openclaw, decode, encode: (answer) => answer }, () => ({}), host) as Answer;
}

function gate(api: PluginApi, event: JsonObject, ctx: HostContext): GateResult {
  // The host gates the real tool inside this wrapper as well.
  if (event.toolName === "tool_call") return {};
  const params = fieldsOf(event.params);
  let place: Place | undefined;
  let noteRunning = (): void => {};
  const answer = answerTo(() => {
    place = placeOf(api, ctx, event.toolCallId);
    if (place.isOrphan) assumeTainted(place);
    const terminal = terminalOf(params.sessionId);
    const call = { ...openclawCall(event, place.cwd, terminal), delegated: place.isSubagent || undefined };
    const { setting } = place;
    const typed =
      event.toolName === "process" || event.toolName === "terminal" ? afterTyping(params, terminal) : terminal;
    noteRunning = () => {
      if (typed !== terminal) noteTerminal(params.sessionId, typed);
      noteInnerCall(ctx.runId, event.toolCallId, { call, setting });
    };
    return { kind: "call", call, setting };
  });
  if (answer.decision === "allow") noteRunning();
  const result = toGateResult(answer);
  if (result.requireApproval === undefined) return result;

  const grant = place && withholdApproval(place);
  const onResolution = (resolution: string): void => {
    if (!resolution.startsWith("allow")) return;
    noteRunning();
    grant?.();
  };
  // Without the id, the Gateway rejects a trusted policy's request.
  return { requireApproval: { ...result.requireApproval, pluginId: PLUGIN_ID, onResolution } };
}

function screenResult(api: PluginApi, event: JsonObject, ctx: HostContext): object | undefined {
  const [params, original] = [fieldsOf(event.args), fieldsOf(event.result)];
  const details = fieldsOf(original.details);
  if (details.status === "blocked") return;
  if (event.toolName === "exec" && details.status === "running") {
    noteTerminal(details.sessionId, { command: textOrNothing(params.command), cwd: textOrNothing(details.cwd) });
  }
  const own = (): GatedCall => {
    const { cwd, setting } = placeOf(api, ctx, event.toolCallId);
    return { call: openclawCall({ toolName: event.toolName, params }, cwd), setting };
  };
  const inner = takeInnerCalls(
    ctx.runId,
    event.toolName === "wait" ? undefined : event.toolCallId,
    details.status === "waiting",
  );
  const warnings = new Set<string>();
  let result = original;
  for (const gated of inner.length > 0 ? inner : [undefined]) {
    const { replacement = result, warning } = answerTo(() => ({ kind: "result", result, ...(gated ?? own()) }));
    result = fieldsOf(replacement);
    if (warning !== undefined) warnings.add(warning);
  }
  if (warnings.size === 0) return result === original ? undefined : { result };
  const notes = [...warnings].map((text) => ({ type: "text", text }));
  return { result: { ...result, content: [result.content ?? [], notes].flat() } };
}

/** Only the owner vouches for a destination. In a group, the prompt quotes what the others have said. */
function isOwnersPrompt(event: JsonObject, { trigger = "user", inputProvenance, sessionKey }: HostContext): boolean {
  const isRelayed = inputProvenance !== undefined && inputProvenance.kind !== "external_user";
  const isShared = /:(?:group|channel|subagent):/.test(sessionKey ?? "");
  return event.senderIsOwner === true && trigger === "user" && !isRelayed && !isShared;
}

function notePrompt(api: PluginApi, event: JsonObject, ctx: HostContext): object {
  try {
    const { cwd, setting, isSubagent } = placeOf(api, ctx);
    if (!isSubagent && isOwnersPrompt(event, ctx))
      answerTo(() => ({ kind: "prompt", prompt: textOrNothing(event.prompt) ?? "", cwd, setting }));
  } catch {
    // A prompt that cannot be noted only vouches for nothing, where a throw would stop the turn.
  }
  return { outcome: "pass" };
}

function register(api: PluginApi): void {
  const evaluate: Handler = (event, ctx) => gate(api, event, ctx);
  // `agent exec` calls only trusted policies, and with both the user would be asked twice.
  if (api.registerTrustedToolPolicy)
    api.registerTrustedToolPolicy({ id: PLUGIN_ID, description: DESCRIPTION, evaluate });
  else api.on("before_tool_call", evaluate, { priority: 100 });
  api.registerAgentToolResultMiddleware?.((event, ctx) => screenResult(api, event, ctx), {
    runtimes: ["openclaw", "codex"],
  });
  api.on("before_agent_run", (event, ctx) => notePrompt(api, event, ctx));
  api.on("after_compaction", ({ previousSessionId }, ctx): undefined => {
    if (typeof previousSessionId === "string") carryOver(placeOf(api, ctx), previousSessionId);
  });
}

const plugin: { id: string; name: string; description: string; register(api: PluginApi): void } = {
  id: PLUGIN_ID,
  name: PLUGIN_ID,
  description: DESCRIPTION,
  register,
};

export default plugin;
