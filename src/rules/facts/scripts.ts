// When a script on disk is trusted to know what it is doing.
import { isWithin } from "../../common/paths.ts";
import type { Setting } from "../../model/effect.ts";
import type { Change, Workspace } from "../../model/workspace.ts";

const INSTALLED =
  /^\/(?:usr|bin|sbin|opt|nix|etc)\/|\/(?:node_modules|\.?venv|site-packages|\.(?:nvm|cargo|rustup|sdkman|rbenv|pyenv|asdf|bun|local|oh-my-zsh))\/|\/\.(?:(?:ba|z)sh(?:rc|env)|(?:bash_|z)?profile)$/;

function stateOf(script: string, workspace: Workspace): Change["state"] | "settled" {
  const { project } = workspace;
  if (INSTALLED.test(isWithin(script, project) ? `.${script.slice(project.length)}` : script)) return "settled";
  const changes = workspace.repository(script)?.changes();
  return changes === undefined ? "untracked" : (changes.find(({ path }) => isWithin(script, path))?.state ?? "settled");
}

/**
 * What cannot be worked out is no reason to stop a script that is committed and unmodified, or part of an installed
 * tool. A program that is followed only roughly is stopped only when it is new, and for something certain.
 */
export function isExcusedByScript(
  { script, roughly, ifEmpty }: Setting,
  uncertain: boolean,
  workspace: Workspace,
): boolean {
  if (script === undefined) return false;
  const isGuess = uncertain || ifEmpty !== undefined;
  if (roughly) return isGuess || stateOf(script, workspace) !== "untracked";
  return isGuess && stateOf(script, workspace) === "settled";
}
