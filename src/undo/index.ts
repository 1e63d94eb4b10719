// Undo's door. Every call passes here, so it only works out whether there is anything to do.
import { isKnown } from "../common/unknown.ts";
import type { Decision, Finding, Judgement } from "../model/decision.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Config } from "../policy/config.ts";
import { type Destructive, droppedStashes, isDestructive, lostPaths, repositoryHit } from "../rules/facts/destroyed.ts";
import { isExcusedByScript } from "../rules/facts/scripts.ts";
import { cover } from "./cover.ts";

export interface UndoOptions {
  readonly workspace: Workspace;
  readonly config: Config;
  /** The engine's way from findings to a decision. */
  readonly combine: (findings: readonly Finding[]) => Decision;
  /** Whether all that this file now holds was written by the agent, so that replacing it needs no snapshot. */
  readonly isAgentsOwn?: (path: string) => boolean;
}

const isAboutLoss = ({ rule }: Finding): boolean => rule.startsWith("loss.") || rule.startsWith("shared.");

function destroysWork(effect: Destructive, { workspace, isAgentsOwn }: UndoOptions): boolean {
  if (effect.kind === "write") {
    const path = effect.movedFrom ?? effect.path;
    if (workspace.kind(path) !== "file" || (effect.mode === "replace" && isAgentsOwn?.(path))) return false;
  }
  try {
    const isGuess = effect.ifEmpty !== undefined || (effect.kind === "delete" && !isKnown(effect.path));
    if (isGuess && isExcusedByScript(effect, true, workspace)) return false;
    if (effect.kind !== "discard" || effect.lost.what !== "stashes") return lostPaths(effect, workspace, 1).length > 0;
    return droppedStashes(effect.lost, repositoryHit(effect, workspace)?.stashes() ?? []).length > 0;
  } catch {
    // The snapshot meets the same failure, and reports it.
    return true;
  }
}

/**
 * Snapshots the unsaved work that a call would destroy, unless it is denied, and gives the decision to act on: a question
 * says whether undo will be possible, and a call whose snapshot failed becomes a question. It never throws.
 */
export function withUndo(call: ToolCall, { decision, effects }: Judgement, options: UndoOptions): Decision {
  if (decision.decision === "deny" || !options.config.undo.enabled) return decision;
  const losses = effects.filter(isDestructive).filter((effect) => destroysWork(effect, options));
  if (losses.length === 0 && !(decision.decision === "ask" && decision.findings.some(isAboutLoss))) return decision;
  return cover(call, { decision, effects, losses }, options);
}
