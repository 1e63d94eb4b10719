// Sessions in Redis, for replicas that must share taint and limits.

import { randomBytes, randomUUID } from "node:crypto";
import { errorMessage } from "../common/errors.ts";
import { NEW_SESSION, parseSession, type SessionState } from "../session/state.ts";
import type { SessionChange, SessionStore } from "../session/store.ts";
import { SESSION_SECONDS } from "./http/expiring-store.ts";
import { loadPeer } from "./peer.ts";

export interface RedisStoreOptions {
  /** What every key starts with. Defaults to `{agent-shield}:`. */
  readonly prefix?: string;
  /** A session that is idle for this long is forgotten. Defaults to 30 days. */
  readonly ttlSeconds?: number;
  /** How long a command may take before its calls are denied. Defaults to 2,000. */
  readonly timeoutMs?: number;
}

export interface RedisStore extends SessionStore {
  key(): string;
  close(): void;
}

/**
 * KEYS: the session, the shared key. ARGV: our key, the lifetime, and to write: the revision read, the next, the state.
 * Gives the revision and state as they now are, or nothing after a write. An emptied Redis gets the key back.
 */
const EXCHANGE = `
if redis.call("GET", KEYS[2]) ~= ARGV[1] and not redis.call("SET", KEYS[2], ARGV[1], "NX") then
  return redis.error_reply("ERR the shared key has been replaced, so this process must be restarted")
end
local held = redis.call("HMGET", KEYS[1], "revision", "state")
if ARGV[3] == (held[1] or "") then
  redis.call("HSET", KEYS[1], "revision", ARGV[4], "state", ARGV[5])
  held = {}
end
redis.call("EXPIRE", KEYS[1], ARGV[2])
return held`;
const MOST_CONFLICTS = 200;

type Command = (...words: string[]) => Promise<unknown>;
type Held = [revision: string | null, state: string | null] | [];

interface Waiting {
  readonly change: SessionChange<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Runs changes one after another. What each of them is told must wait until the state is stored. */
function applyAll(before: SessionState, batch: readonly Waiting[]): { state: SessionState; replies: (() => void)[] } {
  let state = before;
  const replies = batch.map(({ change, resolve, reject }) => {
    try {
      const changed = change(state);
      state = changed.state;
      return () => resolve(changed.result);
    } catch (error) {
      return () => reject(error);
    }
  });
  return { state, replies };
}

/** A session's updates from this process go as one write, so that only replicas compete, however many calls there are. */
function updater(exchange: (id: string, ...write: string[]) => Promise<Held>): SessionStore["update"] {
  const queues = new Map<string, Waiting[]>();
  const commit = async (id: string, batch: readonly Waiting[]): Promise<void> => {
    let [revision, text] = await exchange(id);
    for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
      const before = revision ? parseSession(text ?? "") : NEW_SESSION;
      const { state, replies } = applyAll(before, batch);
      const held = state === before ? [] : await exchange(id, revision ?? "", randomUUID(), JSON.stringify(state));
      if (held.length === 0) return replies.forEach((reply) => void reply());
      [revision, text] = held;
    }
    throw new Error("too many replicas are changing the session at once");
  };
  const drain = async (id: string, queue: Waiting[]): Promise<void> => {
    while (queue.length > 0) {
      const batch = queue.splice(0);
      await commit(id, batch).catch((error: unknown) => batch.forEach(({ reject }) => void reject(error)));
    }
    queues.delete(id);
  };
  return <Result>(id: string, change: SessionChange<Result>) =>
    new Promise<Result>((resolve, reject) => {
      const queue = queues.get(id) ?? [];
      queue.push({ change, resolve: resolve as Waiting["resolve"], reject });
      if (queues.has(id)) return;
      queues.set(id, queue);
      void drain(id, queue);
    });
}

function within<Value>(ms: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Redis did not answer in ${ms} ms`)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Rejects if Redis cannot be reached now. Later it reconnects by itself, and until it has, every update fails. */
export async function connectRedisStore(url: string, options: RedisStoreOptions = {}): Promise<RedisStore> {
  const { prefix = "{agent-shield}:", ttlSeconds = SESSION_SECONDS, timeoutMs = 2_000 } = options;
  if (!URL.canParse(url) || !/^rediss?:$/.test(new URL(url).protocol))
    throw new TypeError("The store must be a redis:// or rediss:// URL.");
  if (!Number.isSafeInteger(ttlSeconds) || ttlSeconds < 1)
    throw new TypeError("A session's lifetime must be a whole number of seconds, 1 or more.");
  const { createClient } = await loadPeer<typeof import("@redis/client")>("@redis/client");
  let key: string | undefined;
  const client = createClient({
    url,
    disableOfflineQueue: true,
    commandsQueueMaxLength: 100_000,
    socket: { reconnectStrategy: (tries) => key !== undefined && Math.min(50 * 2 ** tries, 1_000) },
  });
  const command: Command = (...words) => within(timeoutMs, client.sendCommand(words));
  const offerKey = (offered: string): Promise<unknown> => command("SET", `${prefix}key`, offered, "NX");
  const close = (): void => void (client.isOpen && client.destroy());
  // Each command reports its own failure.
  client.on("error", () => undefined);
  client.on("ready", () => key && offerKey(key).catch(() => undefined));
  try {
    await within(Math.max(timeoutMs, 5_000), client.connect());
    await offerKey(randomBytes(32).toString("hex"));
    key = String(await command("GET", `${prefix}key`));
  } catch (error) {
    close();
    throw new Error(`Cannot use Redis at ${new URL(url).host}: ${errorMessage(error) || "it cannot be reached"}`);
  }
  const shared = key;
  const nameOf = (id: string): string => `${prefix}session:${id}`;
  const exchange = (id: string, ...write: string[]): Promise<Held> =>
    command("EVAL", EXCHANGE, "2", nameOf(id), `${prefix}key`, shared, String(ttlSeconds), ...write) as Promise<Held>;
  return {
    update: updater(exchange),
    delete: async (id) => void (await command("DEL", nameOf(id))),
    key: () => shared,
    close,
  };
}
