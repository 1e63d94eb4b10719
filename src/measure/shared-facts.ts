// Workspace facts that last for many checks. Nothing that is replayed runs, so the disk stays as it is.
import path from "node:path";
import { LIMITS, LimitError } from "../common/limits.ts";
import type { Repository, Workspace } from "../model/workspace.ts";
import { type Disk, realDisk } from "../workspace/disk.ts";
import { createWorkspace } from "../workspace/index.ts";
import { GitRepository } from "../workspace/repository.ts";
import { filesOverDisk } from "./files-over-disk.ts";

/** What is known is dropped after this many checks or projects, so that memory stays bounded. */
const MOST_USES = 50_000;
const MOST_PROJECTS = 16;

export class SharedFacts {
  private readonly env: Workspace["env"];
  private readonly disk: Disk;
  private readonly projects = new Map<string, Workspace>();
  private uses = 0;
  private deadline = 0;

  constructor(env: Workspace["env"], disk: Disk = realDisk) {
    this.env = env;
    this.disk = disk;
  }

  /** Facts in which these texts exist, by their paths from `folder`. */
  withFiles(files: Readonly<Record<string, string>>, folder: string): SharedFacts {
    const workspace = this.workspace(folder);
    const placed = Object.entries(files).map(
      ([name, text]) => [workspace.realPath(path.resolve(folder, name).replaceAll(path.sep, "/")), text] as const,
    );
    return new SharedFacts(this.env, filesOverDisk(new Map(placed), this.disk));
  }

  /** The project's facts, with the time for one check from now. */
  workspace(project: string): Workspace {
    this.deadline = Date.now() + LIMITS.deadlineMs;
    if (++this.uses % MOST_USES === 0 || this.projects.size > MOST_PROJECTS) this.projects.clear();
    const workspace = this.projects.get(project) ?? this.open(project);
    this.projects.set(project, workspace);
    return workspace;
  }

  private open(project: string): Workspace {
    const workspace = createWorkspace({ cwd: project, env: this.env, disk: this.disk });
    const find = workspace.repository.bind(workspace);
    const repositories = new Map<string, Repository>();
    const timeLeft = (): number => this.deadline - Date.now();
    return Object.assign(workspace, {
      checkDeadline(): void {
        if (timeLeft() < 0) throw new LimitError("deadline", "the time for one check ran out");
      },
      repository(inside: string): Repository | undefined {
        const root = find(inside)?.root;
        if (root === undefined) return;
        if (!repositories.has(root)) repositories.set(root, new GitRepository(root, workspace, timeLeft));
        return repositories.get(root);
      },
    });
  }
}
