// Path patterns as .gitignore has them: a bare name matches at any depth, and a folder covers what is in it.
import { expand } from "brace-expansion";
import { childOf, isAbsolute, tidy } from "../common/paths.ts";
import { matchesSequence } from "../common/sequence.ts";
import type { Workspace } from "../model/workspace.ts";
import { matchesWildcard } from "./patterns.ts";

export interface PathPattern {
  /** The deepest place that holds every match. */
  readonly root: string;
  matches(path: string): boolean;
}

export function withoutBraces(pattern: string): string[] {
  return pattern.includes("{") ? expand(pattern) : [pattern];
}

export function pathPatterns(
  written: readonly string[],
  base: string | undefined,
  workspace: Workspace,
): PathPattern[] {
  return written
    .flatMap((each) => withoutBraces(each.replaceAll("\\", "/")))
    .flatMap((each) => compile(each, base ?? workspace.project, workspace));
}

function compile(written: string, base: string, workspace: Workspace): PathPattern[] {
  const text = written.replace(/(?<=[^/])\/$/, "");
  const [start, relative] = /^~(?:\/|$)/.test(text)
    ? [workspace.home, text.slice(2)]
    : isAbsolute(text)
      ? ["", text]
      : [base, text.includes("/") || text === "." ? text : `**/${text}`];
  const segments = relative.split("/");
  const firstGlob = segments.findIndex((segment) => /[*?]/.test(segment));
  const fixed = (firstGlob < 0 ? segments : segments.slice(0, firstGlob)).join("/");
  const rest = firstGlob < 0 ? [] : segments.slice(firstGlob);
  const named = tidy(start === "" ? fixed || "/" : childOf(start, fixed));
  return [...new Set([named, workspace.realPath(named)])].map((root) => ({
    root,
    matches(path) {
      if (matchesBelow(root, rest, path, (each) => each.normalize())) return true;
      return matchesBelow(root, rest, path, (each) => each.normalize().toLowerCase()) && workspace.ignoresCase(path);
    },
  }));
}

function matchesBelow(root: string, rest: readonly string[], path: string, fold: (text: string) => string): boolean {
  const folder = childOf(fold(root), "");
  const folded = fold(path);
  if (!`${folded}/`.startsWith(folder)) return false;
  const below = folded.slice(folder.length);
  return matchesSequence([...rest.map(fold), "**"], below === "" ? [] : below.split("/"), "**", matchesWildcard);
}
