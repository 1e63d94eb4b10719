// Runs git so that nothing a repository configures can run with it.
import { errorCode } from "../common/errors.ts";
import { LimitError } from "../common/limits.ts";
import { childOf, isAbsolute, isWithin } from "../common/paths.ts";
import type { Workspace } from "../model/workspace.ts";

const MOST_OUTPUT_BYTES = 128 * 2 ** 20;

const INERT_CONFIG: readonly (readonly [string, string])[] = [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", "/dev/null"],
  ["core.untrackedCache", "false"],
  ["log.showSignature", "false"],
  // A partial clone would otherwise fetch what it lacks, through a transport that the repository names.
  ["protocol.allow", "never"],
];

const INHERITED = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "SystemRoot", "DEVELOPER_DIR"];

/** The first git on PATH that the repository could not have put there. */
function findGit(root: string, workspace: Workspace): string | undefined {
  const onWindows = process.platform === "win32";
  const folders = (workspace.env.PATH ?? workspace.env.Path ?? "").split(onWindows ? ";" : ":");
  return [...folders.map((folder) => folder.replaceAll("\\", "/")), "/usr/bin"]
    .filter((folder) => isAbsolute(folder) && (root === "/" || !isWithin(folder, root)))
    .map((folder) => childOf(folder, onWindows ? "git.exe" : "git"))
    .find((path) => workspace.kind(path) !== undefined);
}

export interface GitRun {
  readonly root: string;
  readonly workspace: Workspace;
  readonly timeoutMs: number;
  /** Further settings to override. */
  readonly config?: readonly (readonly [string, string])[];
}

/** Git's output, or undefined when it fails or is missing. */
export function runGit(
  args: readonly string[],
  { root, workspace, timeoutMs, config = [] }: GitRun,
): string | undefined {
  workspace.checkDeadline();
  const git = findGit(root, workspace);
  if (git === undefined) return;
  const settings = [...INERT_CONFIG, ...config];
  const env: Record<string, string | undefined> = {
    ...Object.fromEntries(INHERITED.map((name) => [name, workspace.env[name]])),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
    // A damaged repository must fail, and not be mistaken for part of the one above it.
    GIT_DIR: childOf(root, ".git"),
    GIT_WORK_TREE: root,
    GIT_CONFIG_PARAMETERS: settings.map((pair) => `'${pair.join("=").replaceAll("'", "'\\''")}'`).join(" "),
  };
  const result = process.getBuiltinModule("node:child_process").spawnSync(git, args, {
    cwd: root,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: Math.max(1, timeoutMs),
    killSignal: "SIGKILL",
    maxBuffer: MOST_OUTPUT_BYTES,
    windowsHide: true,
  });
  if (errorCode(result.error) === "ETIMEDOUT") {
    throw new LimitError("deadline", "git did not answer in time");
  }
  return result.status === 0 ? result.stdout : undefined;
}
