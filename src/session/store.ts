import { NEW_SESSION, type SessionState } from "./state.ts";

export type Awaitable<Value> = Value | Promise<Value>;

/** Pure, so that a store may run it again after a conflict. Giving back the same state means that nothing changed. */
export type SessionChange<Result> = (state: SessionState) => { readonly state: SessionState; readonly result: Result };

export interface SessionStore {
  /** Reads, decides and writes as one step, which no other update to that session may split. */
  update<Result>(id: string, change: SessionChange<Result>): Awaitable<Result>;
  delete(id: string): Awaitable<void>;
  /** A secret that all who share the store agree on, for fingerprints and canaries. */
  key?(): string;
}

export class MemorySessionStore implements SessionStore {
  private readonly states = new Map<string, SessionState>();

  update<Result>(id: string, change: SessionChange<Result>): Result {
    const before = this.states.get(id) ?? NEW_SESSION;
    const { state, result } = change(before);
    if (state !== before) this.states.set(id, state);
    return result;
  }

  delete(id: string): void {
    this.states.delete(id);
  }
}
