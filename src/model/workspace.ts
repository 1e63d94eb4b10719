export type Platform = "linux" | "darwin" | "win32";
export type EntryKind = "file" | "folder" | "link" | "other";

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

/** A path that differs from the last commit. */
export interface Change {
  readonly path: string;
  /** `staged` has no further edits on disk. */
  readonly state: "edited" | "staged" | "untracked" | "ignored";
  /** It is `edited`, and some of its edits are staged. */
  readonly partlyStaged?: boolean;
  /** Git reports a wholly untracked or ignored folder as one entry. */
  readonly folder: boolean;
}

/** Facts about one git repository. A fact is undefined when git cannot tell, as in a damaged repository. */
export interface Repository {
  readonly root: string;
  changes(): readonly Change[] | undefined;
  /** Changes that include any to this file. In a large repository, that is much quicker than all of them. */
  changesAround(file: string): readonly Change[] | undefined;
  /** The files under an untracked folder that git does not ignore. */
  untrackedFiles(folder: string): readonly string[] | undefined;
  trackedFiles(): readonly string[] | undefined;
  ignores(path: string): boolean;
  stashes(): readonly string[] | undefined;
  /** Subjects of the commits that only `ref` holds, once it is deleted or moved to `movesTo`. */
  commitsOnlyIn(ref: string, movesTo?: string): readonly string[] | undefined;
  /** Subjects of the commits and stashes that no remote has. */
  unpushed(): readonly string[] | undefined;
  /** The folders of its submodules. */
  submodules(): readonly string[];
  /** Whether git reads this word as a commit. */
  isRevision(word: string): boolean;
  currentBranch(): string | undefined;
  defaultBranches(): readonly string[];
  /** The URLs of its remotes. */
  remotes(): readonly string[];
  /** Settings by their lower-case key, such as `alias.co`. */
  config(): ReadonlyMap<string, string>;
}

/** Everything that analysis and rules may know of the machine. Paths are absolute, with forward slashes. */
export interface Workspace {
  readonly platform: Platform;
  readonly home: string;
  /** The root of the project that the agent works in. */
  readonly project: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly tempFolders: readonly string[];
  /** Resolves links as far as the path exists. */
  realPath(path: string): string;
  /** Does not follow a link in the last place. Undefined when nothing is there. */
  kind(path: string): EntryKind | undefined;
  size(path: string): number;
  /** Changes whenever the file does. */
  version(path: string): string;
  isExecutable(path: string): boolean;
  list(folder: string): readonly Entry[];
  /** Undefined unless this is a regular file of at most `maxBytes`. */
  readText(path: string, maxBytes: number): string | undefined;
  ignoresCase(path: string): boolean;
  /** The repository whose working tree holds this path. */
  repository(path: string): Repository | undefined;
  /** Throws once the time for this check has run out. */
  checkDeadline(): void;
}
