// Takes the snapshot for a call, and tells the truth about it.

import { displayText } from "../common/display.ts";
import { errorMessage } from "../common/errors.ts";
import { isScratch, showPath } from "../common/places.ts";
import { isKnown } from "../common/unknown.ts";
import type { Decision, Finding } from "../model/decision.ts";
import type { Effect } from "../model/effect.ts";
import type { ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import { isExcepted } from "../policy/exceptions.ts";
import { type Destructive, isDestructive } from "../rules/facts/destroyed.ts";
import { Draft } from "./draft.ts";
import { Gathering } from "./gather.ts";
import type { UndoOptions } from "./index.ts";
import { storeOf } from "./store.ts";

const SNAPSHOT_MS = 2_000;
/** What is left for copying once the check's own deadline has passed. The hook's watchdog allows a second. */
const OVERTIME_MS = 300;
const LONGEST_CALL_SHOWN = 200;
const NOT_KEPT = "undo.not-kept";

/** Questions about losses that no snapshot holds, or about a part of the call that could do anything. */
const BEYOND_UNDO = /^(?:shared|unclear)\.|^loss\.(?:unseen-target|commits|history|git-internals)$/;

interface Situation {
  readonly decision: Decision;
  readonly effects: readonly Effect[];
  /** The effects that destroy unsaved work on this disk. */
  readonly losses: readonly Destructive[];
}

interface Outcome {
  readonly id?: string;
  readonly shortfall?: string;
}

function clock(workspace: Workspace): () => number {
  let end = Date.now() + SNAPSHOT_MS;
  let isLate = false;
  return () => {
    try {
      if (!isLate) workspace.checkDeadline();
    } catch {
      isLate = true;
      end = Math.min(end, Date.now() + OVERTIME_MS);
    }
    return end - Date.now();
  };
}

function describeCall({ tool, operations: [first] }: ToolCall, workspace: Workspace): string {
  const path = first && "path" in first && first.path ? ` ${showPath(first.path, workspace)}` : "";
  return displayText(first?.kind === "shell" ? first.command : tool + path, LONGEST_CALL_SHOWN);
}

function takeSnapshot(call: ToolCall, { effects, losses }: Situation, { workspace, config }: UndoOptions): Outcome {
  const timeLeft = clock(workspace);
  const checkTime = (): void => {
    if (timeLeft() <= 0) throw new Error("it is too large to copy in time");
  };
  const { snapshotBytes, storeBytes } = config.undo;
  try {
    const bounds = { snapshotBytes: Math.min(snapshotBytes, storeBytes), storeBytes, checkTime };
    const draft = new Draft(storeOf(workspace.home), bounds);
    new Gathering(draft, workspace, timeLeft).take(losses, effects);
    const snapshot = draft.save({ project: workspace.project, before: describeCall(call, workspace) });
    return { id: snapshot?.id, shortfall: draft.shortfall };
  } catch (error) {
    // Node's messages end in the call and a long path.
    const [cause] = errorMessage(error).split(", ");
    return {
      shortfall: displayText(`nothing could be saved in ~/.agent-shield/snapshots (${cause})`, LONGEST_CALL_SHOWN),
    };
  }
}

function isUnseen(effect: Destructive, workspace: Workspace): boolean {
  if (effect.kind !== "discard")
    return (effect.host !== undefined || !isKnown(effect.path)) && !isScratch(effect.path, effect, workspace);
  const { host, folder, lost } = effect;
  if (host !== undefined || !isKnown(folder) || (lost.what === "worktree" && !isKnown(lost.path))) return true;
  return "paths" in lost && workspace.repository(folder)?.changes() === undefined;
}

function reachesBeyondUndo({ decision, effects }: Situation, workspace: Workspace): boolean {
  try {
    return (
      decision.findings.some(({ rule }) => BEYOND_UNDO.test(rule)) ||
      effects.some((effect) => isDestructive(effect) && isUnseen(effect, workspace))
    );
  } catch {
    return true;
  }
}

function sentence({ id, shortfall }: Outcome, situation: Situation, workspace: Workspace): string {
  if (id === undefined) return `Undo will not be possible${shortfall ? `: ${shortfall}` : ""}.`;
  const restores = `agent-shield undo ${id} restores`;
  if (shortfall) return `Undo will be only partly possible: ${restores} some of the unsaved work, but ${shortfall}.`;
  return reachesBeyondUndo(situation, workspace)
    ? `Undo will be only partly possible: ${restores} the unsaved work that could be seen on this disk, and nothing else.`
    : `Undo will be possible: ${restores} the unsaved work.`;
}

/** The question for a call that would have been let through, now that its work cannot be kept. */
function notKept(said: string, losses: readonly Destructive[], workspace: Workspace): Finding {
  const paths = [...new Set(losses.map((effect) => (effect.kind === "discard" ? effect.folder : effect.path)))];
  const where = displayText(showPath(paths[0] ?? "", workspace), 100) + (paths.length > 1 ? " and elsewhere" : "");
  const reason = `Destroys unsaved work in ${where}. ${said}`;
  return { rule: NOT_KEPT, verdict: "ask", risk: "high", reason, instead: "Commit it or copy it aside first.", paths };
}

export function cover(call: ToolCall, situation: Situation, options: UndoOptions): Decision {
  const { decision, losses } = situation;
  const { workspace, config, combine } = options;
  const outcome = losses.length > 0 ? takeSnapshot(call, situation, options) : {};
  if (decision.decision === "allow" && outcome.shortfall === undefined) return decision;
  const said = sentence(outcome, situation, workspace);
  const told = { ...decision, reason: [decision.reason, said].filter(Boolean).join("\n") };
  // Monitor mode stops nothing, and speaks through the log.
  if (decision.decision === "ask" || config.monitor !== "none") return told;
  const finding = notKept(said, losses, workspace);
  return isExcepted(finding, config.layers, workspace) ? told : { ...combine([finding]), args: decision.args };
}
