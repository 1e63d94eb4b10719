// Claude Code ignores a whole settings file, hooks included, when one known setting in it has the wrong type.
import type { JsonObject } from "./harness.ts";
import { isObject } from "./tools.ts";

type Check = (value: unknown, place: string) => string | undefined;

const is =
  (noun: string, test: (value: unknown) => boolean): Check =>
  (value, place) =>
    test(value) ? undefined : `${place} is not ${noun}`;

const TEXT = is("text", (value) => typeof value === "string");
const FLAG = is("true or false", (value) => typeof value === "boolean");
const POSITIVE = is("a positive number", (value) => typeof value === "number" && value > 0);
const OBJECT = is("an object", isObject);
const oneOf = (...choices: readonly unknown[]): Check =>
  is(`one of ${choices.join(", ")}`, (value) => choices.includes(value));
const firstFault = (faults: readonly (string | undefined)[]): string | undefined =>
  faults.find((fault) => fault !== undefined);

function listOf(check?: Check): Check {
  return (value, place) =>
    Array.isArray(value)
      ? firstFault(value.map((item, at) => check?.(item, `${place}[${at}]`)))
      : `${place} is not a list`;
}

/** Fields that are not listed may hold anything. */
function fields(checks: Readonly<Record<string, Check>>, ...required: readonly string[]): Check {
  return (value, place) => {
    if (!isObject(value)) return OBJECT(value, place);
    const present = Object.entries(checks).filter(([name]) => name in value || required.includes(name));
    return firstFault(present.map(([name, check]) => check(value[name], place ? `${place}.${name}` : name)));
  };
}

const each = (names: string, check: Check): Record<string, Check> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, check]));

const HANDLER_NEEDS: Readonly<Record<string, readonly string[]>> = {
  command: ["command"],
  prompt: ["prompt"],
  agent: ["prompt"],
  http: ["url"],
  mcp_tool: ["server", "tool"],
};

const HANDLER_FIELDS = {
  type: oneOf(...Object.keys(HANDLER_NEEDS)),
  ...each("command prompt url server tool if statusMessage", TEXT),
  ...each("async once", FLAG),
  args: listOf(TEXT),
  timeout: POSITIVE,
};

const HANDLER: Check = (value, place) => {
  const type = isObject(value) ? String(value.type) : "";
  return fields(
    HANDLER_FIELDS,
    "type",
    ...(Object.hasOwn(HANDLER_NEEDS, type) ? (HANDLER_NEEDS[type] ?? []) : []),
  )(value, place);
};

const EVENTS = `PreToolUse PreSkillShellCommand PostToolUse PostToolUseFailure PermissionRequest UserPromptSubmit Notification
  SessionStart SessionEnd Stop SubagentStart SubagentStop PreCompact ConfigChange`;

const SETTINGS = fields({
  hooks: fields(each(EVENTS, listOf(fields({ matcher: TEXT, hooks: listOf(HANDLER) }, "hooks")))),
  permissions: fields({ ...each("allow deny ask", listOf()), additionalDirectories: listOf(TEXT), defaultMode: TEXT }),
  ...each("model apiKeyHelper outputStyle language agent plansDirectory", TEXT),
  ...each(
    "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled respectGitignore",
    FLAG,
  ),
  ...each("enabledMcpjsonServers disabledMcpjsonServers", listOf(TEXT)),
  ...each("env statusLine sandbox enabledPlugins attribution", OBJECT),
  cleanupPeriodDays: POSITIVE,
});

/** The first fault in the commonly used settings, such as "model is not text". */
export function invalidity(settings: JsonObject): string | undefined {
  return SETTINGS(settings, "");
}
