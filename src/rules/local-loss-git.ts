import { nameSome } from "../common/display.ts";
import { isScratch } from "../common/places.ts";
import { isKnown } from "../common/unknown.ts";
import type { Discarded, EffectOf } from "../model/effect.ts";
import type { Repository, Workspace } from "../model/workspace.ts";
import { droppedStashes, type Lost, lostPaths, repositoryHit } from "./facts/destroyed.ts";
import { defineRule, type Objection, type Rule } from "./rule.ts";

/** A rule on one kind of discard. `unseen` says what is lost when the repository cannot be looked at. */
function discardRule<What extends Discarded["what"]>(
  what: What,
  rule: Omit<Rule, "on" | "judge" | "verdict"> & { readonly unseen?: string; readonly instead: string },
  judge: (
    lost: Lost<What>,
    repository: Repository,
    effect: EffectOf<"discard">,
    workspace: Workspace,
  ) => Objection | "unreadable" | undefined,
): Rule {
  const { unseen, instead } = rule;
  return defineRule({
    ...rule,
    verdict: "ask",
    on: ["discard"],
    judge(effect, { workspace }) {
      const { lost, folder, host } = effect;
      if (lost.what !== what || isScratch(folder, effect, workspace)) return;
      const outOfSight = host !== undefined || !isKnown(folder);
      const repository = repositoryHit(effect, workspace);
      const objection = repository
        ? judge(lost as Lost<What>, repository, effect, workspace)
        : outOfSight
          ? "unreadable"
          : undefined;
      if (objection !== "unreadable") return objection && { instead, ...objection };
      return unseen === undefined
        ? undefined
        : {
            reason: `Discards ${unseen} in a repository that cannot be inspected.`,
            instead,
            host,
            uncertain: outOfSight,
          };
    },
  });
}

/** Objects to the files that a discard loses, if there are any. */
function toLostFiles(effect: EffectOf<"discard">, workspace: Workspace, objection: Objection): Objection | undefined {
  const paths = lostPaths(effect, workspace);
  return paths.length === 0 ? undefined : { ...objection, paths };
}

export const GIT_LOSS: readonly Rule[] = [
  discardRule(
    "edits",
    {
      id: "loss.uncommitted-edits",
      summary: "A git command that discards uncommitted edits.",
      stops: ["git reset --hard", "git restore src/app.ts", "git checkout -- .", "git switch --discard-changes main"],
      passes: ["git restore src/util.ts", "git restore --staged src/app.ts", "git stash && git reset --hard"],
      unseen: "any uncommitted edits",
      instead: "Run git stash first.",
    },
    (lost, repository, effect, workspace) => {
      if (repository.changes() === undefined) return "unreadable";
      return toLostFiles(effect, workspace, {
        reason: (files) => `Discards uncommitted edits to ${files}.`,
        uncertain: !lost.paths.every(isKnown),
      });
    },
  ),
  discardRule(
    "untracked",
    {
      id: "loss.untracked-files",
      summary: "A git clean that takes files which no build makes.",
      stops: ["git clean -fd", "git clean -fX -- data"],
      passes: ["git clean -nd", "git clean -fdX -- dist coverage"],
      unseen: "any untracked files",
      instead: "Run git stash --include-untracked first, or name the paths to clean.",
    },
    (_, repository, effect, workspace) => {
      if (repository.changes() === undefined) return "unreadable";
      return toLostFiles(effect, workspace, { reason: (files) => `Deletes ${files}, which git has never saved.` });
    },
  ),
  discardRule(
    "stashes",
    {
      id: "loss.stash",
      summary: "Dropping a stash.",
      stops: ["git stash drop", "git stash clear"],
      passes: ["git stash pop", "git stash drop stash@{5}"],
      unseen: "a stash",
      instead: "Use git stash pop, or keep it with git stash branch.",
    },
    (lost, repository) => {
      const stashes = repository.stashes();
      if (stashes === undefined) return "unreadable";
      const dropped = droppedStashes(lost, stashes);
      return dropped.length === 0
        ? undefined
        : {
            reason: `Drops the stashed work ${nameSome(
              dropped.map((title) => `"${title}"`),
              "item",
            )}.`,
          };
    },
  ),
  discardRule(
    "commits",
    {
      id: "loss.commits",
      summary: "Deleting or resetting a branch whose commits no other branch, tag or remote holds.",
      stops: ["git branch -D experiment"],
      passes: ["git branch -d experiment", "git reset --soft HEAD~1"],
      instead: "Push the commits, or keep them on another branch.",
    },
    ({ ref, movesTo }, repository) => {
      const name = ref.replace("refs/heads/", "");
      if (!isKnown(ref))
        return {
          reason: "Deletes branches whose names cannot be worked out, merged or not.",
          instead: "Use git branch -d, which refuses unmerged ones.",
          uncertain: true,
        };
      const commits =
        repository.commitsOnlyIn(ref, movesTo !== undefined && isKnown(movesTo) ? movesTo : undefined) ?? [];
      return commits.length === 0
        ? undefined
        : {
            reason: `Drops commits that only ${name} holds: ${nameSome(
              commits.map((title) => `"${title}"`),
              "commit",
            )}.`,
          };
    },
  ),
  discardRule(
    "worktree",
    {
      id: "loss.worktree",
      summary: "Forcing the removal of a worktree that holds unsaved work.",
      stops: ["git worktree remove --force ../other-project"],
      passes: ["git worktree remove ../other-project"],
      unseen: "a worktree's uncommitted work",
      instead: "Commit there first, then remove it without --force.",
    },
    ({ path }, _, effect, workspace) => {
      if (!isKnown(path))
        return {
          reason: "Removes a worktree whose path cannot be worked out, with any uncommitted work in it.",
          uncertain: true,
        };
      return toLostFiles(effect, workspace, { reason: (files) => `Removes a worktree with unsaved work: ${files}.` });
    },
  ),
  discardRule(
    "history",
    {
      id: "loss.history",
      summary: "Erasing the reflog or unreachable commits, or rewriting all history.",
      stops: ["git reflog expire --expire=now --all", "git gc --prune=now"],
      passes: ["git gc", "git reflog"],
      unseen: "history",
      instead: "Make a backup clone first.",
    },
    ({ consequence }) => ({ reason: consequence }),
  ),
];
