// Picks the Node that the wiring names. `process.execPath` often has a version in it, and goes with the next upgrade.
import fs from "node:fs";
import path from "node:path";
import type { Environment } from "../harness.ts";
import { homeFolder } from "./record.ts";

/** Folders that hold one version, or last for one shell, one npx run or one project. */
const SHORT_LIVED = /\d+\.\d+\.\d+|[\\/](?:v?\d+(?:\.\d+)?|fnm_multishells|_npx|node_modules|nix[\\/]store)[\\/]/;

export function survivesUpgrades(node: string): boolean {
  return !SHORT_LIVED.test(node);
}

function isSameFile(candidate: string, node: string): boolean {
  return fs.existsSync(candidate) && fs.realpathSync(candidate) === fs.realpathSync(node);
}

/** A lasting link to this same Node if there is one. A version manager's shim is not, as it lets a project pick the Node. */
export function lastingNodePath(env: Environment, node: string = process.execPath): string {
  const home = homeFolder(env);
  const folders = [
    ...(env.PATH ?? env.Path ?? "").split(path.delimiter),
    // Homebrew's link to a formula such as node@22, and snap's to the current revision.
    path
      .dirname(node)
      .replace(/\/Cellar\/([^/]+)\/[^/]+/, "/opt/$1")
      .replace(/^(\/snap\/node)\/\d+/, "$1/current"),
    path.join(env.FNM_DIR ?? path.join(home, ".local/share/fnm"), "aliases/default/bin"),
    path.join(env.NVM_DIR ?? path.join(home, ".nvm"), "current/bin"),
    path.join(home, ".local/share/mise/installs/node/latest/bin"),
    "/usr/local/bin",
    "/usr/bin",
  ];
  const candidates = folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, path.basename(node)));
  return candidates.find((candidate) => survivesUpgrades(candidate) && isSameFile(candidate, node)) ?? node;
}
