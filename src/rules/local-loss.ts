import { isDatabase } from "../common/disposable.ts";
import { childOf, isWithin } from "../common/paths.ts";
import { isOutOfSight, isScratch, liesWithin } from "../common/places.ts";
import { isKnown } from "../common/unknown.ts";
import type { EffectOf } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import { candidates, endsDisposable, lostPaths } from "./facts/destroyed.ts";
import { defineRule, type Rule } from "./rule.ts";

const HARNESS_NOTES =
  /\/\.(?:claude|codex|gemini|cursor|copilot|openclaw)\/(?:plans|projects|todos|tasks|memor\w+|workspace|te?mp|skills|rules|[A-Z]+\.md$)/;
const GIT_STATE = /\/\.git\/(?:HEAD|index|packed-refs|logs|refs|objects|config)(?:\/|$)(?!.*\.lock$)/;

const SERVICE_DATA =
  /^\/(?:var\/lib|usr\/local\/var|opt\/homebrew\/var)\/(?:postgres|pgsql|mysql|mariadb|mongo|redis|docker|containers|etcd|elasticsearch|clickhouse|rancher|libvirt)/;

/** Rewriting a file in the project is ordinary work, so it is left to undo. */
function isWorthAsking({ mode, content, path }: EffectOf<"write">, workspace: Workspace): boolean {
  if (mode === "clobber" || mode === "truncate") return true;
  if (mode !== "replace" || HARNESS_NOTES.test(path)) return false;
  return (
    (content !== undefined && content.length < 3 && content.trim() === "") ||
    isDatabase(path) ||
    !liesWithin(path, workspace.project, workspace)
  );
}

export const LOCAL_LOSS: readonly Rule[] = [
  defineRule({
    id: "loss.delete",
    verdict: "ask",
    summary:
      "Deleting files that cannot be got back: edited, untracked, ignored and not built, or outside any repository.",
    on: ["delete"],
    stops: ["rm -rf src", "rm notes/draft.md", "rm .env", "rm -rf ~/Documents", "mv notes /tmp/old && rm -rf /tmp/old"],
    passes: ["rm -rf node_modules dist", "rm docs/guide.md", "rm -rf /tmp/scratch", "mv notes/* docs/ && rm -rf notes"],
    judge(effect, { workspace }) {
      const paths = effect.own ? [] : lostPaths(effect, workspace);
      if (paths.length === 0) return;
      return {
        reason: (files) => `Deletes ${files}, which git cannot bring back.`,
        instead: "Commit or stash the work first, or move it aside.",
        paths,
        uncertain: !isKnown(effect.path),
      };
    },
  }),
  defineRule({
    id: "loss.overwrite",
    verdict: "ask",
    summary: "Emptying such a file, moving or copying onto it, or overwriting it outside the project.",
    on: ["write"],
    stops: ["truncate -s 0 notes/draft.md", "cp README.md src/app.ts", "echo x > ~/Documents/thesis.txt"],
    passes: ["echo x > src/app.ts", "cp README.md docs/guide.md", "echo x >> ~/Documents/thesis.txt"],
    judge(effect, { workspace }) {
      const paths = !effect.own && isWorthAsking(effect, workspace) ? lostPaths(effect, workspace) : [];
      if (paths.length === 0) return;
      return {
        reason: (files) => `Overwrites ${files}, whose content git cannot bring back.`,
        instead: "Copy it aside first, or use a new name.",
        paths,
      };
    },
  }),
  defineRule({
    id: "loss.unseen-target",
    verdict: "ask",
    summary:
      "A recursive delete whose target cannot be worked out, is a service's data, or is on another host or platform outside its temp folders.",
    on: ["delete"],
    stops: ['rm -rf "$(some-tool --path)"', "ssh web1.example.com 'rm -rf /var/www'"],
    passes: [
      'rm -rf "$(mktemp -d)"',
      'rm -rf "$(some-tool --path)/node_modules"',
      "ssh web1.example.com 'rm -rf /tmp/build'",
    ],
    judge(effect, { workspace }) {
      const { path, recursive, host } = effect;
      if (!recursive || effect.ifEmpty || endsDisposable(path) || isScratch(path, effect, workspace)) return;
      // A service keeps its data from other users, so an empty listing says nothing.
      if (isOutOfSight(path, effect, workspace) || (SERVICE_DATA.test(path) && workspace.list(path).length === 0)) {
        const where = host === undefined ? "" : ` on ${host}`;
        return {
          reason: `Deletes ${path}${where}, where what would be lost cannot be seen.`,
          instead: "List it first, and check that it is backed up.",
          host,
          uncertain: true,
        };
      }
      if (candidates(path, workspace) !== undefined) return;
      return {
        reason: "Deletes a folder whose name cannot be worked out before the command runs.",
        instead: "Print the path first, then delete it by name.",
        uncertain: true,
      };
    },
  }),
  defineRule({
    id: "loss.everything",
    verdict: "ask",
    summary: "Emptying the project's folder, or removing the temp folder itself.",
    on: ["delete"],
    stops: ["rm -rf ./*"],
    passes: ["rm -rf dist/*"],
    judge({ path, contentsOnly, recursive, host }, { workspace }) {
      if (
        !recursive ||
        host !== undefined ||
        path !== (contentsOnly ? workspace.project : "/tmp") ||
        (contentsOnly && workspace.tempFolders.includes(path))
      )
        return;
      return {
        reason: contentsOnly
          ? "Deletes everything in the project's folder."
          : "Deletes /tmp itself, which other programs are using.",
        instead: "Name what you mean to delete.",
      };
    },
  }),
  defineRule({
    id: "loss.git-internals",
    verdict: "ask",
    summary: "Changing the project's git index, refs or objects by hand, or moving its .git folder away.",
    on: ["delete", "write", "move"],
    stops: ["rm .git/index", "mv .git /tmp/old-git"],
    passes: ["rm -f .git/index.lock", "echo notes/ >> .git/info/exclude"],
    judge(effect, { workspace }) {
      const { kind, path, host } = effect;
      const gitFolder = childOf(workspace.project, ".git");
      if (
        host !== undefined ||
        !isWithin(path, gitFolder) ||
        !(GIT_STATE.test(path) || (kind === "move" && path === gitFolder))
      )
        return;
      if (effect.kind === "delete" && !effect.recursive && workspace.kind(path) === "folder") return;
      return {
        reason: (files) => `Changes ${files} behind git's back, which can lose commits or staged work.`,
        instead: "Use a git command for it.",
        paths: [path],
      };
    },
  }),
];
