// Who claims a lock, written as a file name, and whether they still run.
import { errorCode } from "../common/errors.ts";
import { hostName } from "../common/host-name.ts";
import { randomName, unlessMissing } from "./files.ts";

const fs = process.getBuiltinModule("node:fs");

/** How long a claim stands when its maker cannot be told from a dead one. Locks are held for milliseconds. */
const LEASE_MS = 60_000;
const UNKNOWN_START = "0";
const CLAIM = /^(\d+)\.(\d+)\.(\d+)\.[a-z\d]*@(.*)$/;

interface Task {
  readonly id: string;
  /** In clock ticks since boot, which tells a task from a later one with the same id. */
  readonly start: string;
  readonly exited: boolean;
}

let self: (Task & { readonly space: string }) | undefined;

/** Linux only. A thread has an entry of its own, so a terminated worker is seen to be gone. */
function readTask(id: string): Task | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${id}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return {
      id: stat.slice(0, stat.indexOf(" ")),
      start: fields[19] ?? "",
      exited: fields[0] === "Z" || fields[0] === "X",
    };
  } catch {
    return undefined;
  }
}

function identifySelf(): NonNullable<typeof self> {
  const task = process.platform === "linux" ? readTask("thread-self") : undefined;
  const namespace = task && unlessMissing(() => fs.readlinkSync("/proc/self/ns/pid"));
  // Ids mean something only on one host and in one container.
  const space = `${hostName()}${namespace ?? ""}`.replace(/[^\w-]/g, "_").slice(-100);
  return { ...(task ?? { id: String(process.pid), start: UNKNOWN_START, exited: false }), space };
}

/** A file name that no other claim has had or will have. */
export function newClaim(): string {
  self ??= identifySelf();
  return `${self.id}.${self.start}.${Date.now()}.${randomName()}@${self.space}`;
}

export function claimState(name: string): "live" | "abandoned" | "not a claim" {
  const [, id, start, made, space] = CLAIM.exec(name) ?? [];
  if (id === undefined) return "not a claim";
  self ??= identifySelf();
  const byLease = Math.abs(Date.now() - Number(made)) > LEASE_MS ? "abandoned" : "live";
  if (space !== self.space) return byLease;
  const task = start === UNKNOWN_START ? undefined : readTask(id);
  if (task) return task.start === start && !task.exited ? "live" : "abandoned";
  try {
    process.kill(Number(id), 0);
  } catch (error) {
    if (errorCode(error) === "ESRCH") return "abandoned";
  }
  return byLease;
}
