// The part of OpenClaw's plugin API that the guard uses. Members that older hosts lack are optional.
import type { JsonObject } from "./harness.ts";

export interface HostContext {
  readonly agentId?: string;
  readonly sessionKey?: string;
  readonly sessionId?: string;
  readonly runId?: string;
  /** What started the turn: `user`, `cron`, `heartbeat` and so on. */
  readonly trigger?: string;
  readonly inputProvenance?: { readonly kind: string };
}

export interface SessionEntry {
  readonly sessionId?: string;
  /** The key of the session that started this subagent. */
  readonly spawnedBy?: string;
  readonly spawnedCwd?: string;
  readonly spawnedWorkspaceDir?: string;
  readonly forkSource?: { readonly sessionId: string };
}

export type Handler = (event: JsonObject, ctx: HostContext) => object | undefined;

export interface PluginApi {
  readonly config: unknown;
  readonly runtime: {
    readonly agent: {
      resolveAgentWorkspaceDir(config: unknown, agentId: string): string;
      readonly session?: {
        getSessionEntry?(address: { agentId?: string; sessionKey: string }): SessionEntry | undefined;
      };
    };
  };
  on(hook: string, handler: Handler, options?: { priority: number }): void;
  registerTrustedToolPolicy?(policy: { id: string; description: string; evaluate: Handler }): void;
  registerAgentToolResultMiddleware?(handler: Handler, options: { runtimes: readonly string[] }): void;
}
