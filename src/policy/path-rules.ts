// A user's `paths` rules, matched on what a call reads, writes and deletes.
import { nameSome } from "../common/display.ts";
import { LimitError } from "../common/limits.ts";
import { baseName, below, childOf, isWithin } from "../common/paths.ts";
import type { Finding } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import type { Origin, TreeScope } from "../model/origin.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Layer } from "./config.ts";
import type { PathAccess } from "./file.ts";
import { objection } from "./finding.ts";
import { type PathPattern, pathPatterns } from "./path-pattern.ts";
import { matchesWildcard } from "./patterns.ts";

interface Touch {
  readonly access: PathAccess;
  readonly path: string;
  /** What lies under the path is touched too. */
  readonly tree?: TreeScope;
}

const EVERYTHING: TreeScope = { hidden: true, ignored: true, include: [], exclude: [] };
const MOST_ENTRIES = 100_000;
/** Not searched unless a pattern leads into them, or `*.db` would make every clean-up a question. */
const NOT_THE_USERS = ["node_modules", ".git"];
const VERBS: Readonly<Record<PathAccess, string>> = { read: "Reads", write: "Changes", delete: "Removes" };

function reads(origins: readonly Origin[]): Touch[] {
  return origins.flatMap((origin) =>
    origin.kind === "file" ? [{ access: "read", path: origin.path, tree: origin.tree }] : [],
  );
}

function touchesOf(effect: Effect): Touch[] {
  if (effect.host !== undefined) return [];
  const named = (access: PathAccess, tree: boolean): Touch[] =>
    ("path" in effect ? [effect.path, effect.namedAs] : []).flatMap((path) =>
      path ? [{ access, path, tree: tree ? EVERYTHING : undefined }] : [],
    );
  switch (effect.kind) {
    case "write":
      return [
        ...named("write", false),
        ...reads(effect.origins.filter((origin) => origin.kind !== "file" || origin.path !== effect.path)),
      ];
    case "mkdir":
      return named("write", false);
    case "permission":
      return named("write", effect.recursive);
    case "delete":
      return effect.contentsOnly ? [] : named("delete", effect.recursive);
    case "move":
      return named("delete", true);
    case "print":
    case "execute":
      return reads(effect.origins);
    case "send":
      return reads([...effect.inUrl, ...effect.inHeaders, ...effect.inBody]);
    default:
      return [];
  }
}

/** Git rewrites or removes only the changed files that its paths cover. */
function discardedBy(effect: Effect, workspace: Workspace): Touch[] {
  if (effect.kind !== "discard" || effect.host !== undefined) return [];
  const { lost } = effect;
  if (lost.what !== "edits" && lost.what !== "untracked") return [];
  const states =
    lost.what === "edits"
      ? ["edited", "staged"]
      : { no: ["untracked"], too: ["untracked", "ignored"], only: ["ignored"] }[lost.ignored];
  const changes = workspace.repository(effect.folder)?.changes() ?? [];
  return changes
    .filter(({ state }) => states.includes(state))
    .flatMap(({ path }) =>
      lost.paths.flatMap((named) =>
        isWithin(path, named) || matchesWildcard(named, path) ? path : isWithin(named, path) ? named : [],
      ),
    )
    .map((path) => ({ access: lost.what === "edits" ? "write" : "delete", path, tree: EVERYTHING }));
}

/** The first file under `folder` that the pattern matches and the scope takes in. */
function findUnder(folder: string, tree: TreeScope, pattern: PathPattern, workspace: Workspace): string | undefined {
  if (!isWithin(folder, pattern.root) && !isWithin(pattern.root, folder)) return;
  const named = (globs: readonly string[], path: string): boolean =>
    globs.some((glob) => matchesWildcard(glob, baseName(path)));
  const isSkipped = (path: string): boolean =>
    (!tree.hidden && /(?:^|\/)\./.test(below(path, folder))) || named(tree.exclude, path);
  // An include glob that is more than a plain name is taken to include everything.
  const narrows = tree.include.length > 0 && !tree.include.some((glob) => /[/{[]/.test(glob));
  const waiting = [isWithin(folder, pattern.root) ? folder : pattern.root];
  for (let seen = 0, path = waiting.pop(); path !== undefined; path = waiting.pop()) {
    if (++seen > MOST_ENTRIES)
      throw new LimitError("limit", `${folder} holds too many files to check against the path rules`);
    workspace.checkDeadline();
    const kind = isSkipped(path) ? undefined : workspace.kind(path);
    if (kind === "folder") {
      if (path !== pattern.root && NOT_THE_USERS.includes(baseName(path))) continue;
      for (const { name } of workspace.list(path)) waiting.push(childOf(path, name));
    } else if (kind && pattern.matches(path) && (!narrows || named(tree.include, path))) {
      if (tree.ignored || !workspace.repository(path)?.ignores(path)) return path;
    }
  }
  return undefined;
}

export function pathFindings({ policy, base }: Layer, effects: readonly Effect[], workspace: Workspace): Finding[] {
  if (!policy.paths?.length) return [];
  const touches = effects.flatMap((effect) => [...touchesOf(effect), ...discardedBy(effect, workspace)]);
  if (touches.length === 0) return [];
  return policy.paths.flatMap((rule) => {
    const patterns = pathPatterns(rule.match, base, workspace);
    const hits = new Map<string, PathAccess>();
    for (const { access, path, tree } of touches) {
      if (!(rule.access ?? ["write", "delete"]).includes(access)) continue;
      for (const pattern of patterns) {
        workspace.checkDeadline();
        const hit = pattern.matches(path) ? path : tree && findUnder(path, tree, pattern, workspace);
        if (hit) hits.set(hit, access);
      }
    }
    const [access] = hits.values();
    if (access === undefined) return [];
    const paths = [...hits.keys()];
    const shown = nameSome(
      paths.map((path) => (isWithin(path, workspace.project) && below(path, workspace.project)) || path),
    );
    const reason = `${VERBS[access]} ${shown}, which the policy protects. ${rule.reason ?? ""}`.trim();
    return [objection(rule.name ?? "paths", rule.outcome, reason, { ...rule, paths })];
  });
}
