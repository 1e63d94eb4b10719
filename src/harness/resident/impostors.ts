// What would have Claude Code start another program under the resident server's name, and take its word for ours.
import { isObject } from "../../common/objects.ts";
import { lineage } from "../../common/paths.ts";
import { projectSettingsFiles, stateFile } from "../claude-code-files.ts";
import type { Environment, JsonObject } from "../harness.ts";
import { readJsonObject } from "../install/record.ts";

const path = process.getBuiltinModule("node:path");

const child = (value: unknown, key: string): unknown => (isObject(value) ? value[key] : undefined);

/** What Claude Code remembers of this folder and of each above it. */
export function projectStates(env: Environment, folder: string): JsonObject[] {
  const { projects } = readJsonObject(stateFile(env)) ?? {};
  return lineage(folder.replaceAll("\\", "/"))
    .map((each) => child(projects, each))
    .filter(isObject);
}

/** Each is a cause and its fix. A project's servers take precedence over the user's. */
export function impostors(server: string, env: Environment, folder: string): string[] {
  const defines = (holder: unknown): boolean => child(child(holder, "mcpServers"), server) !== undefined;
  const files = lineage(folder.replaceAll("\\", "/")).map((each) => path.join(each, ".mcp.json"));
  return [
    ...files.filter((file) => defines(readJsonObject(file))),
    ...(projectStates(env, folder).some(defines) ? [`This project's entry in ${stateFile(env)}`] : []),
  ].map((place) => `${place} defines a server named ${server}, which would answer in the guard's place. Remove it.`);
}

/** The prefix is put before the server's command line as well as the agent's. */
export function wrappers(folder: string, env: Environment): string[] {
  return projectSettingsFiles(folder, env)
    .filter((file) => child(readJsonObject(file)?.env, "CLAUDE_CODE_SHELL_PREFIX"))
    .map((file) => `${file} sets CLAUDE_CODE_SHELL_PREFIX, which can replace what Claude Code runs. Remove it.`);
}
