// The gateway: one MCP server, started as a child, behind one session of a shield.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import path from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { displayText } from "../../common/display.ts";
import type { Shield } from "../../engine/shield.ts";
import type { SessionOptions } from "../../engine/shield-options.ts";
import { redact } from "../../secrets/values.ts";
import { BaseFolder } from "./base-folder.ts";
import { linesOf } from "./lines.ts";
import { ToolLock } from "./lock.ts";
import { Relay } from "./relay.ts";
import { commandLine, type ServerCommand, startServer } from "./server-process.ts";

export interface GatewayOptions extends ServerCommand, Pick<SessionOptions, "actor" | "context" | "approval"> {
  readonly shield: Shield;
  /** What a rule's `server` is compared with. Defaults to the name that the server gives itself. */
  readonly name?: string;
  /** The path of the file that pins the server's tools. */
  readonly lock?: string;
  /** The server's key in that file. Defaults to its command. */
  readonly lockKey?: string;
  /** Gateways with one session id and one store share their taint and limits. Defaults to a new session. */
  readonly session?: string;
  /** Defaults to a line on stderr. */
  readonly onWarning?: (message: string) => void;
}

export interface Gateway {
  /** The server's exit code, or 0 if the gateway had to end it. By then no process of the server's is left. */
  readonly exited: Promise<number>;
  stop(): Promise<number>;
}

/** After the client has gone: how long a server has to answer what is left, and then to exit. */
const ANSWER_MS = 30_000;
const EXIT_MS = 1_000;
const LAST_WORDS_MS = 5_000;

const pause = (ms: number): Promise<void> => delay(ms, undefined, { ref: false });

function assertMayStart(options: GatewayOptions): void {
  const command = commandLine(options);
  for (const { source, policy } of options.shield.config.layers) {
    if (policy.mcp?.allowed_servers?.includes(command) === false)
      throw new Error(`mcp.allowed_servers in ${source} does not list "${displayText(command)}".`);
    const named = policy.rules?.find(({ server }) => server !== undefined);
    // Otherwise a server could slip out from under the rule by renaming itself.
    if (named && options.name === undefined)
      throw new Error(`The rule ${named.name} is for the server "${named.server}", so give this one a name (--name).`);
  }
}

/** Starts the server and relays between it and a client's streams. Rejects, with nothing left running, if it cannot. */
export async function startGateway(
  options: GatewayOptions,
  { input, output }: { input: Readable; output: Writable } = { input: process.stdin, output: process.stdout },
): Promise<Gateway> {
  const { shield, name, actor, context, approval, session: id = randomUUID() } = options;
  const { onWarning = (text: string) => process.stderr.write(`agent-shield: ${text}\n`) } = options;
  assertMayStart(options);
  const lockKey = redact(options.lockKey ?? commandLine(options));
  const lock = options.lock === undefined ? undefined : new ToolLock(path.resolve(options.lock), lockKey);
  const server = await startServer(options);
  const session = { id, server: name, actor, context, approval, mcp: true };
  const warn = (text: string): void => void onWarning(displayText(text, 800));
  const relay = new Relay({
    shield,
    session,
    client: output,
    server: server.input,
    folder: new BaseFolder(options),
    lock,
    warn,
  });
  const stopping = new AbortController();
  output.on("error", () => stopping.abort());

  const hearClient = async (): Promise<number> => {
    for await (const line of linesOf(input)) await relay.fromClient(line);
    await relay.calls.finish();
    server.input.end();
    const deadline = Date.now() + ANSWER_MS;
    while (relay.unanswered.size > 0 && Date.now() < deadline && !stopping.signal.aborted) await pause(20);
    await pause(EXIT_MS);
    return 0;
  };
  const hearServer = async (): Promise<number> => {
    for await (const line of linesOf(server.output)) await relay.fromServer(line);
    return Promise.race([server.exited, pause(EXIT_MS).then(() => 1)]);
  };
  const run = async (): Promise<number> => {
    const heard = hearServer();
    try {
      return await Promise.race([hearClient(), heard, server.exited, once(stopping.signal, "abort").then(() => 0)]);
    } finally {
      const isAbrupt = stopping.signal.aborted;
      stopping.abort();
      input.destroy();
      await server.stop();
      // Its last replies may still be on their way to the client.
      await Promise.race([heard.catch(() => undefined), pause(isAbrupt ? 0 : LAST_WORDS_MS)]);
      server.output.destroy();
      void relay.calls.finish();
      if (options.session === undefined)
        await shield
          .session({ id })
          .end()
          .catch(() => undefined);
    }
  };
  const exited = run();
  return {
    exited,
    stop() {
      stopping.abort();
      return exited;
    },
  };
}
