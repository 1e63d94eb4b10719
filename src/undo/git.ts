// Work that only git holds: staged content and stashes. Taking a copy writes nothing in the repository.
import { errorCode } from "../common/errors.ts";
import { childOf } from "../common/paths.ts";
import type { Workspace } from "../model/workspace.ts";
import { runGit } from "../workspace/git.ts";
import type { Draft } from "./draft.ts";
import type { StashItem } from "./snapshot.ts";

const MOST_OUTPUT_BYTES = 64 * 2 ** 20;
/** Even plumbing may read the index, and so start the monitor that a repository names. */
const NO_MONITOR = { GIT_CONFIG_PARAMETERS: "'core.fsmonitor=false'" };
const STAGED_ENTRY = /:\d+ (\d+) \w+ (\w+) [AMT]\0([^\0]+)\0/g;

export interface Stash {
  readonly commit: string;
  /** The commit that it was made on, the index, and any untracked files. */
  readonly parents: readonly string[];
  readonly title: string;
}

export class GitObjects {
  private readonly root: string;
  private readonly workspace: Workspace;
  private readonly timeLeft: () => number;
  private program: string | undefined;

  constructor(root: string, workspace: Workspace, timeLeft: () => number) {
    this.root = root;
    this.workspace = workspace;
    this.timeLeft = timeLeft;
  }

  /** Newest first. */
  stashes(): Stash[] {
    const lines = this.text("log", "--walk-reflogs", "--format=%H %P%x00%gs", "refs/stash", "--")?.split("\n") ?? [];
    return lines.filter(Boolean).map((line) => {
      const [commits = "", title = ""] = line.split("\0");
      const [commit = "", ...parents] = commits.split(" ");
      return { commit, parents, title };
    });
  }

  copyStash({ commit, parents: [base = "", , untracked], title }: Stash, draft: Draft): void {
    const pack = this.bytes(["pack-objects", "--revs", "--stdout", "--threads=1", "-q"], `${commit}\n^${base}\n`);
    const pairs = `${commit} ${base}\n${untracked ? `${untracked}\n` : ""}`;
    const patch = this.bytes(["diff-tree", "--stdin", "--root", "--no-commit-id", "-p", "--binary"], pairs);
    const [content, patchContent] = [draft.addBytes(pack, commit), draft.addBytes(patch, commit)];
    draft.addItem({ kind: "stash", path: this.root, commit, base, title, content, patch: patchContent });
  }

  /** Copies what the index holds for those of these paths where it differs from the last commit. */
  copyStaged(paths: ReadonlySet<string>, draft: Draft): void {
    const listing = this.text("diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules");
    if (listing === undefined) throw new Error("git could not list the staged changes");
    const staged = [...listing.matchAll(STAGED_ENTRY)]
      .map(([, mode, blob, name = ""]) => ({ mode, blob, path: childOf(this.root, name) }))
      .filter(({ path }) => paths.has(path));
    if (staged.length === 0) return;
    const output = this.bytes(["cat-file", "--batch=%(objectsize)"], staged.map(({ blob }) => `${blob}\n`).join(""));
    let at = 0;
    for (const { mode, path } of staged) {
      const start = output.indexOf("\n", at) + 1;
      const size = Number(output.toString("latin1", at, start));
      if (Number.isNaN(size)) throw new Error(`git has lost what was staged for ${path}`);
      const content = draft.addBytes(output.subarray(start, start + size), path);
      // Git keeps no more of a mode than this, and the file may be a private one.
      draft.addItem({ kind: "staged", path, mode: mode === "100755" ? 0o700 : 0o600, content });
      at = start + size + 1;
    }
  }

  /** Whether the repository still has the commit that a stash was made on. */
  canHold({ base }: StashItem): boolean {
    return this.text("cat-file", "-e", `${base}^{tree}`) !== undefined;
  }

  /** Adds it to the top of the stash list. The index, the branches and the other stashes stay as they are. */
  restoreStash({ commit, title }: StashItem, pack: Buffer): void {
    this.bytes(["unpack-objects", "-q"], pack);
    if (this.text("stash", "store", `--message=${title}`, commit) === undefined)
      throw new Error("git stash store failed");
  }

  private text(...args: string[]): string | undefined {
    return runGit(args, { root: this.root, workspace: this.workspace, timeoutMs: this.timeLeft() });
  }

  /** Only for plumbing that reads and writes objects, which runs no hook, filter or driver. */
  private bytes(args: readonly string[], input: string | Buffer): Buffer {
    this.program ??= `${this.text("--exec-path")?.trim() ?? "/usr/bin"}/git`;
    const { HOME, USERPROFILE, SystemRoot } = this.workspace.env;
    const GIT_DIR = childOf(this.root, ".git");
    const { status, stdout, error } = process.getBuiltinModule("node:child_process").spawnSync(this.program, args, {
      cwd: this.root,
      env: { HOME, USERPROFILE, SystemRoot, GIT_DIR, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", ...NO_MONITOR },
      input,
      timeout: Math.max(1, this.timeLeft()),
      killSignal: "SIGKILL",
      maxBuffer: MOST_OUTPUT_BYTES,
      windowsHide: true,
    });
    if (status === 0 && error === undefined) return stdout;
    const isTooLarge = errorCode(error) === "ENOBUFS" || errorCode(error) === "ETIMEDOUT";
    throw new Error(isTooLarge ? "what git holds is too large for a snapshot" : `git ${args[0]} failed`);
  }
}
