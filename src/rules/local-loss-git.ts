import { nameSome } from "../common/display.ts";
import { globMatcher, matchesPathspec } from "../common/glob-pattern.ts";
import { below, isWithin } from "../common/paths.ts";
import { isKnown } from "../common/unknown.ts";
import type { Discarded, EffectOf } from "../model/effect.ts";
import type { Repository, Workspace } from "../model/workspace.ts";
import { isScratch } from "../common/places.ts";
import { inChange, lostPaths, type Unsaved, unsavedFiles } from "./facts/unsaved.ts";
import { defineRule, type Objection, type Rule } from "./rule.ts";

type Lost<What extends Discarded["what"]> = Extract<Discarded, { what: What }>;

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
      const repository = outOfSight ? undefined : workspace.repository(folder);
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

/** A path that cannot be worked out may be any path. */
const widened = (paths: readonly string[], { root }: Repository): string[] =>
  paths.map((path) => (isKnown(path.slice(0, 2)) ? path : root));

export function discardedEdits(
  { paths, keepsStaged }: Lost<"edits">,
  repository: Repository,
  workspace: Workspace,
): Unsaved[] | undefined {
  const isHit = matchesPathspec(widened(paths, repository));
  return repository
    .changes()
    ?.filter(({ path, state }) => (state === "edited" || (state === "staged" && !keepsStaged)) && isHit(path))
    .flatMap((change) => [...inChange(change, repository, workspace)]);
}

export function* cleanedFiles(
  lost: Lost<"untracked">,
  repository: Repository,
  workspace: Workspace,
): Generator<Unsaved> {
  const specs = widened(lost.paths, repository);
  const isHit = matchesPathspec(specs);
  const excluded = lost.exclude.map((pattern) => globMatcher(pattern.replace(/^\/|\/$/g, "")));
  const isExcluded = (relative: string): boolean =>
    excluded.some((matches) => matches(relative) || relative.split("/").some(matches));
  const states = { no: ["untracked"], too: ["untracked", "ignored"], only: ["ignored"] }[lost.ignored];
  for (const change of repository.changes() ?? []) {
    if (
      !states.includes(change.state) ||
      (change.folder && !lost.folders && !specs.some((spec) => isWithin(spec, change.path)))
    )
      continue;
    if (
      !isHit(change.path) &&
      !(change.folder && specs.some((spec) => isWithin(spec, change.path) || /[*?]/.test(spec)))
    )
      continue;
    for (const file of inChange(change, repository, workspace)) {
      // Git leaves a nested repository alone.
      if (
        isHit(file.path) &&
        !isExcluded(below(file.path, repository.root)) &&
        workspace.repository(file.path) === repository
      )
        yield file;
    }
  }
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
    (lost, repository, { saved }, workspace) => {
      const edits = discardedEdits(lost, repository, workspace);
      if (edits === undefined) return "unreadable";
      const paths = lostPaths(edits, saved);
      return paths.length === 0
        ? undefined
        : {
            reason: (files) => `Discards uncommitted edits to ${files}.`,
            paths,
            uncertain: !lost.paths.every(isKnown),
          };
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
    (lost, repository, { saved }, workspace) => {
      if (repository.changes() === undefined) return "unreadable";
      const paths = lostPaths(cleanedFiles(lost, repository, workspace), saved);
      return paths.length === 0
        ? undefined
        : { reason: (files) => `Deletes ${files}, which git has never saved.`, paths };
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
    ({ which }, repository) => {
      const stashes = repository.stashes();
      if (stashes === undefined) return "unreadable";
      const index = /^(?:stash@\{)?(\d+)\}?$/.exec(which)?.[1];
      const dropped = index === undefined ? stashes : stashes.slice(Number(index), Number(index) + 1);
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
    ({ path }, _, { saved }, workspace) => {
      if (!isKnown(path))
        return {
          reason: "Removes a worktree whose path cannot be worked out, with any uncommitted work in it.",
          uncertain: true,
        };
      const paths = lostPaths(unsavedFiles(path, workspace), saved);
      return paths.length === 0
        ? undefined
        : { reason: (files) => `Removes a worktree with unsaved work: ${files}.`, paths };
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
