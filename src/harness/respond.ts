// From a harness's event to the guard's answer, however the event arrived.
import { displayText } from "../common/display.ts";
import { LIMITS } from "../common/limits.ts";
import { guardCall } from "../engine/guard.ts";
import { errorMessage } from "../storage/files.ts";
import type { Answer, HookEvent, HookProcess, JsonObject, Protocol } from "./harness.ts";
import { within } from "./hook/watchdog.ts";
import { unreadableCall } from "./tools.ts";

const NO_OBJECTION: Answer = { decision: "allow", reason: "" };

/** How long a check may overrun the engine's own deadline, and how long reporting a failure may take. */
const GRACE_MS = 1_000;

function answerTo(event: HookEvent): Answer {
  switch (event.kind) {
    case "call":
      return guardCall(event.call, event.setting);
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
  if (event !== undefined && event.kind !== "call") return asked;
  try {
    const call = unreadableCall(cause, event?.call.cwd ?? host.cwd, event?.call.tool);
    return within(GRACE_MS, () => guardCall(call, event?.setting ?? { harness, env: host.env }));
  } catch {
    return asked;
  }
}

/** What to tell the harness about the event that `read` gives, or undefined for silence. It never throws or hangs. */
export function respond(protocol: Protocol, read: () => JsonObject, host: HookProcess): object | undefined {
  let raw: JsonObject = {};
  let event: HookEvent | undefined;
  try {
    raw = read();
    const decoded = protocol.decode(raw, host);
    event = decoded;
    return protocol.encode(
      within(LIMITS.deadlineMs + GRACE_MS, () => answerTo(decoded)),
      raw,
    );
  } catch (error) {
    return protocol.encode(answerToFailure(error, protocol.name, host, event), raw);
  }
}
