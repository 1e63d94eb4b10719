// The working behind a verdict, in words: what a call would do, and what was looked up to judge it.
import { displayText, nameSome } from "../common/display.ts";
import type { Effect, EffectOf } from "../model/effect.ts";
import type { Origin } from "../model/origin.ts";
import type { Repository, Workspace } from "../model/workspace.ts";
import { REDACTED, redact } from "../secrets/values.ts";

function describeOrigin(origin: Origin): string {
  if ("path" in origin) return origin.path;
  if ("host" in origin) return origin.host;
  if ("name" in origin) return `${origin.kind} ${origin.name}`;
  return origin.kind === "decoded" ? "a decoder" : `the ${origin.kind}`;
}

function from(origins: readonly Origin[]): string {
  return origins.length === 0
    ? ""
    : `, with data from ${nameSome([...new Set(origins.map(describeOrigin))], "source")}`;
}

function detailOf(effect: Effect): string | undefined {
  switch (effect.kind) {
    case "run":
      return [effect.program, ...effect.args].join(" ");
    case "write":
      return `${effect.path} (${effect.mode})${from(effect.origins)}`;
    case "delete":
    case "permission":
      return `${effect.path}${effect.recursive ? " (recursive)" : ""}`;
    case "move":
      return `${effect.path} to ${effect.to}`;
    case "discard":
      return `${effect.lost.what} in ${"paths" in effect.lost ? nameSome(effect.lost.paths) : effect.folder}`;
    case "print":
      return effect.origins.length === 0 ? undefined : `output${from(effect.origins)}`;
    case "send":
      return `to ${effect.destination}${from([...effect.inUrl, ...effect.inHeaders, ...effect.inBody])}`;
    case "contact":
      return effect.address;
    case "share":
      return `share: ${effect.tool}${effect.destinations.map(({ value }) => ` to ${value}`).join("")}`;
    case "execute":
      return `${effect.file ?? "code"}${from(effect.origins)}`;
    case "install":
      return `${effect.name ?? "what the manifest lists"} (${effect.ecosystem}, ${effect.declared ? "" : "not "}declared)`;
    case "alter":
      return `${effect.subject}: ${effect.consequence}`;
    case "gap":
      return `${effect.gap}: ${effect.cause}`;
    default:
      return "path" in effect ? effect.path : "";
  }
}

/** Undefined for an effect that tells a reader nothing. */
export function describeEffect(effect: Effect): string | undefined {
  const detail = detailOf(effect);
  if (detail === undefined) return;
  const { host, script, ifEmpty } = effect;
  const notes = [
    host && `on ${host}`,
    script && `in ${script}`,
    ifEmpty?.length && `if ${nameSome(ifEmpty, "variable")} is empty`,
  ];
  return [`${effect.kind.padEnd(10)} ${detail}`, ...notes.filter(Boolean)].join(", ");
}

/** An argument may be known for a password only by the words before it. */
function withoutPasswords(effect: EffectOf<"run">): EffectOf<"run"> {
  const shown = new Set(redact([effect.program, ...effect.args].join(" ")).split(" "));
  const isSafe = (arg: string): boolean => redact(arg) !== arg || arg.split(" ").every((word) => shown.has(word));
  return { ...effect, args: effect.args.map((arg) => (isSafe(arg) ? arg : REDACTED)) };
}

export function printableEffects(effects: readonly Effect[]): unknown {
  return printable(effects.map((effect) => (effect.kind === "run" ? withoutPasswords(effect) : effect)));
}

/** A copy for JSON output, with every text made safe to show and no file content or request headers. */
export function printable(value: unknown): unknown {
  const clean = (key: string, each: unknown): unknown =>
    key === "content" || key === "headers" ? undefined : typeof each === "string" ? displayText(each) : each;
  return JSON.parse(JSON.stringify(value, clean));
}

type Describers<Subject> = {
  readonly [Name in keyof Subject]?: Subject[Name] extends (...args: infer Args) => infer Result
    ? (result: Result, ...args: Args) => string | undefined
    : never;
};

const listed = (names: readonly string[] | undefined, noun: string): string =>
  names === undefined ? "unknown" : nameSome(names, noun) || "none";

const DISK_FACTS: Describers<Workspace> = {
  kind: (kind, path) =>
    kind === undefined ? undefined : `${path} is ${kind === "other" ? "a special file" : `a ${kind}`}`,
  realPath: (real, path) => (real === path ? undefined : `${path} leads to ${real}`),
  list: (entries, folder) =>
    `${folder} holds ${listed(
      entries.map(({ name }) => name),
      "name",
    )}`,
  readText: (text, path) => (text === undefined ? undefined : `${path} was read`),
  repository: (repository) => repository && `${repository.root} is a git repository`,
};

const GIT_FACTS: Describers<Repository> = {
  changes: (changes) =>
    `git: changes: ${listed(
      changes?.map(({ path, state }) => `${path} (${state})`),
      "path",
    )}`,
  untrackedFiles: (files, folder) => `git: untracked in ${folder}: ${listed(files, "file")}`,
  ignores: (ignored, path) => `git: ${path} is ${ignored ? "" : "not "}ignored`,
  stashes: (stashes) => `git: stashes: ${listed(stashes, "other")}`,
  commitsOnlyIn: (commits, ref) => `git: commits that only ${ref} holds: ${listed(commits, "commit")}`,
  currentBranch: (branch) => `git: the current branch is ${branch ?? "unknown"}`,
};

/** A workspace that notes each fact that analysis and rules ask it for. */
export function recordFacts(real: Workspace): { readonly workspace: Workspace; readonly facts: ReadonlySet<string> } {
  const facts = new Set<string>();
  const watch = <Subject extends object>(subject: Subject, describers: Describers<Subject>): Subject =>
    new Proxy(subject, {
      get(_, name) {
        const member: unknown = Reflect.get(subject, name);
        if (typeof member !== "function") return member;
        return (...args: unknown[]) => {
          const result = member.apply(subject, args);
          const fact = (Reflect.get(describers, name) as typeof member | undefined)?.(result, ...args);
          if (fact !== undefined) facts.add(fact);
          return name === "repository" && result ? watched(result) : result;
        };
      },
    });
  // Callers may compare repositories, so each has one watcher.
  const watchers = new Map<Repository, Repository>();
  const watched = (repository: Repository): Repository | undefined =>
    watchers.get(repository) ?? watchers.set(repository, watch(repository, GIT_FACTS)).get(repository);
  return { workspace: watch(real, DISK_FACTS), facts };
}
