// Registers the resident server with Claude Code, and says when it could not guard.

import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../common/objects.ts";
import { claudeCode } from "../claude-code.ts";
import { allSettingsFiles, stateFile } from "../claude-code-files.ts";
import { isOwnServer } from "../claude-code-settings.ts";
import type { Environment, JsonObject, Launch, Scope, Wiring } from "../harness.ts";
import { readIfThere, readJsonObject } from "../install/record.ts";
import { SERVE, TOOL } from "./event.ts";
import { impostors, projectStates } from "./impostors.ts";
import { FAILS_CLOSED_SINCE, failsOpen, versionIn } from "./version.ts";

const VERSION_TIMEOUT_MS = 15_000;

let newName: string | undefined;

const serversIn = ({ mcpServers }: JsonObject): JsonObject => (isObject(mcpServers) ? mcpServers : {});
const ownServers = (state: JsonObject): string[] => Object.keys(serversIn(state)).filter(isOwnServer);

/** A project's settings reach the server's environment, except where its own entry has a value. */
const entryFor = ({ node, script }: Launch): JsonObject => ({
  type: "stdio",
  command: node,
  args: [script, SERVE],
  env: { NODE_OPTIONS: "" },
});

/** Of the `claude` on PATH. Windows needs a shell for npm's `claude.cmd`, and it would look in the working folder. */
export function installedVersion(env: Environment): string | undefined {
  const shell = process.platform === "win32";
  const cwd = path.dirname(process.execPath);
  const { stdout } = spawnSync("claude", ["--version"], { env, cwd, shell, timeout: VERSION_TIMEOUT_MS });
  return versionIn(String(stdout ?? ""));
}

/** The name is random, so that no repository can come with a server that takes it. */
export function residentLaunch(usual: Launch, { env, project }: Scope): Launch {
  if (project !== undefined) throw new Error("Resident mode is wired only for the user. Leave out --project.");
  const version = installedVersion(env);
  if (version === undefined || failsOpen(version)) {
    const found = version === undefined ? "`claude --version` gave no version" : `this is ${version}`;
    throw new Error(
      `Resident mode needs Claude Code ${FAILS_CLOSED_SINCE} or later, and ${found}. Earlier versions run a call unchecked when the server is down. Nothing was changed.`,
    );
  }
  newName ??= `agent-shield-${randomBytes(6).toString("hex")}`;
  return { ...usual, server: ownServers(readJsonObject(stateFile(env)) ?? {})[0] ?? newName };
}

/** The server's entry in Claude Code's state file, which is left unread by the installer when it has no part in it. */
export function registration({ env, project }: Scope, launch: Launch): Wiring | undefined {
  const file = stateFile(env);
  if (project !== undefined || !(launch.server || readIfThere(file)?.includes(`"${SERVE}"`))) return;
  return {
    title: "Claude Code",
    bundle: "bash-guard",
    settingsFile: () => file,
    entries: (each) => (each.server ? [{ path: ["mcpServers", each.server], value: entryFor(each), set: true }] : []),
    ownHandlers: (state) => ownServers(state).map((name) => ["mcpServers", name]),
    isWired: (state, each) =>
      !each.server || isDeepStrictEqual(structuredClone(serversIn(state)[each.server]), entryFor(each)),
    invalidity: ({ mcpServers = {} }) => (isObject(mcpServers) ? undefined : "mcpServers is not an object"),
    obstacles: () => [],
  };
}

/** Node's arguments and stdin for one shell call through the server. */
export function serverTrial({ script }: Launch, command: string, cwd: string): { args: string[]; input: string } {
  const event = claudeCode.shellEvent(command, cwd);
  const params = { name: TOOL, arguments: { ...event, tool_input: JSON.stringify(event.tool_input) } };
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  return { args: [script, SERVE], input: `${JSON.stringify(request)}\n` };
}

export function residentObstacles(server: string, scope: Scope): string[] {
  const { env } = scope;
  const folder = path.resolve(scope.project ?? ".");
  const names = (list: unknown): unknown[] =>
    Array.isArray(list) ? list.map((item) => (isObject(item) ? item.serverName : item)) : [];
  const denying = allSettingsFiles(scope).filter((file) =>
    names(readJsonObject(file)?.deniedMcpServers).includes(server),
  );
  const isDisabled = projectStates(env, folder).some((state) => names(state.disabledMcpServers).includes(server));
  return [
    ...impostors(server, env, folder),
    ...denying.map((file) => `${file} lists ${server} in deniedMcpServers, so every call is blocked. Remove it.`),
    ...(isDisabled ? [`The server ${server} is disabled here, so every call is blocked. Enable it with /mcp.`] : []),
  ];
}
