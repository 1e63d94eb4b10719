// Claude Code ignores a whole settings file, hooks included, when one known setting in it has the wrong type.
import { isObject } from "../common/objects.ts";
import type { JsonObject } from "./harness.ts";

type Check = (value: unknown, place: string) => string | undefined;

const is =
  (noun: string, test: (value: unknown) => boolean): Check =>
  (value, place) =>
    test(value) ? undefined : `${place} is not ${noun}`;

const TEXT = is("text", (value) => typeof value === "string");
const FLAG = is("true or false", (value) => typeof value === "boolean");
const NUMBER = is("a number", (value) => typeof value === "number");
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

const GROUPS = listOf(fields({ matcher: TEXT, hooks: listOf(HANDLER) }, "hooks"));

// Only the faults that were seen to cost the whole file in Claude Code 2.1.358. It skips other bad values one by one.
const SETTINGS = fields({
  hooks: fields({ ...each("PreToolUse PreSkillShellCommand PermissionRequest", GROUPS), ConfigChange: listOf() }),
  permissions: fields({
    ...each("allow deny ask", listOf()),
    additionalDirectories: listOf(TEXT),
    defaultMode: oneOf("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
  }),
  statusLine: fields({ type: TEXT, command: TEXT }, "type"),
  cleanupPeriodDays: POSITIVE,
  ...each(
    `agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowManagedHooksOnly
    allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin
    alwaysThinkingEnabled autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled
    autoScrollEnabled autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks
    disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl
    disableReplyCheck disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit
    disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows
    enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh
    idleCompaction includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled isolatePeerMachines
    precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup respectGitignore
    respondToBashCommands showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration
    skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
    switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled terminalProgressBarEnabled
    terminalTitleFromRename todoFeatureEnabled useAutoModeDuringPlan verbose voiceEnabled
    wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings`,
    FLAG,
  ),
  ...each(
    `advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory autoUpdatesChannel awsAuthRefresh
    awsCredentialExport claudeMd customHeadersHelper daemonColdStart defaultShell defaultView disableAutoMode
    disableDeepLinkRegistration downloadsMirrorUrl feedbackDrafts gcpAuthRefresh language managedSourcesBehavior
    minimumVersion model otelHeadersHelper outputStyle parentSettingsBehavior plansDirectory pluginTrustMessage
    prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion requiredMinimumVersion timeZone tui
    workflowSizeGuideline`,
    TEXT,
  ),
  ...each(
    `desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction skillListingMaxDescChars`,
    NUMBER,
  ),
  ...each(
    `allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
    enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars pluginSuggestionMarketplaces`,
    listOf(TEXT),
  ),
  ...each(`allowedChannelPlugins sshConfigs`, listOf()),
  ...each(
    `autoMode enabledPlugins env fileSuggestion modelOverrides pluginConfigs remote sandbox skillOverrides
    spinnerVerbs voice worktree`,
    OBJECT,
  ),
});

/** The first such fault, such as "model is not text". */
export function invalidity(settings: JsonObject): string | undefined {
  return SETTINGS(settings, "");
}
