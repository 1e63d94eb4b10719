// The hook's two resident roles: the server, and a one-shot check on each prompt that the server is the real one.
import { displayText } from "../../common/display.ts";
import { readEvent, writeAnswer } from "../hook/stdio.ts";
import { SERVE } from "./event.ts";
import { impostors, wrappers } from "./impostors.ts";
import { serve } from "./server.ts";

export function runResident([, script = "", role, server = ""]: readonly string[]): void {
  const { env } = process;
  const cwd = env.CLAUDE_PROJECT_DIR || process.cwd();
  if (role === SERVE) {
    serve({ env, cwd, script });
    return;
  }
  readEvent();
  const [threat] = [...impostors(server, env, cwd), ...wrappers(cwd, env)];
  if (threat === undefined) return;
  const instead = "Then start a new session. Or leave resident mode: agent-shield-plugin enable";
  writeAnswer({ decision: "block", reason: `agent-shield [guard.resident]: ${displayText(threat, 800)} ${instead}` });
}
