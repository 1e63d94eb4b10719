// The facts of a real machine. Each is looked up when first asked for, and kept for the one check.
import { LIMITS, LimitError } from "../common/limits.ts";
import {
  asWindowsReads,
  baseName,
  childOf,
  fromMountedDrive,
  isAbsolute,
  isDrivePath,
  isWithin,
  lineage,
  parentOf,
  tidy,
} from "../common/paths.ts";
import { isKnown } from "../common/unknown.ts";
import type { Entry, EntryKind, Platform, Repository, Workspace } from "../model/workspace.ts";
import { type Disk, realDisk } from "./disk.ts";
import { GitRepository } from "./repository.ts";

export interface WorkspaceOptions {
  readonly cwd: string;
  /** The project's root, when the harness names one. Otherwise it is the repository that holds `cwd`, or `cwd`. */
  readonly project?: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly platform?: Platform;
  readonly disk?: Disk;
  readonly deadlineMs?: number;
}

const MOST_LINKS = 40;
const USUAL_TEMP_FOLDERS = [
  "/tmp",
  "/var/tmp",
  "/dev/shm",
  "/private/tmp",
  "/private/var/tmp",
  "/var/folders",
  "/private/var/folders",
];

export function createWorkspace(options: WorkspaceOptions): Workspace {
  return new LocalWorkspace(options);
}

function remembered<Value>(cache: Map<string, Value>, key: string, find: () => Value): Value {
  if (!cache.has(key)) cache.set(key, find());
  return cache.get(key) as Value;
}

class LocalWorkspace implements Workspace {
  readonly platform: Platform;
  readonly env: Workspace["env"];
  private readonly options: WorkspaceOptions;
  private readonly disk: Disk;
  private readonly deadline: number;
  private readonly stats = new Map<string, ReturnType<Disk["stat"]>>();
  private readonly realPaths = new Map<string, string>();
  private readonly listings = new Map<string, readonly Entry[]>();
  private readonly repositories = new Map<string, Repository | undefined>();
  private roots: { home?: string; project?: string; temp?: readonly string[] } = {};

  constructor(options: WorkspaceOptions) {
    this.options = options;
    this.platform =
      options.platform ?? (process.platform === "win32" || process.platform === "darwin" ? process.platform : "linux");
    this.env = options.env ?? process.env;
    this.disk = options.disk ?? realDisk;
    this.deadline = Date.now() + (options.deadlineMs ?? LIMITS.deadlineMs);
  }

  get home(): string {
    const { HOME, USERPROFILE } = this.env;
    this.roots.home ??= this.folder(HOME || USERPROFILE || process.getBuiltinModule("node:os").homedir());
    return this.roots.home;
  }

  get project(): string {
    if (this.roots.project === undefined) {
      const start = this.folder(this.options.project || this.options.cwd);
      const root = this.repository(start)?.root;
      // A repository of dotfiles in the home folder does not make everything under it one project.
      this.roots.project = root === undefined || isWithin(this.home, root) ? start : root;
    }
    return this.roots.project;
  }

  get tempFolders(): readonly string[] {
    const { TMPDIR, TEMP, TMP } = this.env;
    // A project's settings can set these variables, so they cannot make scratch of the project or of home.
    this.roots.temp ??= [TMPDIR, TEMP, TMP]
      .flatMap((folder) => (folder && isAbsolute(asWindowsReads(folder)) ? [this.folder(folder)] : []))
      .filter((folder) => !isWithin(this.home, folder) && !isWithin(this.project, folder))
      .concat(USUAL_TEMP_FOLDERS, `${this.home}/AppData/Local/Temp`);
    return this.roots.temp;
  }

  realPath(path: string, links = 0): string {
    const known = this.realPaths.get(path);
    if (known !== undefined) return known;
    const parent = parentOf(path);
    if (parent === path || path.startsWith("//") || path.length > LIMITS.pathCharacters) return path;
    let real = this.stat(path) && this.disk.realPath(path);
    if (real === undefined) {
      real = childOf(this.realPath(parent, links), baseName(path));
      // Writing through a link whose target is missing creates the target.
      const target = links < MOST_LINKS && this.kind(real) === "link" ? this.disk.readLink(real) : undefined;
      if (target !== undefined)
        real = this.realPath(tidy(isAbsolute(target) ? target : childOf(parentOf(real), target)), links + 1);
    }
    this.realPaths.set(path, real);
    return real;
  }

  kind(path: string): EntryKind | undefined {
    return this.stat(path)?.kind;
  }

  size(path: string): number {
    return this.stat(path)?.size ?? 0;
  }

  version(path: string): string {
    const { identity, size, changed } = this.stat(path) ?? {};
    return `${identity} ${size} ${changed}`;
  }

  isExecutable(path: string): boolean {
    return this.stat(path)?.executable === true;
  }

  list(folder: string): readonly Entry[] {
    return remembered(this.listings, folder, () => (this.isHere(folder) ? this.disk.list(folder) : []));
  }

  readText(path: string, maxBytes: number): string | undefined {
    const stats = this.kind(path) === "link" ? this.stat(this.realPath(path)) : this.stat(path);
    return stats?.kind === "file" && stats.size <= maxBytes ? this.disk.readText(path) : undefined;
  }

  ignoresCase(path: string): boolean {
    if (this.platform === "win32" || isDrivePath(path)) return true;
    const probe = lineage(path).find((each) => /[a-z]/i.test(baseName(each)) && this.stat(each));
    if (probe === undefined) return this.platform === "darwin";
    const name = baseName(probe);
    const otherCase = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
    return this.stat(childOf(parentOf(probe), otherCase))?.identity === this.stat(probe)?.identity;
  }

  repository(path: string): Repository | undefined {
    const root = lineage(path).find((folder) => this.kind(folder) === "folder" && this.stat(childOf(folder, ".git")));
    if (root === undefined) return;
    return remembered(this.repositories, root, () => new GitRepository(root, this, () => this.deadline - Date.now()));
  }

  checkDeadline(): void {
    if (Date.now() > this.deadline) throw new LimitError("deadline", "the time for one check ran out");
  }

  private stat(path: string): ReturnType<Disk["stat"]> {
    return remembered(this.stats, path, () => (this.isHere(path) ? this.disk.stat(path) : undefined));
  }

  /** A network share is never touched: looking at one would send the user's login to it. */
  private isHere(path: string): boolean {
    return (
      isKnown(path) && isAbsolute(path) && !path.startsWith("//") && (this.platform === "win32" || !isDrivePath(path))
    );
  }

  private folder(path: string): string {
    return this.realPath(tidy(this.platform === "win32" ? fromMountedDrive(asWindowsReads(path)) : path));
  }
}
