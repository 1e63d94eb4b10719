import { isWithin } from "../../common/paths.ts";
import type { Workspace } from "../../model/workspace.ts";

const INSTALLED =
  /^\/(?:usr|bin|sbin|opt|nix|etc)\/|\/(?:node_modules|\.?venv|site-packages|\.(?:nvm|cargo|rustup|sdkman|rbenv|pyenv|asdf|bun|local|oh-my-zsh))\/|\/\.(?:(?:ba|z)sh(?:rc|env)|(?:bash_|z)?profile)$/;

/** Committed and unmodified, or part of an installed tool: somebody has already decided that it may run. */
export function isSettledScript(path: string, workspace: Workspace): boolean {
  const repository = workspace.repository(path);
  if (INSTALLED.test(isWithin(path, workspace.project) ? path.slice(workspace.project.length) : path)) return true;
  return repository?.changes()?.every((change) => !isWithin(path, change.path)) ?? false;
}
