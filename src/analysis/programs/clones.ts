// A clone of a stranger's repository is a download, like an archive that is unpacked.
import { hostOf, isLoopback } from "../../common/hosts.ts";
import { baseName } from "../../common/paths.ts";
import { isKnown } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { makeFolder, wasRemoved, writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";

export const isUrl = (remote: string): boolean => /^(?!file:)[^/]{2,}:/.test(remote);

/** The host and the account, which are the same for every spelling of a repository's address. */
function ownerOf(url: string): string {
  const path = url.replace(/^(?:[\w+]+:\/\/[^/]*|[^:]*:)\/?/, "").toLowerCase();
  return path.split("/").includes("..") ? url : `${hostOf(url)}/${path.split("/")[0]}`;
}

/** It is on this machine, or belongs to an account that one of the project's own remotes does. */
function isFamiliar({ analysis: { workspace } }: Context, url: string): boolean {
  if (!isUrl(url) || isLoopback(hostOf(url))) return true;
  const remotes = workspace.repository(workspace.project)?.remotes() ?? [];
  return remotes.some((remote) => ownerOf(remote) === ownerOf(url));
}

export function noteClone(context: Context, url: string, named?: string): void {
  const folder = named ?? baseName(url.replace(/(?:\.git)?\/?$/, "").replace(":", "/"));
  const path = context.disk.realPath(absolutePath(context, folder));
  // A clone into a folder that holds something fails.
  const isTaken = isKnown(path) && context.disk.list(path).length > 0 && !wasRemoved(context, path);
  makeFolder(context, folder);
  if (isTaken || isFamiliar(context, url)) return;
  writeFile(context, folder, "unpack", context.placeholders.from([{ kind: "network", host: hostOf(url) }]));
}
