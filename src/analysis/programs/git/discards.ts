// The git commands that can throw local work away.
import { isKnown, UNKNOWN } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { makeFolder } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { transferPaths } from "../../transfers.ts";
import type { Arguments } from "../arguments.ts";
import { discard, pathsOf, repositoryOf, rootOf, type Subcommands, subcommand } from "./command.ts";

const discardAllEdits = (context: Context): void => discard(context, { what: "edits", paths: [rootOf(context)] });

/** Puts an older version of these files back, which matters for a file with a role even when nothing is lost. */
function restorePaths(context: Context, paths: readonly string[], keepsStaged: boolean): void {
  discard(context, { what: "edits", paths, keepsStaged });
  for (const path of paths)
    if (context.disk.kind(path) !== "folder") context.emit({ kind: "write", mode: "edit", origins: [], path });
}

function forgetHistory(context: Context, consequence: string): void {
  discard(context, { what: "history", consequence });
}

function pathspecs(parsed: Arguments, context: Context, from = 0): string[] {
  return pathsOf(context, parsed.has("--pathspec-from-file") ? [UNKNOWN] : parsed.operands.slice(from));
}

/** `-B` and `-C` move a branch that exists. */
function resetBranch(context: Context, branch: string | undefined, start = "HEAD"): void {
  if (branch !== undefined) discard(context, { what: "commits", ref: `refs/heads/${branch}`, movesTo: start });
}

const checkout = subcommand(
  "-f|--force -b= -B= --orphan= -p|--patch --conflict= --pathspec-from-file=",
  (parsed, context, stdin) => {
    const { operands, dashesAt } = parsed;
    const [first] = operands;
    resetBranch(context, parsed.value("-B"), first);
    if (parsed.has("--ours", "--theirs") || (parsed.has("-p") && stdin === undefined)) return;
    const switches = parsed.has("-b", "-B", "--orphan", "--detach");
    // A lone word is a path only if there is such a file. Git is asked only then.
    const isPath = (word: string): boolean =>
      /[*?]|^:/.test(word) || !isKnown(word)
        ? isKnown(word) || context.placeholders.reveal(word) !== word
        : context.disk.kind(absolutePath(context, word)) !== undefined && !repositoryOf(context)?.isRevision(word);
    const pathsFrom = dashesAt ?? (first !== undefined && !switches && isPath(first) ? 0 : 1);
    const paths = pathspecs(parsed, context, pathsFrom);
    if (paths.length > 0) {
      restorePaths(context, paths, pathsFrom === 0);
      return;
    }
    context.analysis.branch = parsed.value("-b") ?? parsed.value("-B") ?? first;
    if (parsed.has("-f", "-p")) discardAllEdits(context);
  },
);

const restore = subcommand(
  "-s|--source= -S|--staged -W|--worktree -p|--patch --pathspec-from-file=",
  (parsed, context, stdin) => {
    if (parsed.has("--ours", "--theirs") || (parsed.has("-S") && !parsed.has("-W"))) return;
    // With nothing piped in, nobody answers its questions.
    if (parsed.has("-p") && stdin === undefined) return;
    restorePaths(context, pathspecs(parsed, context), !parsed.has("-S"));
  },
);

const clean = subcommand("-n|--dry-run -f|--force -i|--interactive -e|--exclude=", (parsed, context, stdin) => {
  if (parsed.has("-n") || (parsed.has("-i") && stdin === undefined)) return;
  const named = parsed.operands.length > 0;
  discard(context, {
    what: "untracked",
    paths: pathsOf(context, named ? parsed.operands : ["."]),
    folders: named || parsed.has("-d"),
    ignored: parsed.has("-X") ? "only" : parsed.has("-x") ? "too" : "no",
    exclude: parsed.values("-e"),
  });
});

const stash = subcommand("-u|--include-untracked -a|--all -m|--message= -p|--patch -S|--staged", (parsed, context) => {
  const { analysis } = context;
  const [action = "push", ...rest] = parsed.dashesAt === 0 ? ["push", ...parsed.operands] : parsed.operands;
  if (action === "clear") discard(context, { what: "stashes", which: "all" });
  else if (action === "drop") {
    discard(context, { what: "stashes", which: rest[0] ?? "0" });
    // It may be the stash that this command has just made.
    if (analysis.saved?.edits) {
      analysis.takeBack();
      discardAllEdits(context);
    }
  } else if (action === "pop" || action === "apply") analysis.takeBack();
  else if (parsed.has("-p", "-S")) return;
  else if (action === "push" && rest.length > 0) analysis.save({ paths: pathsOf(context, rest) });
  else if (action === "push" || action === "save") analysis.save({ edits: true, untracked: parsed.has("-u", "-a") });
});

const branch = subcommand("-d|--delete -f|--force -r|--remotes -m|--move", (parsed, context) => {
  const { operands } = parsed;
  if (parsed.has("-r")) return;
  if (parsed.has("-D") || (parsed.has("-d") && parsed.has("-f"))) {
    for (const name of operands) discard(context, { what: "commits", ref: `refs/heads/${name}` });
  } else if (parsed.has("-M")) resetBranch(context, operands.at(-1), operands.length > 1 ? operands[0] : "HEAD");
  else if (parsed.has("-f")) resetBranch(context, operands[0], operands[1]);
});

const worktree = subcommand("-f|--force -b= -B= --reason=", (parsed, context) => {
  const [action, path] = parsed.operands;
  if (path === undefined) return;
  if (action === "add") makeFolder(context, path);
  if (action === "remove" && parsed.has("-f"))
    discard(context, { what: "worktree", path: context.disk.realPath(absolutePath(context, path)) });
});

export const DISCARDS: Subcommands = {
  checkout,
  restore,
  clean,
  stash,
  branch,
  worktree,
  reset: subcommand("--hard", (parsed, context) => {
    if (!parsed.has("--hard")) return;
    discardAllEdits(context);
    const [movesTo] = parsed.operands;
    if (movesTo !== undefined && movesTo !== "HEAD") discard(context, { what: "commits", ref: "HEAD", movesTo });
  }),
  switch: subcommand("-f|--discard-changes|--force -c|--create= -C|--force-create=", (parsed, context) => {
    resetBranch(context, parsed.value("-C"), parsed.operands[0]);
    context.analysis.branch = parsed.value("-c") ?? parsed.value("-C") ?? parsed.operands[0];
    if (parsed.has("-f")) discardAllEdits(context);
  }),
  rm: subcommand("-f|--force -n|--dry-run --cached --pathspec-from-file=", (parsed, context) => {
    if (parsed.has("-n", "--cached")) return;
    const paths = pathspecs(parsed, context);
    if (parsed.has("-f")) discard(context, { what: "edits", paths });
    // Only tracked files go, and git holds those. The paths are reported for what else they may be, such as settings.
    for (const path of paths) context.emit({ kind: "move", path, to: rootOf(context), tracked: true });
  }),
  mv: subcommand("-f|--force -n|--dry-run", (parsed, context) => {
    if (!parsed.has("-n"))
      transferPaths(context, parsed.operands.slice(0, -1), parsed.operands.at(-1) ?? "", {
        move: true,
        keepExisting: !parsed.has("-f"),
      });
  }),
  "read-tree": subcommand("--reset", (parsed, context) => {
    if (parsed.has("--reset") && parsed.has("-u")) discardAllEdits(context);
  }),
  "checkout-index": subcommand("-f|--force -a|--all --prefix=", (parsed, context) => {
    if (!parsed.has("-f") || parsed.has("--prefix")) return;
    discard(context, {
      what: "edits",
      paths: pathsOf(context, parsed.has("-a") ? ["."] : parsed.operands),
      keepsStaged: true,
    });
  }),
  "update-ref": subcommand("-m=", (parsed, context) => {
    const [ref = "", movesTo] = parsed.operands;
    if (ref === "refs/stash") discard(context, { what: "stashes", which: "all" });
    else if (ref === "HEAD" || ref.startsWith("refs/heads/"))
      discard(context, { what: "commits", ref, movesTo: parsed.has("-d") ? undefined : movesTo });
  }),
  reflog: subcommand("-n|--dry-run --expire= --expire-unreachable=", (parsed, context) => {
    if (/^(?:expire|delete|drop)$/.test(parsed.operands[0] ?? "") && !parsed.has("-n"))
      forgetHistory(context, "Erases reflog entries, the way back to commits that were reset or rebased away.");
  }),
  gc: subcommand("--prune=?", (parsed, context) => {
    if (/^(?:now|all)$/.test(parsed.value("--prune") ?? ""))
      forgetHistory(context, "Deletes every unreachable commit at once, dropped stashes included.");
  }),
  prune: subcommand("-n|--dry-run", (parsed, context) => {
    if (!parsed.has("-n"))
      forgetHistory(context, "Deletes every unreachable commit at once, dropped stashes included.");
  }),
  "filter-branch": subcommand("", (_, context) => forgetHistory(context, "Rewrites the repository's history.")),
  "filter-repo": subcommand("", (parsed, context) => {
    if (!parsed.has("--analyze", "--dry-run"))
      forgetHistory(context, "Rewrites the repository's history, and erases the old one.");
  }),
};
