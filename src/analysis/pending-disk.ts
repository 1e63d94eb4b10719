import { below, childOf, isWithin, lineage, parentOf } from "../common/paths.ts";
import type { Entry, EntryKind, Workspace } from "../model/workspace.ts";

/** What an earlier part of the command has put at a path. */
export type Pending =
  | { readonly is: "file"; readonly data: string; readonly movedFrom?: string }
  /** `unpacked` is an archive whose files are now under the folder. It is `fresh` if its old files are gone. */
  | { readonly is: "folder"; readonly unpacked?: string; readonly fresh?: boolean }
  | { readonly is: "link"; readonly target: string }
  | { readonly is: "copy"; readonly of: string; readonly moved: boolean };

const MOST_LINKS = 16;

/** Whether a path inside a clone or an unpacked archive is one that installing its dependencies makes. */
export const isInstalledLater = (relative: string): boolean => /(?:^|\/)(?:\.?venv|node_modules)\//.test(relative);

/** The disk as it will be once the earlier parts of the command have run. */
export class PendingDisk {
  readonly workspace: Workspace;
  private readonly folders = new Map<string, Map<string, Pending>>();
  private readonly moves = new Map<string, string>();
  private hasLinks = false;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  put(path: string, pending: Pending): void {
    const parent = parentOf(path);
    this.folders.set(parent, (this.folders.get(parent) ?? new Map<string, Pending>()).set(path, pending));
    if (pending.is === "link") this.hasLinks = true;
    const movedFrom = sourceOfMove(pending);
    if (movedFrom !== undefined) this.moves.set(path, movedFrom);
  }

  /** What is pending at a path, also when a folder above it was copied or unpacked into. */
  at(path: string): Pending | undefined {
    if (this.folders.size === 0) return;
    for (const holder of lineage(path)) {
      const pending = this.exactly(holder);
      if (pending === undefined) continue;
      if (holder === path) return pending;
      if (pending.is === "copy") return { ...pending, of: childOf(pending.of, below(path, holder)) };
      if (pending.is === "folder" && pending.unpacked !== undefined && !isInstalledLater(below(path, holder))) {
        if (pending.fresh || this.workspace.kind(path) === undefined) return { is: "file", data: pending.unpacked };
      }
    }
    return;
  }

  /** Everything pending strictly under a folder. */
  under(folder: string): [path: string, pending: Pending][] {
    return [...this.folders].filter(([parent]) => isWithin(parent, folder)).flatMap(([, entries]) => [...entries]);
  }

  /** The file on disk whose content was moved to this path. */
  movedFrom(path: string): string | undefined {
    return this.moves.size === 0 ? undefined : sourceOfMove(this.at(path));
  }

  movesInto(folder: string): [path: string, from: string][] {
    return [...this.moves].filter(([path]) => path !== folder && isWithin(path, folder));
  }

  realPath(path: string): string {
    let real = this.workspace.realPath(path);
    for (let hops = 0; this.hasLinks && hops < MOST_LINKS; hops++) {
      const holder = lineage(real).find((each) => this.exactly(each)?.is === "link");
      const link = holder === undefined ? undefined : this.exactly(holder);
      if (holder === undefined || link?.is !== "link") break;
      real = this.workspace.realPath(holder === real ? link.target : childOf(link.target, below(real, holder)));
    }
    return real;
  }

  kind(path: string): EntryKind | undefined {
    const pending = this.at(path);
    if (pending === undefined) return this.workspace.kind(path) ?? (this.folders.has(path) ? "folder" : undefined);
    return pending.is === "copy" ? this.workspace.kind(pending.of) : pending.is;
  }

  isFolder(path: string): boolean {
    return this.kind(this.realPath(path)) === "folder";
  }

  list(folder: string): readonly Entry[] {
    const pending = this.at(folder);
    const onDisk = this.workspace.list(pending?.is === "copy" ? pending.of : folder);
    const added = this.folders.get(folder);
    if (added === undefined) return onDisk;
    return [
      ...onDisk.filter(({ name }) => !added.has(childOf(folder, name))),
      ...[...added.keys()].map((path) => ({ name: below(path, folder), kind: this.kind(path) ?? "file" })),
    ];
  }

  private exactly(path: string): Pending | undefined {
    return this.folders.get(parentOf(path))?.get(path);
  }
}

function sourceOfMove(pending: Pending | undefined): string | undefined {
  if (pending?.is === "copy") return pending.moved ? pending.of : undefined;
  return pending?.is === "file" ? pending.movedFrom : undefined;
}
