// What a call leaves behind in its session.

import { isBuildOutput, isCache } from "../common/disposable.ts";
import { isLoopback } from "../common/hosts.ts";
import { below, childOf, isWithin, lineage } from "../common/paths.ts";
import { isScratch } from "../common/places.ts";
import { isKnown } from "../common/unknown.ts";
import type { Finding } from "../model/decision.ts";
import type { Effect, EffectOf } from "../model/effect.ts";
import type { Origin } from "../model/origin.ts";
import type { Label, ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import { secretFilesUnder, secretFrom } from "../rules/facts/secret-sources.ts";
import { unsavedFiles } from "../rules/facts/unsaved.ts";
import { onlyCopies } from "./copies.ts";
import { keyOfHost, keysOfValue, USER } from "./provenance.ts";
import { contactKey, fileKey, isOwn, packageKey, parkedAt, type Recollection } from "./recall.ts";
import { seenSecretsIn } from "./seen-secrets.ts";
import type { FileHistory, Memo } from "./state.ts";

const MOST_NAMES_EXCEPTED = 300;
const MOST_COPIES_FOLLOWED = 20;
/** A larger write is searched for seen secrets only this far. */
const LONGEST_SEARCHED = 1_000_000;

const printed = (effects: readonly Effect[]): Origin[] =>
  effects.flatMap((effect) => (effect.kind === "print" ? effect.origins : []));

/** The hosts that a call's output comes from. */
export function sourcesOf(effects: readonly Effect[]): string[] {
  return [...new Set(printed(effects).flatMap((origin) => (origin.kind === "network" ? origin.host : [])))];
}

export function showsSecrets(effects: readonly Effect[], workspace: Workspace): boolean {
  return printed(effects).some((origin) => !origin.opaque && secretFrom(origin, workspace) !== undefined);
}

export function labelsOfEffects(effects: readonly Effect[], workspace: Workspace): Label[] {
  const labels: Label[] = [];
  if (sourcesOf(effects).some((host) => !isLoopback(host))) labels.push("untrusted");
  if (showsSecrets(effects, workspace)) labels.push("confidential");
  if (effects.some((effect) => effect.kind === "send" && !isLoopback(effect.destination))) labels.push("external");
  return labels;
}

/** The downloads and secrets among some origins, in a form that needs no second look at the disk. */
function worthFollowing(origins: readonly Origin[], workspace: Workspace): Origin[] {
  return origins.flatMap((origin): Origin[] => {
    if (origin.kind === "network") return isLoopback(origin.host) ? [] : [{ kind: "network", host: origin.host }];
    const secret = secretFrom(origin, workspace);
    if (secret === undefined) return [];
    return [
      secret.path === undefined
        ? { ...origin, filters: undefined }
        : { kind: "file", path: secret.path, opaque: origin.opaque },
    ];
  });
}

function historiesOfWrite(
  effect: EffectOf<"write">,
  { state, fingerprint }: Recollection,
  workspace: Workspace,
  isFresh: boolean,
): [string, FileHistory][] {
  const { path, mode, content = "" } = effect;
  const folder =
    mode === "clobber" ? effect.origins.find((origin) => origin.kind === "file" && origin.tree) : undefined;
  if (folder?.kind === "file" && workspace.kind(folder.path) === "folder") {
    // In a folder that is copied or moved, each file keeps its own history.
    const secrets = secretFilesUnder(folder.path, workspace).map((file): [string, FileHistory] => [
      file,
      { origins: [{ kind: "file", path: file }] },
    ]);
    return [...Object.entries(state.files).filter(([each]) => isWithin(each, folder.path)), ...secrets].map(
      ([each, history]) => [each === folder.path ? path : childOf(path, below(each, folder.path)), history],
    );
  }
  const typed = seenSecretsIn(content.slice(0, LONGEST_SEARCHED), state.secrets, fingerprint);
  const origins = [
    ...worthFollowing(effect.origins, workspace),
    ...typed.map(
      ({ label, domains }): Origin => ({ kind: "credential", name: label, issuer: domains[0], opaque: true }),
    ),
  ];
  if (mode !== "unpack") return origins.length === 0 ? [] : [[path, { origins }]];
  // Secret files come out of an archive under their own names.
  const downloads = origins.filter(({ kind }) => kind === "network");
  const except = (isFresh ? [] : workspace.list(path)).slice(0, MOST_NAMES_EXCEPTED).map(({ name }) => name);
  return downloads.length === 0 ? [] : [[path, { origins: downloads, except }]];
}

/** Whether unsaved work goes where a later delete would not be questioned. */
function hidesUnsavedWork(
  { path, to, tracked }: Pick<EffectOf<"move">, "path" | "to" | "tracked">,
  { state }: Recollection,
  workspace: Workspace,
): boolean {
  if (tracked || !isKnown(to)) return false;
  if (parkedAt(path, state).length > 0) return true;
  const name = isWithin(to, workspace.project) ? below(to, workspace.project) : to;
  const isUnwatched = isScratch(to, {}, workspace) || isCache(name) || isBuildOutput(name) || isOwn(to, state);
  return isUnwatched && !isOwn(path, state) && unsavedFiles(path, workspace).next().done !== true;
}

/** The histories that a call gives to files. They only tighten, so they hold whether or not the call then runs. */
export function filesTouched(
  effects: readonly Effect[],
  recollection: Recollection,
  workspace: Workspace,
): Memo["files"] {
  const files: Record<string, FileHistory> = {};
  const add = (path: string, history: FileHistory): void => {
    if (isKnown(path))
      files[path] = { ...files[path], ...history, origins: [...(files[path]?.origins ?? []), ...history.origins] };
  };
  const deleted = new Set<string>();
  const moved = new Set<string>();
  let copies = 0;
  for (const effect of effects) {
    if (effect.host !== undefined || effect.ifEmpty) continue;
    if (effect.kind === "delete") deleted.add(effect.path);
    if (effect.kind === "write") {
      const to = effect.path;
      for (const [path, history] of historiesOfWrite(effect, recollection, workspace, deleted.has(to)))
        add(path, history);
      const [source] = effect.origins;
      const isCopy = source?.kind === "file" && effect.mode === "clobber" && !source.tree && !moved.has(source.path);
      if (isCopy && copies++ < MOST_COPIES_FOLLOWED) add(to, { origins: [], copyOf: source.path });
    }
    if (effect.kind === "move") moved.add(effect.path);
    if (effect.kind === "move" && hidesUnsavedWork(effect, recollection, workspace))
      add(effect.to, { origins: [], unsaved: true });
  }
  if (!effects.some((effect) => "saved" in effect && effect.saved)) return files;
  for (const to of copiesToGuard(effects, recollection, workspace)) add(to, { origins: [], unsaved: true });
  return files;
}

/** The last copies of some work, where a later delete would not be questioned. A new file would be the agent's own. */
function copiesToGuard(effects: readonly Effect[], recollection: Recollection, workspace: Workspace): string[] {
  const { state } = recollection;
  const received = new Set(effects.flatMap((effect) => (effect.kind === "move" ? effect.to : [])));
  return onlyCopies(effects, state, workspace).flatMap(([to, path]) => {
    const isNew = workspace.kind(to) === undefined && !isOwn(path, state) && !received.has(to);
    return isNew || hidesUnsavedWork({ path, to }, recollection, workspace) ? to : [];
  });
}

/** The paths that a call makes. What it moves stays whose it was. */
export function pathsCreated(effects: readonly Effect[], { state }: Recollection, workspace: Workspace): string[] {
  const received = new Set(
    effects.flatMap((effect) => (effect.kind === "move" && !isOwn(effect.path, state) ? effect.to : [])),
  );
  const made = effects.flatMap((effect) =>
    (effect.kind === "mkdir" || (effect.kind === "write" && effect.mode !== "edit")) &&
    effect.host === undefined &&
    !effect.ifEmpty
      ? effect.path
      : [],
  );
  const isNew = (path: string): boolean => isKnown(path) && !received.has(path) && workspace.kind(path) === undefined;
  // Scratch needs no owner, except to tell the agent's own file from the downloads around it.
  const needsOwner = (path: string): boolean =>
    !isScratch(path, {}, workspace) || lineage(path).some((each) => state.files[each]?.except !== undefined);
  // A new folder may be given files that are not the agent's, so only one that stays clear of them counts.
  return made.filter((path) => isNew(path) && needsOwner(path) && ![...received].some((each) => isWithin(each, path)));
}

/** Paths that a file tool gives wholly new content. A shell command's write may never happen, so it cleans nothing. */
export function pathsReplaced(
  { operations }: ToolCall,
  effects: readonly Effect[],
  touched: Memo["files"] = {},
): string[] {
  if (operations.some(({ kind }) => kind === "shell")) return [];
  return effects.flatMap((effect) =>
    effect.kind === "write" && effect.mode === "replace" && !(effect.path in touched) ? effect.path : [],
  );
}

/** What a person agrees to by letting a call run after these questions. */
export function memoOfApproval(
  questions: readonly Finding[],
  effects: readonly Effect[],
  { state, fingerprint }: Recollection,
): Memo {
  const about = (prefix: RegExp): Finding[] => questions.filter(({ rule }) => prefix.test(rule));
  const sending = about(/^(?:upload|flow)\./);
  const destinations =
    sending.length === 0 ? [] : effects.flatMap((effect) => (effect.kind === "share" ? effect.destinations : []));
  const packages = effects.flatMap((effect) =>
    effect.kind === "install" && !effect.declared && isKnown(effect.name ?? "") ? packageKey(effect) : [],
  );
  const contacts = about(/^egress\.unlisted$/).map(({ host = "" }) => contactKey(host));
  // A folder that holds one clone or archive and nothing else is approved as a whole.
  const withItsDownload = (path: string): string[] =>
    lineage(path)
      .filter((each) => each === path || state.files[each]?.except?.length === 0)
      .slice(0, 2);
  return {
    approved: [
      ...packages,
      ...contacts,
      ...about(/^persistence\./).flatMap(({ paths = [] }) => paths.map(fileKey)),
    ].map(fingerprint),
    vouched: [
      ...sending.flatMap(({ host }) => (host === undefined ? [] : keyOfHost(host))),
      ...destinations.flatMap(({ value }) => keysOfValue(USER, value)),
    ].map(fingerprint),
    cleared: about(/^new-code\.downloaded-file$/).flatMap(({ paths = [] }) => paths.flatMap(withItsDownload)),
  };
}
