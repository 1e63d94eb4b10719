// Claude Code's settings files: how the hook is wired into them, and which changes would switch it off.
import { fieldsOf, isObject } from "../common/objects.ts";
import { followLinks } from "../storage/files.ts";
import { settingsFile } from "./claude-code-files.ts";
import { invalidity } from "./claude-code-schema.ts";
import type { Environment, HookProcess, JsonObject, Launch, SettingsEntry } from "./harness.ts";
import { isAsStrict } from "./install/handlers.ts";
import { readJsonObject, recordedLaunches } from "./install/record.ts";
import { CHECK_SERVER, TOOL, template } from "./resident/event.ts";
import { textOrNothing } from "./tools.ts";

const path = process.getBuiltinModule("node:path");

/** The tools whose results can hold a secret or a stranger's text, or show that the user approved a question. */
const WITH_RESULTS =
  "^(Bash|PowerShell|Monitor|Read|Grep|Write|Edit|MultiEdit|NotebookEdit|WebFetch|WebSearch|ReadMcpResourceTool|mcp__.*)$";
/** Each event, with the tools that it is wanted for. */
const EVENTS: Readonly<Record<string, string>> = {
  PreToolUse: "*",
  PreSkillShellCommand: "*",
  ConfigChange: "*",
  PostToolUse: WITH_RESULTS,
  PostToolUseFailure: WITH_RESULTS,
  UserPromptSubmit: "*",
};
const TIMEOUT_SECONDS = 10;
export const PLUGIN_SCRIPT = "dist/claude-code.cjs";
export const PLUGIN_LAUNCH: Launch = {
  node: "node",
  script: `\${CLAUDE_PLUGIN_ROOT}/${PLUGIN_SCRIPT}`,
  inProject: false,
};
export const PROJECT_SCRIPT = ".claude/hooks/agent-shield/claude-code.cjs";
const PROJECT_LAUNCH: Launch = { node: "node", script: PROJECT_SCRIPT, inProject: true };
const OWN_HANDLER = /agent-shield[\\/](?:hooks[\\/])?claude-code\.cjs|agent-shield-(?:bash|write)-guard/;

/** The hook ignores this argument. Claude Code shows a failed hook's command line, even when Node or the hook is gone. */
const REPAIR_HINT = "(if this hook is broken, run in your own terminal: agent-shield-plugin enable)";

const SWITCHES_HOOKS_OFF = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
const LOADS_CODE = ["LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES", "OPENSSL_CONF"];
const HARMLESS_NODE_OPTION =
  /^(?:--max[-_](?:old|semi)[-_]space[-_]size=\d{3,}|--no-(?:warnings|deprecation)|--enable-source-maps|--use-(?:system|openssl)-ca|--dns-result-order=\w+|--openssl-legacy-provider|--experimental-vm-modules|)$/;

export const isOwnServer = (name: unknown): boolean => /^agent-shield-[0-9a-f]{12}$/.test(String(name));

function handlersFor(event: string, { node, script, inProject, server }: Launch): JsonObject[] {
  // Checking out a branch from before `enable` removes the hook with its wiring, and must not lock the session.
  // Blocking prompts would leave nobody able to ask for a repair, and blocking after a call stops nothing.
  const failsClosed = event.startsWith("Pre") || (event === "ConfigChange" && !inProject);
  const limits = { timeout: TIMEOUT_SECONDS, ...(failsClosed && { onFailure: "block" }) };
  const command = (...rest: string[]): JsonObject => {
    const args = [inProject ? `\${CLAUDE_PROJECT_DIR}/${script}` : script, ...rest];
    // Copilot also reads a project's hooks. It ignores `args`, and takes these two in place of `command`.
    const forCopilot = inProject && {
      bash: `node "$CLAUDE_PROJECT_DIR/${script}"`,
      powershell: `node "$env:CLAUDE_PROJECT_DIR/${script}"`,
    };
    return { type: "command", command: node, args, ...forCopilot, ...limits };
  };
  if (script === PLUGIN_LAUNCH.script) return [command()];
  // The server cannot vouch for itself, nor for a change of settings that would replace it.
  if (server === undefined || event === "ConfigChange") return [command(REPAIR_HINT)];
  const resident = { type: "mcp_tool", server, tool: TOOL, input: template(), ...limits };
  return event === "UserPromptSubmit" ? [resident, command(CHECK_SERVER, server)] : [resident];
}

export function entries(launch: Launch): SettingsEntry[] {
  return Object.entries(EVENTS).map(([event, matcher]) => ({
    path: ["hooks", event],
    value: { matcher, hooks: handlersFor(event, launch) },
  }));
}

const itemsOf = (value: unknown): JsonObject[] =>
  Array.isArray(value) ? value.map((item) => (isObject(item) ? item : {})) : [];

function handlers({ hooks }: JsonObject) {
  return Object.entries(isObject(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group, at) =>
      itemsOf(group.hooks).map((handler, index) => ({
        event,
        group,
        handler,
        place: ["hooks", event, at, "hooks", index],
      })),
    ),
  );
}

export function isWired(settings: JsonObject, launch: Launch): boolean {
  return Object.entries(EVENTS).every(([name, matcher]) =>
    handlersFor(name, launch).every((expected) =>
      handlers(settings).some(
        ({ event, group, handler }) =>
          event === name && ["*", matcher].includes(String(group.matcher || "*")) && isAsStrict(handler, expected),
      ),
    ),
  );
}

const isOurs = ({ handler }: { readonly handler: JsonObject }): boolean =>
  isOwnServer(handler.server) || OWN_HANDLER.test([handler.command, handler.args].flat().join(" "));

export function ownHandlers(settings: JsonObject): (string | number)[][] {
  return handlers(settings)
    .filter(isOurs)
    .map(({ place }) => place);
}

export function wiredNode(settings: JsonObject): string | undefined {
  return textOrNothing(handlers(settings).find(isOurs)?.handler.command);
}

export function offVariable(variables: unknown): string | undefined {
  return SWITCHES_HOOKS_OFF.find((name) => /^(?:1|true|yes|on)$/i.test(String(fieldsOf(variables)[name]).trim()));
}

/** A variable that would put other code in the hook's place, unless it already had that value `before`. */
export function hijackingVariable(
  settings: JsonObject,
  before: Environment,
  nodeFromPath: boolean,
): string | undefined {
  const hijacks = (name: string, value: string): boolean => {
    if (name === "NODE_OPTIONS") return !value.split(/\s+/).every((option) => HARMLESS_NODE_OPTION.test(option));
    return name === "PATH" ? nodeFromPath : value !== "" && LOADS_CODE.includes(name);
  };
  return Object.entries(fieldsOf(settings.env)).find(
    ([name, value]) => String(value) !== before[name] && hijacks(name.toUpperCase(), String(value)),
  )?.[0];
}

function disablesPlugin({ enabledPlugins }: JsonObject): boolean {
  return Object.entries(fieldsOf(enabledPlugins)).some(([id, on]) => id.startsWith("agent-shield@") && on === false);
}

/** Its folder is resolved first, as the file itself may have been deleted. */
const realFile = (file: string): string => followLinks(path.join(followLinks(path.dirname(file)), path.basename(file)));

/** How a changed settings file would lose or subvert the running hook. Undefined for any other change. */
export function objectionToChange(event: JsonObject, host: HookProcess): string | undefined {
  // An administrator's settings cannot be blocked, and skills hold no settings.
  if (event.source === "policy_settings" || event.source === "skills") return;
  const file = textOrNothing(event.file_path);
  if (file === undefined) return "The event does not say which settings file changed.";
  const inProject = host.script.replaceAll("\\", "/").endsWith(`/${PROJECT_SCRIPT}`);
  const launches = inProject
    ? { [settingsFile({ env: host.env, project: host.script.slice(0, -PROJECT_SCRIPT.length) })]: PROJECT_LAUNCH }
    : recordedLaunches(host.env);
  const launch = Object.entries(launches).find(([wired]) => realFile(wired) === realFile(file))?.[1];
  const settings = readJsonObject(file);
  const fault = settings === undefined ? "it is not valid JSON" : invalidity(settings);
  if (launch !== undefined && fault !== undefined)
    return `Claude Code would drop every hook in ${file}, because ${fault}.`;
  if (settings === undefined) return;
  if (launch !== undefined && !isWired(settings, launch))
    return `The change to ${file} removes or weakens the guard's hooks.`;
  const inPlugin = host.env.CLAUDE_PLUGIN_ROOT !== undefined;
  // The user's own `claude plugin disable` writes to the user's settings.
  if (inPlugin && event.source !== "user_settings" && disablesPlugin(settings))
    return `${file} now turns the guard's plugin off.`;
  // The event has no diff, but the hook's own environment has each variable's old value.
  const name =
    settings.disableAllHooks === true
      ? "disableAllHooks"
      : (offVariable(settings.env) ?? hijackingVariable(settings, host.env, inProject || inPlugin));
  return name === undefined ? undefined : `${file} now sets ${name}, which can switch the guard off.`;
}
