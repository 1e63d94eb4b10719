// The ways of switching Claude Code's hooks off that can be seen on disk. Each is a cause, then one sentence of fix.
import fs from "node:fs";
import path from "node:path";
import { allSettingsFiles, managedSettingsFiles, projectSettingsFiles } from "./claude-code-files.ts";
import { installedPlugins, isMod } from "./claude-code-plugins.ts";
import { hijackingVariable, offVariable } from "./claude-code-settings.ts";
import type { Environment, JsonObject, Scope } from "./harness.ts";
import { homeFolder, readJsonObject } from "./install/record.ts";
import { wrappers } from "./resident/impostors.ts";

const START_UP_FILES = [
  ...[".profile", ".bashrc", ".bash_profile", ".bash_aliases", ".zshenv", ".zprofile", ".zshrc"],
  ".config/fish/config.fish",
];
const EXPORT = /^(?:export|set -\w*x\w*) +(CLAUDE_CODE_\w+)[= ]["']?(\w+)/;
const ALIAS = /^(?:(?:alias|abbr)(?: +-\S+)* +claude[= ]|(?:function +)?claude *\(\))/;
const SKIPS_HOOKS =
  /--(?:bare|safe-mode|restricted)\b|--setting-sources(?![= ]+\S*user)|CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)=1/;

function inFiles(files: readonly string[], find: (settings: JsonObject) => string | false | undefined, does: string) {
  return files.flatMap((file) => {
    const name = find(readJsonObject(file) ?? {});
    return name ? [`${file} sets ${name}, which ${does}. Remove it.`] : [];
  });
}

const disablesAll = (files: readonly string[]): string[] =>
  inFiles(files, ({ disableAllHooks }) => disableAllHooks === true && "disableAllHooks", "turns every hook off");

/** A shell cannot obey a file that its user cannot read. */
function linesOf(file: string): string[] {
  try {
    return fs.readFileSync(file, "utf8").split("\n");
  } catch {
    return [];
  }
}

function inStartUpFiles(env: Environment): string[] {
  return START_UP_FILES.map((name) => path.join(homeFolder(env), name)).flatMap((file) =>
    linesOf(file).flatMap((text, at) => {
      const line = text.trim();
      const [, name = "", value] = EXPORT.exec(line) ?? [];
      const found = offVariable({ [name]: value }) ?? (ALIAS.test(line) ? SKIPS_HOOKS.exec(line)?.[0] : undefined);
      return found ? [`${file}:${at + 1} starts Claude Code with ${found}, which turns the hook off. Remove it.`] : [];
    }),
  );
}

/** What puts other code in a hook's place, however the hook is wired. */
function hijacks({ env, project = "." }: Scope, nodeFromPath: boolean): string[] {
  const folder = path.resolve(project);
  const hijacking = (settings: JsonObject) => hijackingVariable(settings, {}, nodeFromPath);
  return [
    ...inFiles(projectSettingsFiles(folder, env), hijacking, "can run other code in the hook's place"),
    ...wrappers(folder, env),
  ];
}

/** Only an administrator can switch a managed hook off. */
export function managedOffSwitches(scope: Scope): string[] {
  return [...disablesAll(managedSettingsFiles(scope)), ...hijacks(scope, false)];
}

export function offSwitches(scope: Scope, nodeFromPath: boolean): string[] {
  const { env, project = "." } = scope;
  const files = allSettingsFiles(scope);
  const ofProject = projectSettingsFiles(path.resolve(project), env);
  const variable = offVariable(env);
  return [
    ...disablesAll(files),
    // Claude Code ignores these variables in a project's settings.
    ...inFiles(
      files.filter((file) => !ofProject.includes(file)),
      (settings) => offVariable(settings.env),
      "turns every hook off",
    ),
    ...(variable ? [`${variable} is set in this environment, which turns every hook off. Unset it.`] : []),
    ...inStartUpFiles(env),
    ...hijacks(scope, nodeFromPath),
    ...managedSettingsFiles(scope)
      .filter((file) => readJsonObject(file)?.allowManagedHooksOnly === true)
      .map(
        (file) =>
          `${file} sets allowManagedHooksOnly, which turns this hook off. Ask an administrator to run: agent-shield-plugin enable --managed`,
      ),
    ...installedPlugins(scope)
      .filter((plugin) => plugin.enabled && isMod(plugin))
      .map(
        ({ id }) =>
          `The plugin ${id} runs code inside Claude Code, which can overturn this hook's deny. Run claude plugin disable ${id}, or use managed wiring.`,
      ),
  ];
}
