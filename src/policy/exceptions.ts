// Narrow exceptions: the questions that a user has answered ahead of time.
import { isKnown } from "../common/unknown.ts";
import type { Finding } from "../model/decision.ts";
import type { Workspace } from "../model/workspace.ts";
import { RULES } from "../rules/index.ts";
import type { Layer } from "./config.ts";
import type { Problem } from "./file.ts";
import { pathPatterns } from "./path-pattern.ts";
import { isInDomains, matchesWildcard } from "./patterns.ts";
import { didYouMean } from "./suggest.ts";

/** Whether an exception in one of `layers` lifts the finding. None lifts a deny. */
export function isExcepted(finding: Finding, layers: readonly Layer[], workspace: Workspace): boolean {
  if (finding.verdict === "deny") return false;
  const { rule, host, paths = [] } = finding;
  const fitsOne = (patterns: readonly string[], name: string | undefined): boolean =>
    name !== undefined && isKnown(name) && patterns.some((pattern) => matchesWildcard(pattern, name));
  const coversPaths = (written: readonly string[], base: string | undefined): boolean => {
    const patterns = pathPatterns(written, base, workspace);
    // An unknown part may hold `..`, and so lead anywhere.
    return (
      paths.length > 0 && paths.every((path) => isKnown(path) && patterns.some((pattern) => pattern.matches(path)))
    );
  };
  return layers.some(
    ({ mayLoosen, policy, base }) =>
      mayLoosen &&
      policy.exceptions?.some(
        (exception) =>
          (!exception.rule || fitsOne(exception.rule, rule)) &&
          (!exception.package || fitsOne(exception.package, finding.package)) &&
          (!exception.host || (host !== undefined && isKnown(host) && isInDomains(host, exception.host))) &&
          (!exception.path || coversPaths(exception.path, base)),
      ),
  );
}

/** Exceptions that can never apply, because they name no rule that asks. */
export function idleExceptions(layers: readonly Layer[]): Problem[] {
  const named = layers.flatMap(({ source, policy }) =>
    (policy.exceptions ?? []).flatMap(({ rule = [] }) => rule.map((pattern) => ({ source, pattern }))),
  );
  if (named.length === 0) return [];
  const own = layers.flatMap(({ policy: { rules = [], flows = [], commands = [], paths = [] } }) => [
    ...rules,
    ...flows,
    ...commands,
    ...paths,
  ]);
  const asking = [
    ...RULES.filter(({ id, verdict }) => verdict === "ask" && !id.startsWith("unclear.")).map(({ id }) => id),
    ...own.flatMap(({ name }) => name ?? []),
    ...["commands", "paths", "default", "unlabelled_tools", "undo.not-kept", "egress.unlisted", "egress.unknown-host"],
  ];
  return named.flatMap(({ source, pattern }) => {
    if (pattern.startsWith("detector.") || asking.some((id) => matchesWildcard(pattern, id))) return [];
    const isFirm = RULES.some(({ id }) => matchesWildcard(pattern, id));
    const why = isFirm ? "No exception lifts it." : (didYouMean(pattern, asking) ?? "No rule has that id.");
    return [{ source, message: `The exception for "${pattern}" never applies. ${why}` }];
  });
}
