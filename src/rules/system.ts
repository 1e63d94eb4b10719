import { isScratch } from "../common/places.ts";
import type { Subject } from "../model/effect.ts";
import { defineRule, type Rule, subjectRule } from "./rule.ts";

function system(
  subject: Subject,
  name: string,
  summary: string,
  stops: readonly string[],
  passes: readonly string[],
): Rule {
  return subjectRule(
    subject,
    { id: `system.${name}`, verdict: "ask", risk: "medium", summary, stops, passes },
    "Check that nothing else depends on it.",
  );
}

export const SYSTEM: readonly Rule[] = [
  defineRule({
    id: "system.permissions",
    verdict: "ask",
    risk: "medium",
    summary: "Making a file world-writable or setuid.",
    on: ["permission"],
    stops: ["chmod 777 src", "chmod -R a+rwx .", "chmod u+s /tmp/tool"],
    passes: ["chmod +x run.sh", "chmod 644 README.md"],
    judge(effect, { workspace }) {
      const paths = [effect.path];
      if (effect.grants === "setuid")
        return {
          reason: (files) => `Lets anyone run ${files} with its owner's rights.`,
          instead: "Use sudo where it is needed.",
          paths,
        };
      if (effect.grants === undefined || (effect.host !== undefined && isScratch(effect.path, effect, workspace)))
        return;
      return {
        reason: (files) => `Lets every user on the machine change ${files}.`,
        instead: "Use mode 755 or 644.",
        paths,
      };
    },
  }),
  system(
    "service",
    "service",
    "Stopping or disabling a service.",
    ["sudo systemctl stop postgresql"],
    ["systemctl status nginx"],
  ),
  system("power", "power", "Restarting or shutting down the machine.", ["sudo reboot"], ["uptime"]),
  system(
    "processes",
    "kill",
    "Killing by a bare runtime name, or everything.",
    ["killall node", "kill -9 -1"],
    ["kill 41234"],
  ),
  system(
    "system-settings",
    "settings",
    "Changing the registry, the firewall, accounts or installed system packages.",
    ["reg add 'HKLM\\SOFTWARE\\App' /v Mode /d on /f"],
    ["reg query 'HKLM\\SOFTWARE\\App'"],
  ),
];
