// A lock between processes. Each one puts an empty file, its claim, in the lock's folder and then lists the folder.
// Whoever sees no other claim holds the lock; of two at once, at least one sees the other and steps back.
// A claim's name is never used again, so clearing away a dead process's claim cannot remove a live one.
import { errorCode } from "../common/errors.ts";
import { pause } from "../common/pause.ts";
import { claimState, newClaim } from "./claimant.ts";
import { makePrivateFolder, PRIVATE_FILE, unlessMissing } from "./files.ts";

const fs = process.getBuiltinModule("node:fs");

const PATIENCE_MS = 3_000;
/** A queue that keeps moving is worth this many times the patience that one holder gets. */
const QUEUE_FACTOR = 10;
const LONGEST_PAUSE_MS = 64;

export class LockError extends Error {
  override readonly name = "LockError";
}

export interface LockOptions {
  /** How long one holder may keep us waiting. */
  readonly patienceMs?: number;
}

/**
 * Runs `action` while no other thread or process runs one under the same `folder`. It is not re-entrant. Do not call it
 * under `withTimeLimit`, whose timeout skips the release.
 */
export function withLock<T>(folder: string, action: () => T, { patienceMs = PATIENCE_MS }: LockOptions = {}): T {
  const claim = acquire(folder, patienceMs);
  try {
    return action();
  } finally {
    withdraw(folder, claim);
  }
}

function acquire(folder: string, patienceMs: number): string {
  const began = Date.now();
  let blocking = { claim: "", since: began };
  let rival: string | undefined;
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    if (rival === undefined) {
      const claim = stake(folder);
      let holds = false;
      try {
        rival = findRival(folder, claim);
        holds = rival === undefined;
      } finally {
        if (!holds) withdraw(folder, claim);
      }
      if (rival === undefined) return claim;
    }
    const now = Date.now();
    if (rival !== blocking.claim) blocking = { claim: rival, since: now };
    if (now - blocking.since > patienceMs || now - began > patienceMs * QUEUE_FACTOR) {
      throw new LockError(`Process ${Number.parseInt(rival, 10)} has not released the lock ${folder}.`);
    }
    pause(Math.random() * pauseMs);
    // Waiters only look until the way is clear, so that they do not keep turning each other back.
    rival = findRival(folder);
  }
}

function stake(folder: string): string {
  const claim = newClaim();
  const create = (): void => fs.closeSync(fs.openSync(`${folder}/${claim}`, "wx", PRIVATE_FILE));
  try {
    create();
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    makePrivateFolder(folder);
    create();
  }
  return claim;
}

function withdraw(folder: string, claim: string): void {
  unlessMissing(() => fs.unlinkSync(`${folder}/${claim}`));
}

function findRival(folder: string, own?: string): string | undefined {
  for (const name of unlessMissing(() => fs.readdirSync(folder)) ?? []) {
    if (name === own) continue;
    const state = claimState(name);
    if (state === "live") return name;
    if (state === "abandoned") withdraw(folder, name);
  }
  return undefined;
}
