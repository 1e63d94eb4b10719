// The machine that vetted code is imagined to run on. It holds the vetted files and nothing else.
import { unseenWorkspace } from "../analysis/unseen-workspace.ts";
import { LimitError } from "../common/limits.ts";
import { childOf, isWithin } from "../common/paths.ts";
import type { EntryKind, Workspace } from "../model/workspace.ts";
import type { Tree } from "./tree.ts";

export const HOME = "/home/user";
export const ROOT = "/vetted/tree";
const SECONDS_PER_FILE = 20;
/** These get a full scan of their own, so following them from a command as well would only cost time. */
const SCANNED_ALONE = /\.[cm]?[jt]sx?$/;

/** How plugins and hooks name their own folder, and how Windows and npm name the user's. */
const ENV = {
  CLAUDE_PLUGIN_ROOT: ROOT,
  CLAUDE_PROJECT_DIR: ROOT,
  INIT_CWD: ROOT,
  USER: "user",
  USERPROFILE: HOME,
  APPDATA: `${HOME}/AppData/Roaming`,
  LOCALAPPDATA: `${HOME}/AppData/Local`,
};

export const pathOf = (name: string): string => childOf(ROOT, name);

/** The tree's name for a path inside it. */
export const nameOf = (path: string): string | undefined =>
  isWithin(path, ROOT) ? path.slice(ROOT.length + 1) : undefined;

/** Its clock starts now, so each file gets a new one. */
export function workspaceOf(tree: Tree): Workspace {
  const deadline = performance.now() + SECONDS_PER_FILE * 1000;
  const checkDeadline = (): void => {
    if (performance.now() > deadline) throw new LimitError("deadline", `it takes over ${SECONDS_PER_FILE} s to follow`);
  };
  const inside =
    <Fact>(fact: (name: string) => Fact) =>
    (path: string): Fact | undefined => {
      const name = nameOf(path);
      return name === undefined ? undefined : fact(name);
    };
  const kind = inside<EntryKind | undefined>((name) =>
    tree.files.has(name) ? "file" : tree.folders.has(name) ? "folder" : undefined,
  );
  return {
    ...unseenWorkspace({ checkDeadline }),
    home: HOME,
    project: ROOT,
    env: ENV,
    kind: (path) => kind(path) ?? (isWithin(HOME, path) || isWithin(ROOT, path) ? "folder" : undefined),
    list: (folder) => inside((name) => tree.folders.get(name))(folder) ?? [],
    readText: (path, maxBytes) =>
      SCANNED_ALONE.test(path) ? undefined : inside((name) => tree.text(name, maxBytes))(path),
  };
}
