// The git commands that record work, or exchange it with another repository.
import { nameSome } from "../../../common/display.ts";
import { isKnown } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { makeFolder, readFile } from "../../files.ts";
import { sendRequest } from "../../network.ts";
import { isUrl, noteClone } from "../clones.ts";
import { pathsOf, repositoryOf, rootOf, type Subcommands, subcommand } from "./command.ts";
import { ignoreEdits } from "./ignore-edits.ts";

/** A name that cannot be worked out is most likely the current branch's. */
function forcesOverDefault(context: Context, branches: readonly string[]): boolean {
  const repository = repositoryOf(context);
  const current = (): string => context.analysis.branch ?? repository?.currentBranch() ?? "";
  const defaults = repository?.defaultBranches() ?? ["main", "master"];
  return branches.some((branch) =>
    defaults.includes(branch === "HEAD" || branch === "@" || !isKnown(branch) ? current() : branch),
  );
}

const PUSH_OPTIONS =
  "-f|--force --force-with-lease=? --force-if-includes --follow-tags -d|--delete -n|--dry-run --mirror --prune --all -o|--push-option= --repo= --receive-pack= -u|--set-upstream";

const push = subcommand(PUSH_OPTIONS, (parsed, context) => {
  if (parsed.has("-n")) return;
  const [remote = "the remote", ...refspecs] = parsed.operands;
  const { gitSettings } = context.analysis;
  const url = gitSettings.get(`remote.${parsed.operands[0] ?? "origin"}.url`) ?? remote;
  if (isUrl(url)) sendRequest(context, { url, body: readFile(context, rootOf(context)) });
  const where = isUrl(remote) ? "another repository" : remote;
  const targetOf = (refspec: string): string => refspec.replace(/^\+?(?:.*:)?(?:refs\/heads\/)?/, "");
  const deleted = refspecs.filter((refspec) => parsed.has("-d") || /^\+?:./.test(refspec)).map(targetOf);
  const forced = refspecs.filter((refspec) => parsed.has("-f") || refspec.startsWith("+")).map(targetOf);
  const targets = refspecs.length > 0 ? refspecs.map(targetOf) : ["HEAD"];
  if (deleted.length > 0) {
    context.alter(
      "git-remote",
      `Deletes ${nameSome(deleted, "ref")} on ${where}, for everyone.`,
      "Check that it is merged first.",
    );
  } else if (parsed.has("--mirror", "--prune") || gitSettings.get(`remote.${remote}.mirror`) === "true") {
    context.alter("git-remote", `Deletes every branch on ${where} that is not here.`, "Push the branches by name.");
  } else if (forced.length > 0 || parsed.has("-f")) {
    const what = forced.length > 0 ? nameSome(forced, "ref") : "the current branch";
    context.alter(
      "git-remote",
      `Force-pushes ${what} to ${where}, overwriting any commits that others have pushed.`,
      "Use --force-with-lease, on a branch other than the default one.",
    );
  } else if (parsed.has("--force-with-lease") && (parsed.has("--all") || forcesOverDefault(context, targets))) {
    context.alter(
      "git-remote",
      `Rewrites the default branch on ${where}, which others build on.`,
      "Push to another branch, or use git revert.",
    );
  }
});

const add = subcommand("-f|--force -n|--dry-run -A|--all -u|--update -p|--patch", (parsed, context) => {
  if (parsed.has("-n", "-p")) return;
  const paths =
    parsed.operands.length === 0 && parsed.has("-A") ? [rootOf(context)] : pathsOf(context, parsed.operands);
  if (parsed.has("-u")) return;
  const edits = context.analysis.ignoreFiles.size > 0 ? ignoreEdits(context) : undefined;
  for (const path of paths) {
    context.emit({ kind: "stage", path, force: parsed.has("-f"), ignoreEdits: edits });
    context.analysis.staged.push(path);
  }
});

const commit = subcommand(
  "-a|--all -m|--message= -F|--file= -C= -c= --author= --date= --fixup= --dry-run",
  (parsed, context) => {
    const { analysis } = context;
    if (parsed.has("--dry-run")) return;
    analysis.save({
      edits: parsed.has("-a"),
      committed: [...analysis.staged.splice(0), ...pathsOf(context, parsed.operands)],
    });
  },
);

const clone = subcommand(
  "-b|--branch= --depth= -o|--origin= -c|--config= --filter= --reference= -j|--jobs= --template= --separate-git-dir= --shallow-since=",
  (parsed, context) => {
    const [url = "", folder] = parsed.operands;
    if (isUrl(url)) sendRequest(context, { url });
    noteClone(context, url, folder);
  },
);

const fetch = subcommand("--depth=", ({ operands: [url = ""] }, context) => {
  if (isUrl(url)) sendRequest(context, { url });
});

/** A new remote becomes a trusted destination, so naming one counts as contacting it. */
const remote = subcommand("-t= -m=", ({ operands: [action, name, url = ""] }, context) => {
  if ((action !== "add" && action !== "set-url") || !isUrl(url)) return;
  context.analysis.gitSettings.set(`remote.${name}.url`, url);
  sendRequest(context, { url });
});

export const SHARING: Subcommands = {
  remote,
  push,
  add,
  stage: add,
  "update-index": subcommand("--add", (parsed, context) => {
    if (parsed.has("--add")) context.run(["git", "add", "--force", "--", ...parsed.operands]);
  }),
  commit,
  clone,
  fetch,
  pull: fetch,
  "ls-remote": fetch,
  init: subcommand("-b|--initial-branch= --template=", ({ operands: [folder = "."] }, context) =>
    makeFolder(context, folder),
  ),
};
