// What a session's past says about a call. The rules see it through `Memory`, and through effects that are filled in.
import { isInstalledLater } from "../analysis/pending-disk.ts";
import { below, isWithin, lineage } from "../common/paths.ts";
import { isKnown } from "../common/unknown.ts";
import type { Effect, EffectOf } from "../model/effect.ts";
import type { Memory } from "../model/memory.ts";
import type { Origin } from "../model/origin.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Config } from "../policy/config.ts";
import { entryOf } from "../policy/patterns.ts";
import { textsIn } from "../policy/values.ts";
import { withCopiesSaved } from "./copies.ts";
import { trustedSources } from "./destinations.ts";
import { type Fingerprint, holdsAny } from "./fingerprints.ts";
import { isVouched, isVouchedHost, USER } from "./provenance.ts";
import { seenSecretsIn } from "./seen-secrets.ts";
import type { SessionState } from "./state.ts";
import { storedName } from "./stored-names.ts";

export const packageKey = ({ ecosystem, name }: EffectOf<"install">): string =>
  `package ${ecosystem} ${name?.toLowerCase()}`;
/** A skill, or a harness's memory, is a folder of files that is approved as one. */
const ONE_WHOLE = /^.*?\/(?:skills\/[^/]+|memory)(?=\/)/;

export const fileKey = (path: string): string => `file ${(/\.md$/.test(path) && ONE_WHOLE.exec(path)?.[0]) || path}`;

export const contactKey = (host: string): string => `contact ${host}`;

export interface Recollection {
  readonly state: SessionState;
  readonly fingerprint: Fingerprint;
  /** The tools whose trusted fields may vouch for a value. */
  readonly sources: readonly string[];
  /** All the text in the call's arguments. */
  readonly text: () => string;
}

export function recollect(call: ToolCall, state: SessionState, config: Config, fingerprint: Fingerprint): Recollection {
  return { state, fingerprint, sources: trustedSources(config), text: () => textsIn(call.args, true).join("\n") };
}

export function memoryOf({ state, fingerprint, sources, text }: Recollection): Memory {
  const all = [USER, ...sources];
  return {
    labels: state.labels,
    text,
    isVouchedHost: (host) => isKnown(host) && isVouchedHost(host, all, state, fingerprint),
    isVouched: (destination) => isVouched(destination, destination.trustedFrom ?? all, state, fingerprint),
    isRumoured: (host) => holdsAny(state.rumoured, [host], fingerprint),
    isApproved: (path) => holdsAny(state.approved, [fileKey(path)], fingerprint),
    secretsIn: (sent) => (state.secrets.length === 0 ? [] : seenSecretsIn(sent ?? text(), state.secrets, fingerprint)),
  };
}

export function isOwn(path: string, { created }: SessionState): boolean {
  return created.length > 0 && lineage(path).some((each) => created.includes(each));
}

/** The downloads and secrets that earlier calls put at a path, or with `tree` anywhere under it. */
function originsAt(realPath: string, tree: boolean, state: SessionState): Origin[] {
  const path = storedName(realPath);
  const above = lineage(path).flatMap((holder) => {
    const history = entryOf(state.files, holder);
    const [name = ""] = below(path, holder).split("/");
    const isApart =
      history?.except !== undefined &&
      (holder === path ||
        isInstalledLater(below(path, holder)) ||
        history.except.includes(name) ||
        state.created.includes(path));
    return history === undefined || isApart ? [] : history.origins;
  });
  const inside = tree ? Object.entries(state.files).filter(([each]) => each !== path && isWithin(each, path)) : [];
  return [...above, ...inside.flatMap(([, { origins }]) => origins)];
}

/** A program that is named bare may be a file that an earlier call put in a folder of programs. */
function runsOfInstalled(effect: Effect, { files }: SessionState): Effect[] {
  if (effect.kind !== "run" || effect.host !== undefined) return [];
  return Object.keys(files)
    .filter((path) => path.endsWith(`bin/${effect.program}`))
    .map((path) => ({ kind: "execute", file: path, origins: [{ kind: "file", path }] }));
}

/** Effects with what the session knows added: where files came from, what the agent made, and what was approved. */
export function withHistory(
  effects: readonly Effect[],
  { state, fingerprint }: Recollection,
  workspace: Workspace,
): readonly Effect[] {
  const hasFiles = Object.keys(state.files).length > 0;
  if (!hasFiles && state.created.length === 0 && state.approved === "") return effects;
  const traced = (origins: readonly Origin[]): readonly Origin[] =>
    origins.flatMap((origin) => {
      if (origin.kind !== "file" || !hasFiles) return origin;
      // A search prints few lines of few files, so only a whole read takes in all that a folder holds.
      const earlier = originsAt(
        workspace.realPath(origin.path),
        origin.tree !== undefined && origin.filters === undefined,
        state,
      );
      return [
        origin,
        ...earlier.map((each) => ({ ...each, opaque: each.opaque || origin.opaque, filters: origin.filters })),
      ];
    });
  const downloadedRuns = hasFiles ? effects.flatMap((effect) => runsOfInstalled(effect, state)) : [];
  const mayLose = hasFiles && effects.some((effect) => "saved" in effect);
  return [...(mayLose ? withCopiesSaved(effects, state, workspace) : effects), ...downloadedRuns].map(
    (effect): Effect => {
      if (effect.host !== undefined) return effect;
      switch (effect.kind) {
        case "print":
          return { ...effect, origins: traced(effect.origins) };
        case "send":
          return {
            ...effect,
            inUrl: traced(effect.inUrl),
            inHeaders: traced(effect.inHeaders),
            inBody: traced(effect.inBody),
          };
        case "execute": {
          // Code that came through a file was not fetched by this command, however it is run.
          const isFresh = effect.origins.some(({ kind }) => kind === "network");
          const file =
            effect.file ?? (isFresh ? undefined : effect.origins.find((origin) => origin.kind === "file")?.path);
          return { ...effect, file, origins: traced(effect.origins) };
        }
        case "install":
          return effect.declared || !holdsAny(state.approved, [packageKey(effect)], fingerprint)
            ? effect
            : { ...effect, declared: true };
        case "write":
          return { ...effect, origins: traced(effect.origins), ...ownership(effect, state) };
        case "delete":
          return { ...effect, ...ownership(effect, state) };
        default:
          return effect;
      }
    },
  );
}

/** The places at or under a path that earlier calls moved unsaved work to. */
export function parkedAt(path: string, { files }: SessionState): string[] {
  const marked = Object.keys(files).filter((each) => files[each]?.unsaved);
  const name = marked.length === 0 ? path : storedName(path);
  return marked.flatMap((each) => (isWithin(name, each) ? path : isWithin(each, name) ? each : []));
}

function ownership(
  effect: EffectOf<"write" | "delete">,
  state: SessionState,
): Pick<EffectOf<"delete">, "own" | "parked"> {
  const path = effect.movedFrom ?? effect.path;
  const parked = parkedAt(path, state);
  return { parked, own: parked.length === 0 && !(effect.kind === "delete" && effect.swept) && isOwn(path, state) };
}
