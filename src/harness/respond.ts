// From a harness's event to the guard's answer, however the event arrived.

import { displayText } from "../common/display.ts";
import { errorMessage } from "../common/errors.ts";
import { guardCall, guardPrompt, guardResult } from "../engine/guard.ts";
import { guestProtocol } from "./guests.ts";
import type { Answer, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import { unreadableCall } from "./tools.ts";

const NO_OBJECTION: Answer = { decision: "allow", reason: "" };

function answerTo(event: HookEvent): Answer {
  switch (event.kind) {
    case "call":
      return guardCall(event.call, event.setting);
    case "result": {
      const { result, warning } = guardResult(event.call, event.result, event.setting, event.failed);
      // No harness can replace an error, and a note that it was masked would be untrue.
      if (event.failed) return NO_OBJECTION;
      return { ...NO_OBJECTION, replacement: result === event.result ? undefined : result, warning };
    }
    case "prompt":
      guardPrompt(event.prompt, event.cwd, event.setting);
      return NO_OBJECTION;
    case "settings-change": {
      const objection = event.objection();
      if (objection === undefined) return NO_OBJECTION;
      const instead = "This session keeps its earlier settings. Undo the change, or run agent-shield-plugin disable.";
      return { decision: "deny", reason: `agent-shield [guard.settings-change]: ${displayText(objection)} ${instead}` };
    }
    case "other":
      return NO_OBJECTION;
  }
}

/** A failure goes through the engine, for its error policy and audit log. If that fails too, the user is asked. */
function answerToFailure(error: unknown, harness: string, host: HookProcess, event: HookEvent | undefined): Answer {
  const cause = displayText(errorMessage(error));
  const asked: Answer = {
    decision: "ask",
    reason: `agent-shield [unclear.error]: This could not be checked: ${cause}. Review it yourself.`,
  };
  // A prompt that cannot be noted only vouches for nothing, and a result has already happened.
  if (event?.kind === "prompt") return NO_OBJECTION;
  if (event?.kind === "result")
    return { ...NO_OBJECTION, warning: `agent-shield could not screen this result: ${cause}.` };
  if (event !== undefined && event.kind !== "call") return asked;
  try {
    const call = unreadableCall(cause, event?.call.cwd ?? host.cwd, event?.call.tool);
    return guardCall(call, event?.setting ?? { harness, env: host.env });
  } catch {
    return asked;
  }
}

/** Claude Code's own events have neither field. It may have been started from Copilot's shell, so the variable is not enough. */
function isFromGuest({ name }: Protocol, event: JsonObject, { env }: HookProcess): boolean {
  if (name !== "claude-code") return false;
  return event.cursor_version !== undefined || (event.timestamp !== undefined && env.COPILOT_CLI !== undefined);
}

/** What to tell the harness about the event that `read` gives, or undefined for silence. It never throws or hangs. */
export function respond(wired: Protocol, read: () => JsonObject, host: HookProcess): object | undefined {
  let protocol = wired;
  let raw: JsonObject = {};
  let event: HookEvent | undefined;
  try {
    raw = read();
    if (isFromGuest(wired, raw, host)) protocol = guestProtocol(raw, host.env);
    const decoded = protocol.decode(raw, host);
    event = decoded;
    return protocol.encode(answerTo(decoded), raw);
  } catch (error) {
    return protocol.encode(answerToFailure(error, protocol.name, host, event), raw);
  }
}
