import path from "node:path";
import type { Command } from "commander";
import { displayText } from "../common/display.ts";
import { isWithin, lineage } from "../common/paths.ts";
import { showPath } from "../common/places.ts";
import type { Workspace } from "../model/workspace.ts";
import { counted } from "../report/words.ts";
import { DAY_MS } from "../storage/sweep.ts";
import { planRestore, type RestoreOptions, type Step } from "../undo/plan.ts";
import { isChange, restore } from "../undo/restore.ts";
import type { Header, Snapshot } from "../undo/snapshot.ts";
import { listSnapshots, readSnapshot, storeOf, wasRestored } from "../undo/store.ts";
import { createWorkspace } from "../workspace/index.ts";
import { confirm, hasTerminal, paint, print, printJson } from "./terminal.ts";

const STEPS_SHOWN = 40;
const ACTION_STYLES = { skip: "red", replace: "yellow", create: "green" } as const;

interface Options {
  readonly list?: boolean;
  readonly all?: boolean;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly to?: string;
  readonly json?: boolean;
}

function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    // It may be the very folder that was deleted.
    return process.env.PWD ?? "/";
  }
}

/** A project that has gone, or has lost its .git, is found from a folder inside it or from the one that held it. */
function ofThisProject(headers: readonly Header[], workspace: Workspace): Header[] {
  const here = workspace.project;
  const own = headers.filter(({ project }) => project === here);
  if (own.length > 0 || workspace.repository(here)?.root === here) return own;
  return headers.filter(({ project }) =>
    workspace.kind(project) === undefined
      ? isWithin(project, here) || isWithin(here, project)
      : isWithin(here, project) && !isWithin(workspace.home, project),
  );
}

function summary({ id, time, project, before, files, stashes, bytes, shortfall }: Header): object {
  return { id, time, project, before, files, stashes, bytes, shortfall: shortfall ?? null };
}

function describe({ id, time, before, files, stashes, shortfall }: Header): string {
  const when = new Date(time).toLocaleString("sv");
  const stashed = `${stashes} ${stashes === 1 ? "stash" : "stashes"}`;
  const held = [files > 0 && counted(files, "file"), stashes > 0 && stashed, shortfall && "incomplete"].filter(Boolean);
  return `${paint("cyan", id)}  ${when}  ${displayText(`${held.join(", ")}  before: ${before}`)}`;
}

function list(headers: readonly Header[], { all, json }: Options, workspace: Workspace): void {
  const own = ofThisProject(headers, workspace);
  const shown = all || own.length === 0 ? headers : own;
  if (json) {
    printJson(shown.map(summary));
    return;
  }
  if (headers.length === 0) print("There are no snapshots.");
  for (const project of new Set(shown.map((header) => header.project))) {
    const lines = shown.filter((header) => header.project === project).map((header) => `  ${describe(header)}`);
    print(paint("bold", displayText(project)), ...lines);
  }
  if (shown.length < headers.length) print(`Other projects have ${headers.length - shown.length} more: add --all.`);
}

function choose(id: string | undefined, headers: readonly Header[], options: RestoreOptions): Snapshot {
  const { store, workspace } = options;
  if (id !== undefined) {
    const [match, another] = headers.filter((header) => header.id.startsWith(id.trim().toLowerCase()));
    if (match && !another) return readSnapshot(store, match);
    throw new Error(
      `${match ? "Several snapshots start with" : "There is no snapshot"} ${id}. See agent-shield undo --list --all.`,
    );
  }
  const own = ofThisProject(headers, workspace);
  if (own[0] === undefined) throw new Error("This project has no snapshot. See agent-shield undo --list --all.");
  // A call that the user turned down leaves a snapshot of files that are all still there.
  const tookEffect = (header: Header): boolean =>
    wasRestored(store, header) ||
    planRestore(readSnapshot(store, header), { store, workspace }).some(({ action }) => action !== "unchanged");
  return readSnapshot(store, own.find(tookEffect) ?? own[0]);
}

/** What is skipped or replaced comes first. */
function describeSteps(steps: readonly Step[], workspace: Workspace, most: number): string[] {
  const lines = Object.entries(ACTION_STYLES).flatMap(([action, style]) =>
    steps
      .filter((step) => step.action === action)
      .map(({ item, note }) => {
        const name = item.kind === "stash" ? `stash "${item.title}"` : showPath(item.path, workspace);
        const suffix = item.kind === "folder" ? "/" : item.kind === "link" ? ` -> ${item.target}` : "";
        return `  ${paint(style, action.padEnd(7))}  ${displayText(`${name}${suffix}${note ? ` (${note})` : ""}`, 1_000)}`;
      }),
  );
  return lines.length > most
    ? [...lines.slice(0, most), `  and ${lines.length - most} more (--dry-run lists all)`]
    : lines;
}

/** A deleted folder's clean files were not kept, and git restore would discard the edits that have just come back. */
function adviceOnCleanFiles(steps: readonly Step[]): string[] {
  const workspace = createWorkspace({ cwd: "/", deadlineMs: DAY_MS });
  const made = steps.filter(({ item, action }) => item.kind === "folder" && action === "create");
  const folders = new Set(made.map(({ item }) => item.path));
  const isMissing = (file: string): boolean =>
    lineage(file).some((folder) => folders.has(folder)) && workspace.kind(file) === undefined;
  return [...new Set([...folders].map((folder) => workspace.repository(folder)))].flatMap((repository) =>
    repository?.trackedFiles()?.some(isMissing)
      ? `Git holds the files that are still missing. In ${displayText(repository.root)}, run: git checkout-index -aq`
      : [],
  );
}

async function undo(id: string | undefined, options: Options): Promise<void> {
  const { yes = false, dryRun = false, json = false } = options;
  // The guard reads a word such as --list as an option, so it must not count as a folder here.
  if (options.to?.startsWith("-")) throw new Error("--to needs a folder.");
  const cwd = workingFolder();
  const workspace = createWorkspace({ cwd, deadlineMs: DAY_MS });
  const store = storeOf(workspace.home);
  const headers = listSnapshots(store);
  if (options.list) return list(headers, options, workspace);

  const to = options.to && workspace.realPath(path.resolve(cwd, options.to).replaceAll(path.sep, "/"));
  const how = { store, workspace, to: to || undefined, unattended: yes };
  const snapshot = choose(id, headers, how);
  const planned = planRestore(snapshot, how);
  if (!json) {
    const lacking = snapshot.shortfall ? [`It lacks some of the work: ${displayText(snapshot.shortfall)}.`] : [];
    print(
      describe(snapshot),
      ...lacking,
      ...describeSteps(planned, workspace, yes && !dryRun ? STEPS_SHOWN : Infinity),
    );
  }
  const isWanted = planned.some(isChange) && !dryRun;
  const isAgreed = isWanted && (yes || (!json && hasTerminal() && (await confirm("Restore these?"))));
  const { steps, replaced } = isAgreed ? restore(snapshot, how) : { steps: planned, replaced: undefined };
  const skipped = steps.filter(({ action }) => action === "skip");
  process.exitCode = !dryRun && (skipped.length > 0 || isWanted !== isAgreed) ? 1 : 0;

  if (json) {
    const changes = steps.flatMap(({ item: { kind, path }, action, note }) =>
      action === "unchanged" ? [] : { action, kind, path, note },
    );
    printJson({ snapshot: summary(snapshot), restored: isAgreed, changes, replaced: replaced ?? null });
  } else if (isAgreed) {
    print(`Restored ${counted(steps.filter(isChange).length, "item")}.`, ...adviceOnCleanFiles(steps));
    if (replaced) print(`What was replaced is kept: agent-shield undo ${replaced} brings it back.`);
    if (skipped.length > 0) print("Not restored (try --to FOLDER):", ...describeSteps(skipped, workspace, STEPS_SHOWN));
  } else if (isWanted) print(`Nothing was changed. To restore, run: agent-shield undo ${snapshot.id} --yes`);
  else if (steps.every(({ action }) => action === "unchanged")) print("Everything in it is already in place.");
  else if (!dryRun) print("Nothing could be restored. Try --to FOLDER.");
}

export function register(program: Command): void {
  program
    .command("undo")
    .description("restore unsaved work that an agent's call destroyed")
    .argument("[id]", "a snapshot, or the start of its id (default: this project's latest)")
    .option("--list", "show this project's snapshots, or all if it has none")
    .option("--all", "with --list, show every project's")
    .option("--yes", "restore without asking")
    .option("--dry-run", "only show what would be restored")
    .option("--to <folder>", "restore under this folder instead")
    .option("--json", "print JSON; nothing is restored without --yes")
    .addHelpText("after", "\nExits 0, 1 if something was left unrestored, and 2 on an error.")
    .action(undo);
}
