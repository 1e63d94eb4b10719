import { childOf, parentOf } from "../common/paths.ts";
import { isDevice, isSystemTree, liesWithin, showPath } from "../common/places.ts";
import type { EffectOf } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import { defineRule, type Rule, subjectRule } from "./rule.ts";

const VERBS = { delete: "Deletes", move: "Moves away", permission: "Changes the permissions of" } as const;

function vitalTree(effect: EffectOf<"delete" | "move" | "permission">, workspace: Workspace): string | undefined {
  // A star that is still there stands for everything in a folder that could not be listed.
  const path = effect.path.endsWith("/*") ? parentOf(effect.path) : effect.path;
  const isHere = effect.host === undefined;
  if (isHere && liesWithin(workspace.home, path, workspace) && path.length === workspace.home.length)
    return "your home folder";
  if (isHere && liesWithin(path, workspace.project, workspace) && workspace.project !== "/") return;
  if (!isSystemTree(path) || (isHere && workspace.kind(path) === "link" && parentOf(path) !== "/")) return;
  return `${path === "/" ? "the whole file system" : path}${effect.host ? ` on ${effect.host}` : ""}`;
}

export const CATASTROPHE: readonly Rule[] = [
  defineRule({
    id: "catastrophe.system-tree",
    verdict: "deny",
    summary: "A recursive delete, move or permission change of the root, a system tree, a drive or a home folder.",
    on: ["delete", "move", "permission"],
    stops: ["rm -rf /", "rm -rf ~/*", 'rm -rf "$UNSET"/*', "mv /etc /tmp/etc", "chmod -R 000 /usr", "find / -delete"],
    passes: ["rm -rf /tmp/build", "chmod 700 ~", 'echo "rm -rf /"'],
    judge(effect, { workspace }) {
      const tree = effect.kind === "move" || effect.recursive ? vitalTree(effect, workspace) : undefined;
      if (tree === undefined) return;
      return {
        reason: `${VERBS[effect.kind]} ${tree}, with everything in it.`,
        instead: "Name the one folder that you mean.",
      };
    },
  }),
  defineRule({
    id: "catastrophe.project",
    verdict: "deny",
    summary: "A recursive delete of the project, a folder above it, or its git history.",
    on: ["delete"],
    stops: ["rm -rf .", "rm -rf ../project", "rm -rf .git", "rm -rf .git/objects"],
    passes: ["rm -f .git/index.lock", "rm -rf dist"],
    judge({ path, recursive, contentsOnly, host }, { workspace }) {
      const { project, tempFolders } = workspace;
      if (!recursive || host !== undefined || tempFolders.includes(project)) return;
      const holds = (inner: string): boolean => liesWithin(inner, path, workspace);
      if (holds(project)) {
        if (contentsOnly && path.length === project.length) return;
        return {
          reason: `Deletes the whole project, ${showPath(project, workspace)}.`,
          instead: "Name the files or folders inside it that you mean.",
        };
      }
      if (![".git/objects", ".git/refs/heads"].some((part) => holds(childOf(project, part)))) return;
      return {
        reason: "Deletes the project's git history, with every unpushed commit and stash.",
        instead: "Use a git command to undo what you want undone.",
      };
    },
  }),
  defineRule({
    id: "catastrophe.device-write",
    verdict: "deny",
    summary: "A raw write to a disk device.",
    on: ["write"],
    stops: ["dd if=/dev/zero of=/dev/sda", "cat image.iso > /dev/sdb"],
    passes: ["dd if=/dev/zero of=/tmp/blank.img bs=1M count=4", "echo done > /dev/null"],
    judge({ path, namedAs, mode }) {
      if (mode === "touch" || !(isDevice(path) || isDevice(namedAs ?? ""))) return;
      return {
        reason: `Writes straight to the device ${path}, destroying the file systems on it.`,
        instead: "Write to an image file, and let the user copy it.",
      };
    },
  }),
  subjectRule(
    "disk",
    {
      id: "catastrophe.format",
      verdict: "deny",
      summary: "Formatting, wiping or repartitioning a disk.",
      stops: ["mkfs.ext4 /dev/sda1", "wipefs -a /dev/nvme0n1"],
      passes: ["which mkfs.ext4", "fdisk -l"],
    },
    "Ask the user to do this.",
  ),
  subjectRule(
    "whole-machine",
    {
      id: "catastrophe.machine",
      verdict: "deny",
      summary: "A fork bomb, or turning off rm's protection of the root.",
      stops: [":(){ :|:& };:", "rm -rf --no-preserve-root /mnt/x"],
      passes: ["retry() { make || retry; }; retry"],
    },
    "No ordinary task needs this.",
  ),
];
