// The ways in which Claude Code gets the guard: the user's or a project's settings, managed settings, and the plugin.
import path from "node:path";
import { isWithin } from "../common/paths.ts";
import { claudeCode } from "./claude-code.ts";
import { managedDropIns, settingsFile, systemFolder } from "./claude-code-files.ts";
import { ownPlugin } from "./claude-code-plugins.ts";
import { invalidity } from "./claude-code-schema.ts";
import {
  entries,
  isWired,
  ownHandlers,
  PLUGIN_LAUNCH,
  PLUGIN_SCRIPT,
  PROJECT_SCRIPT,
  wiredNode,
} from "./claude-code-settings.ts";
import { managedOffSwitches, offSwitches } from "./claude-code-switches.ts";
import type { Harness, PluginInstall, Scope, Wiring } from "./harness.ts";
import { hookFiles } from "./install/files.ts";
import { homeFolder, readJsonObject, recordedLaunches } from "./install/record.ts";
import { FAILS_CLOSED_SINCE, failsOpen } from "./resident/version.ts";
import { installedVersion, registration, residentLaunch, residentObstacles, serverTrial } from "./resident/wiring.ts";

const SETTINGS = { title: "Claude Code", entries, ownHandlers, isWired, invalidity };
const BUNDLE = "bash-guard";

function obstacles(scope: Scope): string[] {
  const server = recordedLaunches(scope.env)[settingsFile(scope)]?.server;
  return [...offSwitches(scope, scope.project !== undefined), ...(server ? residentObstacles(server, scope) : [])];
}

const wiring: Wiring = {
  ...SETTINGS,
  bundle: BUNDLE,
  projectScript: PROJECT_SCRIPT,
  settingsFile,
  obstacles,
  resident: { launch: residentLaunch, registration, trial: serverTrial },
  manualStep(scope) {
    const plugin = ownPlugin(scope);
    if (plugin?.enabled) return `The plugin judges each call too. Run claude plugin uninstall ${plugin.id}`;
    return scope.resident ? "Restart any running session, which has no server yet and blocks every call." : undefined;
  },
};

const managedFile = (scope: Scope): string => path.join(managedDropIns(scope), "agent-shield.json");

const managed: Wiring = {
  ...SETTINGS,
  bundle: {
    script: (scope) => path.join(systemFolder(scope, "agent-shield"), "hooks/claude-code.cjs"),
    files: (dist, script) => hookFiles(dist, BUNDLE, script, false),
    trial: (script) => [script],
  },
  settingsFile: managedFile,
  wiredNode: (scope) => wiredNode(readJsonObject(managedFile(scope)) ?? {}),
  obstacles(scope) {
    const node = this.wiredNode?.(scope) ?? "";
    const isPersonal = isWithin(node, homeFolder(scope.env)) || /^\/(?:home|Users|root)\//.test(node);
    const personal = `The managed hook runs on ${node}, which one user owns and others may not reach. Run enable --managed with a system-wide Node.`;
    return [...managedOffSwitches(scope), ...(isPersonal ? [personal] : [])];
  },
};

function plugin(scope: Scope): PluginInstall | undefined {
  const found = ownPlugin(scope);
  if (found === undefined) return;
  const { id, folder, enabled, decidedBy } = found;
  const launch = { ...PLUGIN_LAUNCH, script: path.join(folder, PLUGIN_SCRIPT) };
  const hooks = readJsonObject(path.join(folder, "hooks/hooks.json")) ?? {};
  const repair = `claude plugin uninstall ${id} && claude plugin install ${id}`;
  const isIntact = invalidity(hooks) === undefined && isWired(hooks, PLUGIN_LAUNCH);
  const off = decidedBy
    ? `${decidedBy} turns the plugin off in enabledPlugins. Remove that entry, or run: claude plugin enable ${id}`
    : `No valid settings file enables the plugin. Repair the settings, or run: claude plugin enable ${id}`;
  return {
    folder,
    launch,
    repair,
    obstacles: [
      ...(enabled ? [] : [off]),
      ...(isIntact ? [] : [`The plugin's hook entries are incomplete or have been altered. Run: ${repair}`]),
      ...offSwitches(scope, true),
    ],
  };
}

function cautions({ env }: Scope): string[] {
  const version = installedVersion(env);
  if (version === undefined || !failsOpen(version)) return [];
  return [
    `Claude Code ${version} runs a call unchecked when a hook fails. Update it to ${FAILS_CLOSED_SINCE} or later.`,
  ];
}

export const claudeCodeHarness: Harness = {
  protocol: claudeCode,
  wiring,
  managed,
  plugin,
  cautions,
  signs: { program: "claude", folder: ".claude" },
};
