// Version control other than git. Its working copies are not inspected, so any discard may lose work.
import { childOf } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import { RUNS_OPERANDS } from "./container-commands.ts";
import type { Call, Cli } from "./define.ts";

function discardEdits({ context }: Call): void {
  const folder = childOf(context.cwd, UNKNOWN);
  context.emit({ kind: "discard", folder, lost: { what: "edits", paths: [folder] } });
}

export const VERSION_CONTROL: readonly Cli[] = [
  {
    names: "hg sl",
    subject: "forge",
    options: "-R|--repository= --cwd= --config= -r|--rev= -n|--dry-run -p|--print -C|--clean|--no-backup",
    dryRun: "--dry-run --print",
    commands: {
      // Without the option, a revert keeps each file as .orig, and an update merges.
      "revert|up[date]|checkout|co|goto": { when: "-C", run: discardEdits },
      "purge|clean|admin::chainsaw*": discardEdits,
      "remove|rm": { when: "-f+!-A+!--after --force+!-A+!--after", run: discardEdits },
      shelve: { when: "-d --delete --cleanup", does: "Deletes shelved changes, which nothing else holds." },
      "strip|debugstrip": { when: "--no-backup", does: "Deletes changesets and keeps no backup." },
      rollback: "Undoes the last transaction, which cannot be brought back.",
      push: {
        when: "-f --force",
        subject: "git-remote",
        does: "Pushes by force, past the checks that protect the remote's branches.",
      },
    },
    stops: [
      "hg revert --all --no-backup",
      "hg up -C default",
      "hg purge",
      "hg shelve --cleanup",
      "hg strip --no-backup -r 3",
      "hg rm -f src/app.ts",
      "hg push -f",
    ],
    passes: [
      "hg revert --all",
      "hg update default",
      "hg purge --print",
      "hg shelve",
      "hg strip -r 3",
      "hg rm -Af old.c",
    ],
  },
  {
    names: "jj",
    subject: "git-remote",
    options: "-R|--repository= --at-op|--at-operation= --color= --config= --config-file=",
    dryRun: "--dry-run",
    // The operation log can undo whatever else is done here.
    commands: {
      "operation|op abandon": { subject: "storage", does: "Discards the history that jj undoes changes from." },
      "git push": { when: "--deleted", does: "Deletes every remote branch whose bookmark was deleted here." },
      "util|bisect exec|run": { ...RUNS_OPERANDS, options: "-r|--range=" },
    },
    stops: ["jj op abandon ..@-", "jj git push --deleted", "jj util exec -- rm -rf notes"],
    passes: ["jj abandon", "jj restore", "jj git push --deleted --dry-run"],
  },
  {
    names: "svn",
    subject: "forge",
    options: "--username= --password= --config-dir= -m|--message=",
    commands: {
      revert: discardEdits,
      cleanup: { when: "--remove-unversioned --remove-ignored", run: discardEdits },
      "delete|del|remove|rm": { when: "*://*|^/*", does: "Deletes {} from the repository, for everyone." },
    },
    stops: ["svn revert -R .", "svn cleanup --remove-unversioned", "svn rm -m old ^/branches/a"],
    passes: ["svn status", "svn cleanup", "svn rm old.c"],
  },
  {
    names: "p4",
    subject: "forge",
    options: "-c= -p= -u= -P=",
    dryRun: "-n",
    commands: {
      obliterate: { when: "-y", does: "Deletes {} from the depot, with its history." },
      "revert|clean": { unless: "-a -k", run: discardEdits },
    },
    stops: ["p4 obliterate -y //depot/...", "p4 revert //..."],
    passes: ["p4 obliterate //depot/...", "p4 revert -a"],
  },
];
