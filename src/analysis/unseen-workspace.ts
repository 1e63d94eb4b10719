import type { Workspace } from "../model/workspace.ts";

/** Stands for the home folder on another machine, whoever's it is. */
export const REMOTE_HOME = "/home/~";

/** The facts of a machine whose disk cannot be seen. */
export function unseenWorkspace(local: Pick<Workspace, "checkDeadline">): Workspace {
  return {
    platform: "linux",
    home: REMOTE_HOME,
    project: REMOTE_HOME,
    env: {},
    tempFolders: ["/tmp", "/var/tmp"],
    realPath: (path) => path,
    kind: () => undefined,
    size: () => 0,
    version: () => "",
    isExecutable: () => false,
    list: () => [],
    readText: () => undefined,
    ignoresCase: () => false,
    repository: () => undefined,
    checkDeadline: () => local.checkDeadline(),
  };
}
