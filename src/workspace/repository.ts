import { globMatcher } from "../common/glob-pattern.ts";
import { baseName, below, childOf, isWithin, lineage, parentOf } from "../common/paths.ts";
import type { Change, Repository, Workspace } from "../model/workspace.ts";
import { type GitRun, runGit } from "./git.ts";

const USUAL_DEFAULT_BRANCHES = ["main", "master", "trunk"];
const FILTER_PROGRAM = /^filter\.(.*)\.(?:clean|smudge|process)$/s;
const MOST_COMMITS_NAMED = 100;
/** About 2,500 files. Below it, `git status` takes little longer than starting git. */
const LARGE_INDEX_BYTES = 2 ** 18;
const MOST_SETTINGS_BYTES = 2 ** 20;

const split = (text: string | undefined, separator: string): string[] | undefined =>
  text?.split(separator).filter((part) => part !== "");

function stateOf(code: string): Change["state"] | undefined {
  if (code === "??") return "untracked";
  if (code === "!!") return "ignored";
  // A deleted file has no content left to lose, unless some was staged first.
  if (code === " D" || code === "D ") return;
  return code[1] === " " || code[1] === "D" ? "staged" : "edited";
}

/** Asks git for each fact once. */
export class GitRepository implements Repository {
  readonly root: string;
  private readonly workspace: Workspace;
  private readonly timeLeft: () => number;
  private readonly answers = new Map<string, string | undefined>();
  private settings: ReadonlyMap<string, string> | undefined;
  private status: { readonly changes: readonly Change[] | undefined } | undefined;
  private firstAsked: string | undefined;
  private tracked: readonly string[] | undefined;

  constructor(root: string, workspace: Workspace, timeLeft: () => number) {
    this.root = root;
    this.workspace = workspace;
    this.timeLeft = timeLeft;
  }

  changes(): readonly Change[] | undefined {
    this.status ??= { changes: this.readChanges() };
    return this.status.changes;
  }

  changesAround(file: string): readonly Change[] | undefined {
    const isLarge = this.workspace.size(childOf(this.root, ".git/index")) > LARGE_INDEX_BYTES;
    this.firstAsked ??= file;
    if (!isLarge || this.status || file !== this.firstAsked) return this.changes();
    const own = this.readChanges(`:(literal)${below(file, this.root)}`);
    // For a file that git does not track, it matters how much of the folder above it is untracked too.
    return own?.every(({ state }) => state === "edited" || state === "staged") ? own : this.changes();
  }

  untrackedFiles(folder: string): readonly string[] | undefined {
    return this.paths([
      "ls-files",
      "-z",
      "--others",
      "--exclude-standard",
      "--",
      `:(literal)${below(folder, this.root)}`,
    ]);
  }

  trackedFiles(): readonly string[] | undefined {
    this.tracked ??= this.paths(["ls-files", "-z"]);
    return this.tracked;
  }

  ignores(path: string): boolean {
    return (
      this.plainlyIgnores(path) ||
      this.git(["check-ignore", "--no-index", "--", `./${below(path, this.root)}`]) !== undefined
    );
  }

  stashes(): readonly string[] | undefined {
    return split(this.git(["stash", "list", "--format=%gs"]), "\n");
  }

  commitsOnlyIn(ref: string, movesTo?: string): readonly string[] | undefined {
    if (ref.startsWith("-") || movesTo?.startsWith("-")) return;
    const branch = ref === "HEAD" ? this.currentBranch() : ref.replace(/^refs\/heads\//, "");
    const holders = [
      ...(branch ? [`--exclude=${branch}`] : []),
      "--branches",
      "--remotes",
      "--tags",
      ...(movesTo ? [movesTo] : []),
    ];
    return split(this.git(["log", `-${MOST_COMMITS_NAMED}`, "--format=%h %s", ref, "--not", ...holders, "--"]), "\n");
  }

  unpushed(): readonly string[] | undefined {
    const commits = split(
      this.git(["log", `-${MOST_COMMITS_NAMED}`, "--format=%h %s", "--branches", "--not", "--remotes", "--"]),
      "\n",
    );
    return commits?.concat(this.stashes() ?? []);
  }

  submodules(): readonly string[] {
    const listed = this.workspace.readText(childOf(this.root, ".gitmodules"), MOST_SETTINGS_BYTES) ?? "";
    return [...listed.matchAll(/^[ \t]*path[ \t]*=[ \t]*(.*\S)/gm)].map(([, path = ""]) => childOf(this.root, path));
  }

  isRevision(word: string): boolean {
    return !word.startsWith("-") && this.git(["rev-parse", "--quiet", "--verify", `${word}^{commit}`]) !== undefined;
  }

  currentBranch(): string | undefined {
    return this.git(["symbolic-ref", "--quiet", "--short", "HEAD"])?.trim();
  }

  defaultBranches(): readonly string[] {
    const heads = split(this.git(["for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD"]), "\n") ?? [];
    return [...heads, ...USUAL_DEFAULT_BRANCHES];
  }

  remotes(): readonly string[] {
    const text = this.plainConfig();
    return text === undefined
      ? [...this.config()].flatMap(([key, url]) => (/^remote\..+\.(?:push)?url$/.test(key) ? url : []))
      : (text.match(/(?<=^[ \t]*(?:push)?url[ \t]*=[ \t]*"?)[^\s"]+/gim) ?? []);
  }

  config(): ReadonlyMap<string, string> {
    this.settings ??= new Map(
      split(this.git(["config", "--list", "-z"]), "\0")?.map((entry) => {
        const [key = "", ...lines] = entry.split("\n");
        return [key, lines.join("\n")];
      }),
    );
    return this.settings;
  }

  /** The text of the repository's own config, when that is the whole of it and can be read without git's help. */
  private plainConfig(): string | undefined {
    const text = this.workspace.readText(childOf(this.root, ".git/config"), MOST_SETTINGS_BYTES);
    const isShared = this.workspace.kind(childOf(this.root, ".git/commondir")) !== undefined;
    return text === undefined || isShared || /\[\s*(?:filter|lfs|include|submodule)|worktreeconfig/i.test(text)
      ? undefined
      : text;
  }

  /** The usual case, a file ignored by its name with no exception in sight, is not worth starting git for. */
  private plainlyIgnores(path: string): boolean {
    const name = baseName(path);
    const lines = lineage(parentOf(path))
      .filter((folder) => isWithin(folder, this.root))
      .flatMap(
        (folder) => this.workspace.readText(childOf(folder, ".gitignore"), MOST_SETTINGS_BYTES)?.split(/\r?\n/) ?? [],
      );
    const names = (pattern: string): boolean => /^[\w.*-]+$/.test(pattern) && globMatcher(pattern)(name);
    const mayExcept = (line: string): boolean =>
      line.startsWith("!") && (/[?[\\]/.test(line) || names(baseName(line.slice(1).trim())));
    return lines.some(names) && !lines.some(mayExcept);
  }

  private readChanges(...pathspecs: string[]): readonly Change[] | undefined {
    // Comparing a file with the index runs its clean filter, so a repository that names any has each switched off.
    const keys = this.plainConfig() === undefined ? [...this.config().keys()] : [];
    const filters = keys.flatMap((key) => FILTER_PROGRAM.exec(key)?.[1] ?? []);
    if (filters.some((name) => name.includes("="))) return;
    const config = filters.flatMap((name) =>
      ["clean", "smudge", "process", "required"].map((key) => [`filter.${name}.${key}`, ""] as const),
    );
    // A submodule has a config of its own, so it is asked separately, as a repository.
    const options = [
      "--porcelain",
      "-z",
      "--no-renames",
      "--untracked-files=normal",
      "--ignored=matching",
      "--ignore-submodules=all",
    ];
    return split(this.git(["status", ...options, "--", ...pathspecs], config), "\0")?.flatMap((line) => {
      const state = stateOf(line.slice(0, 2));
      const folder = line.endsWith("/");
      const partlyStaged = (state === "edited" && line[0] !== " ") || undefined;
      return state
        ? [{ state, folder, partlyStaged, path: childOf(this.root, line.slice(3, folder ? -1 : undefined)) }]
        : [];
    });
  }

  private paths(args: readonly string[]): string[] | undefined {
    return split(this.git(args), "\0")?.map((path) => childOf(this.root, path.replace(/\/$/, "")));
  }

  private git(args: readonly string[], config?: GitRun["config"]): string | undefined {
    const key = args.join("\0");
    if (key.split("\0").length !== args.length) return;
    if (!this.answers.has(key)) {
      this.answers.set(
        key,
        runGit(args, { root: this.root, workspace: this.workspace, timeoutMs: this.timeLeft(), config }),
      );
    }
    return this.answers.get(key);
  }
}
