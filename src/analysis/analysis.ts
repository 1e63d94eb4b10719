import { LIMITS, LimitError } from "../common/limits.ts";
import type { Effect, Saved } from "../model/effect.ts";
import type { Workspace } from "../model/workspace.ts";
import type { Backup, PutBack } from "./copies.ts";
import { PendingDisk } from "./pending-disk.ts";
import { Placeholders } from "./placeholders.ts";

const STEPS_BETWEEN_CLOCK_READS = 256;
const ROOM_OF_WORD = 8;

/** Each effect holds what was saved before it. Copies of those lists would grow with the square of a long command. */
interface SavingStep extends Pick<Saved, "paths" | "committed"> {
  readonly before: SavingStep | undefined;
  /** More paths, which count only if the rest of the command leaves their copies alone. */
  readonly copied?: () => readonly string[];
}

function gathered(last: SavingStep, list: "paths" | "committed"): string[] {
  const lists: (readonly string[])[] = [];
  for (let step: SavingStep | undefined = last; step; step = step.before)
    lists.push(list === "paths" && step.copied ? step.copied() : step[list]);
  return lists.reverse().flat();
}

/** A point to go back to after code that may not have run. */
export interface SavingMark {
  readonly saved: Saved | undefined;
  readonly takenBack: number;
}

/** What every part of one call's analysis shares: the effects so far, the pending disk and the budget. */
export class Analysis {
  readonly workspace: Workspace;
  readonly disk: PendingDisk;
  readonly placeholders: Placeholders = new Placeholders();
  readonly effects: Effect[] = [];
  /** For each folder, the names in it that have been deleted or moved away. */
  readonly removed: Map<string, Set<string>> = new Map();
  /** For each folder, a name in it that was last seen not to have been removed. */
  readonly survivors: Map<string, string> = new Map();
  /** The step at which each file was last read. */
  readonly lastRead: Map<string, number> = new Map();
  /** Scripts now being followed. One that runs itself adds nothing new. */
  readonly running: Set<string> = new Set();
  /** How often saved work has been brought back into harm's way. */
  takenBack = 0;
  /** What `git add` has staged, which a later `git commit` saves. */
  readonly staged: string[] = [];
  /** Process substitutions that read what is written to their path. */
  readonly pipes: Map<string, (data: string) => void> = new Map();
  /** The git settings that the command has set. */
  readonly gitSettings: Map<string, string> = new Map();
  /** The `.gitignore` files that the command has changed, each with the place of its last change among the effects. */
  readonly ignoreFiles: Map<string, number> = new Map();
  /** How many files have been copied aside or put back. */
  copies = 0;
  /** What had been saved before the present statement copied a folder. */
  unchecked: { readonly saved: Saved | undefined } | undefined;
  /** A glob was taken to match more than it may, which is safe for what it deletes and not for what it saves. */
  overReaches = false;
  putBacks: Map<Effect, PutBack> | undefined;
  /** The latest output that would be a backup, if it went straight into a file. */
  backup: Backup | undefined;
  /** Whether `contact` effects are wanted. */
  reportsContacts = false;
  /** The git branch that the command has switched to. */
  branch: string | undefined;
  saved: Saved | undefined;
  steps = 0;
  private readonly savingSteps = new WeakMap<Saved, SavingStep>();
  private depth = 0;
  private characters = 0;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.disk = new PendingDisk(workspace);
  }

  /** Call once for each turn of any loop whose length the input controls. */
  step(): void {
    if (++this.steps % STEPS_BETWEEN_CLOCK_READS !== 0) return;
    if (this.steps > LIMITS.steps) throw new LimitError("limit", `it takes over ${LIMITS.steps} steps to follow`);
    this.workspace.checkDeadline();
  }

  /** One command may have any number of effects, so they have a budget of their own. */
  record(effect: Effect): void {
    if ("path" in effect && effect.path.endsWith("/.gitignore") && /^(?:write|delete|move)$/.test(effect.kind))
      this.ignoreFiles.set(effect.path, this.effects.length);
    if (this.effects.push(effect) % STEPS_BETWEEN_CLOCK_READS === 0) this.workspace.checkDeadline();
    if (this.effects.length > LIMITS.effects) throw new LimitError("limit", `it has over ${LIMITS.effects} effects`);
  }

  /** Counts text that an expansion made against the budget. */
  produced(text: string): string {
    this.characters += text.length;
    this.listed(1);
    return text;
  }

  /** Counts words that were put in a list, where even an empty one takes room. */
  listed(words: number): void {
    this.characters += words * ROOM_OF_WORD;
    if (this.characters > LIMITS.expandedCharacters) throw new LimitError("limit", "it expands to too much text");
  }

  /** Follows something one level further in. Past a limit only that part is given up, so the rest is still judged. */
  nested<Result>(follow: () => Result): Result | undefined {
    if (this.depth >= LIMITS.nesting) {
      this.effects.push({ kind: "gap", gap: "limit", cause: `it is nested over ${LIMITS.nesting} levels deep` });
      return;
    }
    this.depth++;
    try {
      return follow();
    } finally {
      this.depth--;
    }
  }

  /** A stash is popped or dropped, after which nothing counts as saved. */
  takeBack(): void {
    this.saved = undefined;
    this.takenBack++;
  }

  markSaved(): SavingMark {
    return { saved: this.saved, takenBack: this.takenBack };
  }

  /** What may have been saved since the mark does not count. What may have been taken back does. */
  doubtSince({ saved, takenBack }: SavingMark): void {
    this.saved = takenBack === this.takenBack ? saved : undefined;
  }

  /** Whether everything that had been saved at one point still counts at a later one. */
  buildsOn(later: Saved | undefined, earlier: Saved | undefined): boolean {
    const wanted = earlier && this.savingSteps.get(earlier);
    let step = later && this.savingSteps.get(later);
    while (step && step !== wanted) step = step.before;
    return step === wanted;
  }

  save({ edits = false, untracked = false, paths = [], committed = [], copied }: Partial<Saved & SavingStep>): void {
    const analysis = this;
    const before = this.saved;
    const step: SavingStep = { paths, committed, copied, before: before && this.savingSteps.get(before) };
    this.saved = {
      edits: edits || before?.edits === true,
      untracked: untracked || before?.untracked === true,
      get paths() {
        return analysis.overReaches ? [] : gathered(step, "paths");
      },
      get committed() {
        return gathered(step, "committed");
      },
    };
    this.savingSteps.set(this.saved, step);
  }
}
