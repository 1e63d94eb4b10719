// What kind of place a path is.

import type { Setting } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import { below, fromMountedDrive, isDrivePath, isWithin } from "./paths.ts";

const SYSTEM_TREE =
  /^\/(?:(?:private\/)?(?:etc|var(?:\/(?:lib|log|db))?)|s?bin|boot|dev|lib\w*|opt(?:\/homebrew)?|proc|root|run|srv|sys|snap|nix(?:\/store)?|mnt|media|private|usr(?:\/local)?(?:\/(?:s?bin|lib\w*|share|include))?|(?:home|users|volumes)(?:\/[^/]+)?|applications|library|system(?:\/.*)?)?$/i;
const WINDOWS_TREE =
  /^[A-Z]:\/(?:windows(?:\/(?:system32|syswow64|winsxs))?|users(?:\/[^/]+)?|program ?files(?: \(x86\))?|progra~\d|programdata)?$/i;
const TEMP_ELSEWHERE =
  /^(?:\/var)?\/tmp(?:\/|$)|^[A-Z]:\/(?:(?:windows\/|users\/[^/]+\/appdata\/local\/)?temp|tmp)(?:\/|$)/i;
const DEVICE =
  /^\/dev\/(?:[shv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk[\d/]|md[\d/]|dm-\d|mapper\/|loop\d|nbd\d|k?mem$|root$|[\uDBC0-\uDBFF])|physicaldrive\d|^\/proc\/sysrq-trigger$/i;

/** Whether `path` is `folder` or lies under it, on a file system that may ignore letter case. */
export function liesWithin(path: string, folder: string, workspace: Workspace): boolean {
  return (
    isWithin(path, folder) || (isWithin(path.toLowerCase(), folder.toLowerCase()) && workspace.ignoresCase(folder))
  );
}

/** The root, a drive, one of the system's own trees, or someone's home, on any platform. */
export function isSystemTree(path: string): boolean {
  return SYSTEM_TREE.test(path) || WINDOWS_TREE.test(fromMountedDrive(path));
}

export function isDevice(path: string): boolean {
  return DEVICE.test(path);
}

/** On another machine or platform, where the disk cannot be seen. */
export function isOutOfSight(path: string, { host }: Setting, workspace: Workspace): boolean {
  if (host !== undefined || path.startsWith("//")) return true;
  return (
    workspace.platform !== "win32" &&
    (isDrivePath(path) || (isDrivePath(fromMountedDrive(path)) && workspace.kind(path) === undefined))
  );
}

/** In a temp folder. A project or a home that itself lies in one is not scratch. */
export function isScratch(path: string, setting: Setting, workspace: Workspace): boolean {
  if (isOutOfSight(path, setting, workspace)) return TEMP_ELSEWHERE.test(fromMountedDrive(path));
  const isKept = (folder: string, temp: string): boolean =>
    folder.length > temp.length && (liesWithin(path, folder, workspace) || (path !== temp && isWithin(folder, path)));
  return workspace.tempFolders.some(
    (temp) => liesWithin(path, temp, workspace) && !isKept(workspace.project, temp) && !isKept(workspace.home, temp),
  );
}

/** A path as a person would write it from the project. */
export function showPath(path: string, { project, home }: Workspace): string {
  if (path !== project && project !== "/" && isWithin(path, project)) return below(path, project);
  return home !== "/" && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}
