// Version control other than git. Its working copies are not inspected, so any discard may lose work.
import { childOf } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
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
      "purge|clean": discardEdits,
    },
    stops: ["hg revert --all --no-backup", "hg up -C default", "hg purge"],
    passes: ["hg revert --all", "hg update default", "hg purge --print"],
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
