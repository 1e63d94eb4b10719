// The proxy's servers, on loopback only: their limits, the config that they follow, and shutting down.

import { once } from "node:events";
import http, { type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { AuditLog, auditOptions } from "../../audit/index.ts";
import { errorCode } from "../../common/errors.ts";
import { isLoopback } from "../../common/hosts.ts";
import { stateFolder } from "../../common/state-folder.ts";
import { FileLedger } from "../../egress/ledger.ts";
import { configFor, type LoadOptions } from "../../policy/load-config.ts";
import { describeProblem } from "../../policy/source.ts";
import { sweepStateWhenDue } from "../../storage/sweep.ts";
import { createWorkspace } from "../../workspace/index.ts";
import { endpointOfUrl, forward } from "./forward.ts";
import { type Network, SYSTEM_NETWORK } from "./network.ts";
import { front, ollamaUrl } from "./ollama.ts";
import type { ProxyLimits, Surroundings } from "./passage.ts";
import { refuseRequest, refuseTunnel } from "./refusal.ts";
import { tunnel } from "./tunnel.ts";

export interface ProxyOptions extends LoadOptions, Pick<Surroundings, "onDecision"> {
  /** 0 takes any free port. */
  readonly port: number;
  readonly ollama?: { readonly upstream: string; readonly port: number };
  readonly network?: Network;
  readonly limits?: Partial<ProxyLimits>;
}

export interface RunningProxy {
  readonly url: string;
  readonly ollamaUrl?: string;
  readonly config: Surroundings["config"];
  /** Takes no more connections, and cuts those that outlast the grace. */
  close(): Promise<void>;
}

const LIMITS: ProxyLimits = {
  connections: 1_024,
  connectMs: 10_000,
  headersMs: 30_000,
  idleMs: 600_000,
  graceMs: 5_000,
};
const CONFIG_LIFE_MS = 1_000;

/** Gives what is in force now. Like a hook, the proxy follows edits to the config with no restart. */
function follow(options: ProxyOptions, limits: ProxyLimits, ollama: URL | undefined): () => Surroundings {
  const { cwd = process.cwd(), network = SYSTEM_NETWORK, onDecision } = options;
  let latest: { around: Surroundings; at: number } | undefined;
  return () => {
    if (latest && performance.now() - latest.at < CONFIG_LIFE_MS) return latest.around;
    const workspace = createWorkspace({ ...options, cwd });
    const config = configFor(workspace, { ...options, cwd });
    const log = config.audit.enabled ? new AuditLog(auditOptions(config, workspace.env)) : undefined;
    const ledger = new FileLedger(stateFolder(workspace.home), "proxy");
    sweepStateWhenDue(stateFolder(workspace.home));
    const around = {
      config,
      workspace,
      log,
      ledger,
      network,
      limits,
      onDecision,
      ollama: ollama && endpointOfUrl(ollama),
    };
    latest = { around, at: performance.now() };
    return around;
  };
}

class Listener {
  readonly server: Server;
  private readonly sockets = new Set<Socket>();
  private readonly limits: ProxyLimits;

  constructor(limits: ProxyLimits, handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>) {
    this.limits = limits;
    const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
      response.once("close", () => this.server.listening || this.server.closeIdleConnections());
      try {
        await handle(request, response);
      } catch (error) {
        refuseRequest(response, error);
      }
    };
    // An upload may take as long as it likes, while it keeps moving.
    const timeouts = { headersTimeout: limits.headersMs, connectionsCheckingInterval: limits.headersMs / 4 };
    this.server = http.createServer({ ...timeouts, requestTimeout: 0 }, answer).on("checkContinue", answer);
    this.server.maxConnections = limits.connections;
    // Later than the upstream's own timeout, which can still say why.
    this.server.timeout = limits.idleMs + 2 * limits.connectMs;
    this.server.on("connection", (socket) => {
      this.sockets.add(socket);
      socket.on("error", () => undefined).once("close", () => this.sockets.delete(socket));
    });
  }

  async listen(port: number): Promise<string> {
    try {
      await once(this.server.listen(port, "127.0.0.1"), "listening");
    } catch (error) {
      throw errorCode(error) === "EADDRINUSE" ? new Error(`Port ${port} is in use. Choose another.`) : error;
    }
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    const cut = setTimeout(() => {
      for (const socket of this.sockets) socket.destroy();
    }, this.limits.graceMs);
    await new Promise((resolve) => this.server.close(resolve));
    clearTimeout(cut);
  }
}

/** Throws if the config has a mistake or a port is taken. */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const limits = { ...LIMITS, ...options.limits };
  const upstream = options.ollama && ollamaUrl(options.ollama.upstream);
  const around = follow(options, limits, upstream);
  const { config } = around();
  if (config.problems.length > 0) throw new Error(config.problems.map(describeProblem).join("\n"));

  const proxy = new Listener(limits, (request, response) => forward(around(), request, response));
  proxy.server.on("connect", async (request: IncomingMessage, client: Socket, early: Buffer) => {
    try {
      await tunnel(around(), request.url ?? "", client, early);
    } catch (error) {
      refuseTunnel(client, error);
    }
  });
  const ollama = upstream && new Listener(limits, (request, response) => front(around(), upstream, request, response));
  const stop = (): Promise<unknown> => Promise.all([proxy.close(), ollama?.close()]);
  try {
    const url = await proxy.listen(options.port);
    const frontUrl = await ollama?.listen(options.ollama?.port ?? 0);
    if (frontUrl && upstream && isLoopback(endpointOfUrl(upstream).host) && upstream.port === new URL(frontUrl).port)
      throw new Error(`The Ollama front would forward to itself. Give the real server's address.`);
    const close = async (): Promise<void> => {
      await stop();
      around().log?.checkpoint();
    };
    return { url, ollamaUrl: frontUrl, config, close };
  } catch (error) {
    await stop();
    throw error;
  }
}
