// Starting an MCP server, and making sure that it ends with us, together with whatever it started.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { spawn } from "cross-spawn";
import { errorCode, errorMessage } from "../../common/errors.ts";

export interface ServerCommand {
  readonly command: string;
  readonly args?: readonly string[];
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export interface ServerProcess {
  readonly input: Writable;
  readonly output: Readable;
  /** The exit code, as a shell would give it. */
  readonly exited: Promise<number>;
  /** Ends the server and all that it started, by force if need be. */
  stop(): Promise<void>;
}

const PATIENCE_MS = 1_000;
const OWN_SECRETS = /^AGENT_SHIELD_(?:KEY|STORE|TOKEN)$/;
/** Its input ends when we do, even if we are killed outright. */
const REAPER = 'read -r _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';
const hasGroups = process.platform !== "win32";

export const commandLine = ({ command, args = [] }: ServerCommand): string => [command, ...args].join(" ");

/** Whether any process was there to get it. */
function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

export async function startServer({ command, args = [], env, cwd }: ServerCommand): Promise<ServerProcess> {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SECRETS.test(name)));
  const child = spawn(command, args, {
    cwd,
    env: { ...inherited, ...env },
    stdio: ["pipe", "pipe", "inherit"],
    detached: hasGroups,
    windowsHide: true,
  });
  await once(child, "spawn").catch((error: unknown) => {
    const cause =
      errorCode(error) === "ENOENT" ? `no such program${cwd ? ` or folder ${cwd}` : ""}` : errorMessage(error);
    throw new Error(`Cannot start ${command}: ${cause}.`);
  });
  const { pid, stdin, stdout } = child;
  if (pid === undefined || stdin === null || stdout === null) throw new Error(`Cannot start ${command}.`);
  const reaper = hasGroups
    ? spawn("/bin/sh", ["-c", REAPER, String(pid)], { stdio: ["pipe", "ignore", "ignore"], detached: true })
    : undefined;
  // An image with no shell does without the reaper, and a server that has gone is noticed by its exit.
  for (const emitter of [reaper, stdin]) emitter?.on("error", () => undefined);
  const { signals } = process.getBuiltinModule("node:os").constants;
  const exited = new Promise<number>((resolve) => {
    child.on("exit", (code, signal) => resolve(code ?? 128 + (signal ? signals[signal] : 0)));
    child.on("error", () => resolve(127));
  });
  const stop = async (): Promise<void> => {
    stdin.destroy();
    if (!hasGroups && child.exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    if (hasGroups && signalGroup(pid, "SIGTERM")) {
      for (const end = Date.now() + PATIENCE_MS; signalGroup(pid, 0) && Date.now() < end;) await delay(10);
      signalGroup(pid, "SIGKILL");
    }
    await exited;
    reaper?.kill("SIGKILL");
  };
  return { input: stdin, output: stdout, exited, stop };
}
