// Copilot CLI and Cursor run Claude Code's hooks as well as their own, with events and answers in their own shapes.
import { copilot, copilotFile } from "./copilot.ts";
import { cursor, cursorHooks } from "./cursor.ts";
import type { Environment, JsonObject, Launch, Protocol } from "./harness.ts";
import { hookListWiring } from "./install/hook-list.ts";
import { readIfThere, readJsonObject, recordedLaunches } from "./install/record.ts";

const fs = process.getBuiltinModule("node:fs");

function isInstalled(file: string, env: Environment, isWired: (launch: Launch) => boolean): boolean {
  const launch = recordedLaunches(env)[file];
  // Cursor is reported to ignore a link.
  const isFile = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() === true;
  return (
    launch !== undefined && isFile && isWired(launch) && fs.existsSync(launch.node) && fs.existsSync(launch.script)
  );
}

function copilotHasItsOwn(env: Environment): boolean {
  const file = copilotFile.settingsFile({ env });
  return isInstalled(file, env, (launch) => readIfThere(file) === copilotFile.wholeFile(launch, ""));
}

function cursorHasItsOwn(env: Environment): boolean {
  const { settingsFile, invalidity, isWired } = hookListWiring(cursorHooks);
  const file = settingsFile({ env });
  const settings = readJsonObject(file) ?? {};
  return isInstalled(file, env, (launch) => invalidity(settings) === undefined && isWired(settings, launch));
}

/** The protocol in which to answer a guest. It is silent when the guest's own hook is sure to judge the same call. */
export function guestProtocol(event: JsonObject, env: Environment): Protocol {
  const [guest, hasItsOwn] =
    event.cursor_version === undefined ? [copilot, copilotHasItsOwn] : [cursor, cursorHasItsOwn];
  try {
    if (hasItsOwn(env)) return { ...guest, decode: () => ({ kind: "other" }), encode: () => undefined };
  } catch {
    // Two judges are better than none.
  }
  return guest;
}
