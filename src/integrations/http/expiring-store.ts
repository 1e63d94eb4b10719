// Sessions in the memory of a process that runs for months, and whose callers may never end them.
import { NEW_SESSION, type SessionState } from "../../session/state.ts";
import type { SessionChange, SessionStore } from "../../session/store.ts";

export const SESSION_SECONDS: number = 30 * 24 * 3_600;
const MOST_SESSIONS = 1_000_000;
const SWEEP_MS = 1_000;

export class ExpiringStore implements SessionStore {
  /** The longest idle come first. */
  private readonly sessions = new Map<string, { state: SessionState; expires: number }>();
  private readonly lifetimeMs: number;
  private readonly most: number;
  private nextSweep = 0;

  constructor(ttlSeconds: number = SESSION_SECONDS, most: number = MOST_SESSIONS) {
    this.lifetimeMs = ttlSeconds * 1_000;
    this.most = most;
  }

  update<Result>(id: string, change: SessionChange<Result>): Result {
    const now = Date.now();
    if (now >= this.nextSweep) this.sweep(now);
    const { state, result } = change(this.sessions.get(id)?.state ?? NEW_SESSION);
    if (state === NEW_SESSION) return result;
    // Making room would wipe out a live session's taint.
    if (!this.sessions.delete(id) && this.sessions.size >= this.most)
      throw new Error(`it is at its limit of ${this.most} sessions`);
    this.sessions.set(id, { state, expires: now + this.lifetimeMs });
    return result;
  }

  delete(id: string): void {
    this.sessions.delete(id);
  }

  private sweep(now: number): void {
    this.nextSweep = now + SWEEP_MS;
    for (const [id, { expires }] of this.sessions) {
      if (expires > now) break;
      this.sessions.delete(id);
    }
  }
}
