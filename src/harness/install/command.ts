import type { Launch } from "../harness.ts";
import type { Target } from "./plan.ts";

export const DEFAULT_HARNESS = "claude-code";

/** What the user types to install a target afresh, in the mode that it has. */
export function enableCommand({ protocol, scope }: Target, launch?: Launch): string {
  return [
    scope.managed && process.platform !== "win32" && "sudo",
    "agent-shield-plugin",
    protocol.name !== DEFAULT_HARNESS && `--harness ${protocol.name}`,
    scope.project !== undefined && `--project ${JSON.stringify(scope.project)}`,
    "enable",
    scope.managed && "--managed",
    launch?.server && "--resident",
  ]
    .filter(Boolean)
    .join(" ");
}
