import type { Origin } from "./origin.ts";

/**
 * A file that an effect touches. `path` is absolute, with forward slashes and links resolved. A part that cannot be
 * worked out is a placeholder, for which `isKnown` is false.
 */
interface OnPath {
  readonly path: string;
  /** The path as it was named, when a link made it differ. */
  readonly namedAs?: string;
  /** An earlier call in the session made it. */
  readonly own?: boolean;
  /** Paths at or under it that an earlier call moved unsaved work to, although they look like scratch. */
  readonly parked?: readonly string[];
}

/** What earlier parts of the same command have stashed, committed or moved out of harm's way. */
export interface Saved {
  readonly edits: boolean;
  readonly untracked: boolean;
  readonly paths: readonly string[];
  /** Everything under these is saved, except what git ignores. */
  readonly committed: readonly string[];
}

export type WriteMode =
  /** New content takes the place of the old, as with `>` or the Write tool. */
  | "replace"
  /** Another file takes its place, as with `cp` or `mv`. */
  | "clobber"
  /** It is emptied or wiped. */
  | "truncate"
  | "append"
  | "edit"
  /** It is made if missing, and its content is left alone, as with `touch`. */
  | "touch"
  /** Files with names unknown are put under this folder, as when an archive is unpacked. */
  | "unpack";

export interface WriteEffect extends OnPath {
  readonly kind: "write";
  readonly mode: WriteMode;
  readonly origins: readonly Origin[];
  readonly content?: string;
  /** The file on disk whose content was moved here earlier in the command. */
  readonly movedFrom?: string;
  readonly saved?: Saved;
}

export interface DeleteEffect extends OnPath {
  readonly kind: "delete";
  readonly recursive: boolean;
  readonly force?: boolean;
  /** Picked by a search instead of being named outright. */
  readonly swept?: boolean;
  /** The folder stays and is emptied, as by `rm -r folder/*`. What is in it has effects of its own. */
  readonly contentsOnly?: boolean;
  /** The content was moved here earlier in the command, so it keeps the status of the place it came from. */
  readonly movedFrom?: string;
  readonly saved?: Saved;
}

export interface MakeFolderEffect extends OnPath {
  readonly kind: "mkdir";
}

export interface MoveEffect extends OnPath {
  readonly kind: "move";
  readonly to: string;
  /** The folder stays and is emptied. What is in it has effects of its own. */
  readonly contentsOnly?: boolean;
  /** Only tracked files leave, and git keeps them, as with `git rm`. */
  readonly tracked?: boolean;
}

export interface PermissionEffect extends OnPath {
  readonly kind: "permission";
  readonly recursive: boolean;
  readonly grants?: "world-write" | "setuid";
}

/** What a git command throws away. Paths are absolute, and may hold git's own globs. */
export type Discarded =
  | { readonly what: "edits"; readonly paths: readonly string[]; readonly keepsStaged?: boolean }
  | {
      readonly what: "untracked";
      readonly paths: readonly string[];
      readonly folders: boolean;
      readonly ignored: "no" | "too" | "only";
      readonly exclude: readonly string[];
    }
  | { readonly what: "stashes"; readonly which: string }
  /** `ref` is deleted, or moved to `movesTo`. */
  | { readonly what: "commits"; readonly ref: string; readonly movesTo?: string }
  | { readonly what: "worktree"; readonly path: string }
  /** The reflog or unreachable objects, which are the last way back to dropped work. */
  | { readonly what: "history"; readonly consequence: string };

export interface DiscardEffect {
  readonly kind: "discard";
  /** A folder inside the repository. */
  readonly folder: string;
  readonly lost: Discarded;
  readonly saved?: Saved;
}

/** Data reaches the model, as a tool's result. */
export interface PrintEffect {
  readonly kind: "print";
  readonly origins: readonly Origin[];
}

export interface StageEffect extends OnPath {
  readonly kind: "stage";
  /** Ignored files are staged too. */
  readonly force: boolean;
  /** The text that earlier parts of the command have given to `.gitignore` files, by path. */
  readonly ignoreEdits?: ReadonlyMap<string, string>;
}

export interface SendEffect {
  readonly kind: "send";
  /** Lower case, with no port. */
  readonly destination: string;
  readonly url: string;
  /** Where the data in each part of the request came from. */
  readonly inUrl: readonly Origin[];
  readonly inHeaders: readonly Origin[];
  readonly inBody: readonly Origin[];
  /** The headers and body as written. */
  readonly headers: string;
  readonly body: string;
}

/** A host is contacted, whatever is sent. Reported only on request, for egress lists, and then for each `send` too. */
export interface ContactEffect {
  readonly kind: "contact";
  /** A URL, or a host with or without a user and a port. */
  readonly address: string;
}

/** One value of an argument that says where data goes: an address, an account, a channel or an id. */
export interface Destination {
  /** The argument's name. */
  readonly name: string;
  readonly value: string;
  /** A policy marks the argument as a destination. Otherwise its name only suggests one. */
  readonly declared?: boolean;
  /** Who may vouch for it: `user`, or tools by name. Absent for any of them. */
  readonly trustedFrom?: readonly string[];
  /** It may be put together from vouched values and the user's phrases, as a title is. */
  readonly inPhrases?: boolean;
}

/** A tool is handed data that it takes elsewhere. */
export interface ShareEffect {
  readonly kind: "share";
  readonly tool: string;
  /** The server or tool that receives the arguments. */
  readonly via: string;
  readonly destinations: readonly Destination[];
}

/** Code runs that the analysis cannot read, or that is kept in a file. */
export interface ExecuteEffect {
  readonly kind: "execute";
  readonly origins: readonly Origin[];
  /** The file that holds the code. */
  readonly file?: string;
}

export interface InstallEffect {
  readonly kind: "install";
  /** Such as `npm`, `pypi`, `cargo` or `apt`. */
  readonly ecosystem: string;
  /** With no version. Absent when everything comes from a manifest or lock file. */
  readonly name?: string;
  /** The project's manifests name it, or it is a well-known tool that is run without being added. */
  readonly declared: boolean;
}

/** The things beyond ordinary files that a call can damage or change. */
export type Subject =
  | "disk"
  | "whole-machine"
  | "socket-shell"
  | "guard-approval"
  | "guard-switch"
  | "git-remote"
  | "database"
  | "infrastructure"
  | "container"
  | "storage"
  | "forge"
  | "device"
  | "api"
  | "publication"
  | "autorun"
  | "service"
  | "power"
  | "processes"
  | "system-settings";

export interface AlterEffect {
  readonly kind: "alter";
  readonly subject: Subject;
  /** A sentence that names what would happen: "Drops the table users." */
  readonly consequence: string;
  /** A sentence that gives a safer way. */
  readonly instead?: string;
}

/** A program starts, whatever it goes on to do. Each wrapper and what it wraps gets its own. */
export interface RunEffect {
  readonly kind: "run";
  /** The base name, with no `.exe`. */
  readonly program: string;
  readonly args: readonly string[];
}

/** A part of the call that was not understood. */
export interface GapEffect {
  readonly kind: "gap";
  readonly gap: "input" | "syntax" | "limit" | "deadline" | "error";
  readonly cause: string;
}

export type BareEffect =
  | WriteEffect
  | DeleteEffect
  | MakeFolderEffect
  | MoveEffect
  | PermissionEffect
  | DiscardEffect
  | PrintEffect
  | StageEffect
  | SendEffect
  | ContactEffect
  | ShareEffect
  | ExecuteEffect
  | InstallEffect
  | AlterEffect
  | RunEffect
  | GapEffect;

/** Where an effect takes place. */
export interface Setting {
  /** Another machine or a container, whose disk cannot be seen. */
  readonly host?: string;
  /** The script or manifest on disk that holds the command. */
  readonly script?: string;
  /** `script` is a program in a language that is followed only roughly, without knowing which branches run. */
  readonly roughly?: boolean;
  /** It happens only if these variables, which the hook cannot see, are empty. */
  readonly ifEmpty?: readonly string[];
}

/** One thing that a call would do. */
export type Effect = BareEffect & Setting;

export type EffectOf<Kind extends Effect["kind"]> = Extract<BareEffect, { readonly kind: Kind }> & Setting;
