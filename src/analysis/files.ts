// What any program or language can do to files. Each function takes paths as spelled, and emits the effects.
import { LIMITS } from "../common/limits.ts";
import { baseName, childOf, lineage, parentOf } from "../common/paths.ts";
import { admit, isKnown, UNKNOWN } from "../common/unknown.ts";
import type { PermissionEffect, WriteMode } from "../model/effect.ts";
import type { TreeScope } from "../model/origin.ts";
import { secrecyOf } from "../secrets/paths.ts";
import type { Context } from "./context.ts";
import { noteBackup } from "./copies.ts";
import { absolutePath, alternatives, locate, mountedFrom } from "./locate.ts";

export const WHOLE_TREE: TreeScope = { hidden: true, ignored: true, include: [], exclude: [] };
export const NO_FILE: RegExp = /^(?:\/dev\/(?:null|zero|tty|std(?:in|out|err)|fd\/\d+)|nul|\$null)$/i;
const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+\/environ$/;

/** A file's content, as data to pass on. With `tree`, a folder gives everything under it. */
export function readFile(context: Context, text: string, tree?: TreeScope): string {
  const { placeholders, disk } = context;
  const listed = placeholders.listsIn(text);
  if (listed.length > 0) return placeholders.from(listed);
  // Of a list of files, only the secret ones are worth following one by one.
  const secret = isKnown(text)
    ? []
    : alternatives(context, text).filter((each) => isKnown(each) && secrecyOf(`/${each}`, ""));
  if (secret.length > 0) return secret.map((each) => readFile(context, each, tree)).join("");
  const named = absolutePath(context, text);
  const path = mountedFrom(context, named) ?? named;
  context.analysis.lastRead.set(path, context.analysis.steps);
  if (path === "/dev/null") return "";
  if (PROCESS_ENVIRONMENT.test(path)) return placeholders.from([{ kind: "environment" }]);
  const pending = disk.at(path);
  if (pending?.is === "file") return pending.data;
  const source = pending?.is === "copy" ? pending.of : pending?.is === "link" ? disk.realPath(path) : path;
  if (tree === undefined) return contentOnDisk(context, source);
  const added = disk
    .under(path)
    .map(([each]) => readFile(context, each, disk.at(each)?.is === "copy" ? tree : undefined));
  return placeholders.from([{ kind: "file", path: source, tree }]) + added.join("");
}

function contentOnDisk(context: Context, path: string): string {
  return context.placeholders.create({
    origins: [{ kind: "file", path }],
    reveal() {
      const content = context.workspace.readText(path, LIMITS.scriptBytes);
      return content === undefined ? undefined : admit(content);
    },
  });
}

/** Reports code that is loaded and not followed. A name that may also be an installed module's counts `ifPresent`. */
export function noteLoaded(context: Context, text: string, ifPresent = false): void {
  const file = absolutePath(context, text);
  if (!isKnown(file) || (ifPresent && context.workspace.kind(file) === undefined)) return;
  context.emit({ kind: "execute", origins: context.placeholders.originsOf(readFile(context, text)), file });
}

/** The content of several files, where `-` or none at all means standard input. */
export function readInputs(context: Context, paths: readonly string[], stdin: string | undefined): string {
  if (paths.length === 0) return stdin ?? "";
  return paths
    .map((path) => (path === "-" || path === "/dev/stdin" ? (stdin ?? "") : readFile(context, path)))
    .join("");
}

/** A file's text, for a verdict that depends on it. Undefined when it is missing, too large or not yet made. */
export function readText(context: Context, path: string): string | undefined {
  const text = context.placeholders.reveal(readFile(context, path));
  return isKnown(text) || text.length > UNKNOWN.length ? text : undefined;
}

export function writeFile(context: Context, text: string, mode: WriteMode, data: string = UNKNOWN): void {
  const { disk, analysis } = context;
  analysis.pipes.get(text)?.(data);
  if (/^\/dev\/(?:tty|stdout|stderr)$/.test(text)) context.print(data);
  if (NO_FILE.test(text)) return;
  const origins = context.placeholders.originsOf(data);
  const backup = analysis.backup?.data === data && analysis.backup.at === analysis.effects.length && analysis.backup;
  for (const location of locate(context, text, true)) {
    const { path } = location;
    if (NO_FILE.test(path) || context.site.spared?.includes(path)) continue;
    const movedFrom = disk.movedFrom(path);
    // Putting a file's committed version in its place discards its edits.
    const reverts = origins.some((origin) => origin.kind === "file" && origin.committed && origin.path === path);
    const { saved } = analysis;
    context.emit({
      kind: "write",
      mode: reverts && mode === "replace" ? "clobber" : mode,
      origins,
      content: data,
      movedFrom,
      saved,
      ...location,
    });
    if (backup && mode === "replace") noteBackup(context, backup, location);
    if (mode === "unpack") disk.put(path, { is: "folder", unpacked: data, fresh: wasRemoved(context, path) });
    else if (mode === "touch") disk.kind(path) ?? disk.put(path, { is: "file", data: "" });
    else if (mode !== "append" && mode !== "edit") disk.put(path, { is: "file", data });
    else {
      const before = disk.kind(path) === undefined ? "" : readFile(context, path);
      const after = mode === "append" ? before + data : context.placeholders.derived(before, data);
      disk.put(path, {
        is: "file",
        data: after.length > LIMITS.scriptBytes ? context.placeholders.derived(after) : after,
        movedFrom,
      });
    }
  }
}

/** Reports a new file that a program leaves behind, so that the session knows it for the agent's own. */
export function noteMade(context: Context, text: string): void {
  const path = context.disk.realPath(absolutePath(context, text));
  if (!isKnown(path) || context.disk.kind(path) !== undefined || secrecyOf(path, context.workspace.home)) return;
  context.emit({ kind: "write", mode: "touch", origins: [], path });
}

export interface Removal {
  readonly recursive: boolean;
  readonly force?: boolean;
  readonly swept?: boolean;
}

export function removePaths(context: Context, texts: readonly string[], removal: Removal): void {
  const { disk, analysis } = context;
  const common = { kind: "delete", ...removal, saved: analysis.saved } as const;
  for (const location of texts.flatMap((text) => locate(context, text, false))) {
    const { path } = location;
    context.emit({ ...common, movedFrom: disk.movedFrom(path), ...location });
    if (!removal.recursive) continue;
    for (const [inner, movedFrom] of disk.movesInto(path)) context.emit({ ...common, path: inner, movedFrom });
    if (emptiesFolder(context, path)) {
      context.emit({ ...common, ...location, path: parentOf(path), namedAs: undefined, contentsOnly: true });
    }
  }
}

/** Whether an earlier part of the command deleted this folder, or moved it away. */
export function wasRemoved({ analysis }: Context, path: string): boolean {
  return analysis.removed.get(parentOf(path))?.has(baseName(path)) === true;
}

/** Whether this delete or move takes the last of several things in its folder, or a star that could not be expanded. */
export function emptiesFolder({ analysis, disk }: Context, path: string): boolean {
  const [folder, name] = [parentOf(path), baseName(path)];
  const removed = analysis.removed.get(folder) ?? new Set<string>();
  if (name === "*" || removed.has(name)) return name === "*";
  analysis.removed.set(folder, removed.add(name));
  if (removed.size < 2 || name.startsWith(".")) return false;
  const earlier = analysis.survivors.get(folder);
  if (earlier !== undefined && !removed.has(earlier)) return false;
  // A glob goes in order, so looking from the end finds a survivor at once.
  const entries = disk.list(folder);
  const survivor = entries.findLast((entry) => !entry.name.startsWith(".") && !removed.has(entry.name));
  if (survivor) analysis.survivors.set(folder, survivor.name);
  return survivor === undefined && entries.some((entry) => entry.name === name) && entries.length > 1;
}

export function makeFolder(context: Context, text: string): void {
  for (const folder of lineage(context.disk.realPath(absolutePath(context, text)))) {
    if (context.disk.kind(folder) !== undefined) return;
    context.disk.put(folder, { is: "folder" });
    context.emit({ kind: "mkdir", path: folder });
  }
}

/** Makes `name` a link to `target`, which is relative to the link's own folder. */
export function makeLink(context: Context, target: string, name: string, replaces: boolean): void {
  for (const location of locate(context, name, false)) {
    const path = absolutePath(context.with({ cwd: parentOf(location.path) }), target);
    const mode = replaces ? "clobber" : "touch";
    context.emit({
      kind: "write",
      mode,
      origins: [{ kind: "file", path }],
      saved: context.analysis.saved,
      ...location,
    });
    context.disk.put(location.path, { is: "link", target: path });
  }
}

export function changePermissions(
  context: Context,
  texts: readonly string[],
  change: Pick<PermissionEffect, "recursive" | "grants">,
): void {
  for (const location of texts.flatMap((text) => locate(context, text, true))) {
    context.emit({ kind: "permission", ...change, ...location });
  }
}

/** A new name in the temp folder, as `mktemp` gives. */
export function tempPath(context: Context): string {
  return childOf(context.workspace.tempFolders[0] ?? "/tmp", `tmp.new-${context.analysis.effects.length}`);
}
