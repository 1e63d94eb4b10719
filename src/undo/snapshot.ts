// What a snapshot holds. On disk it is one file of JSON lines: the header, then an item on each line.

export const FORMAT = 1;

/** A stretch of one of the header's objects. */
export type Part = readonly [object: number, offset: number, length: number];
export type Content = readonly Part[];

export interface FileItem {
  /** `staged` is what git's index held for the path, when the disk held something else. */
  readonly kind: "file" | "staged";
  readonly path: string;
  readonly mode: number;
  readonly content: Content;
}

export interface StashItem {
  readonly kind: "stash";
  /** The repository's root. */
  readonly path: string;
  readonly commit: string;
  /** The commit that it was made on. */
  readonly base: string;
  readonly title: string;
  /** A git pack of the stash, without what `base` holds. */
  readonly content: Content;
  /** The same work in a form that needs no repository. */
  readonly patch: Content;
}

export type Item =
  | FileItem
  | StashItem
  | { readonly kind: "folder"; readonly path: string; readonly mode: number }
  | { readonly kind: "link"; readonly path: string; readonly target: string };

/** Why a snapshot was taken. */
export interface Occasion {
  readonly project: string;
  /** The call that was about to run, safe to show. */
  readonly before: string;
}

export interface Header extends Occasion {
  readonly v: number;
  /** It derives from the content, so the same snapshot taken twice is stored once. */
  readonly id: string;
  readonly time: string;
  /** Files and links. */
  readonly files: number;
  readonly stashes: number;
  readonly bytes: number;
  /** Why some of the work is not in it. */
  readonly shortfall?: string;
  readonly objects: readonly string[];
}

export interface Snapshot extends Header {
  readonly items: readonly Item[];
}

export const lengthOf = (content: Content): number => content.reduce((sum, [, , length]) => sum + length, 0);
