// Looking names up and connecting. A connection is made to an address that has been checked, never to a name.

import { lookup } from "node:dns/promises";
import { once } from "node:events";
import net, { type Socket } from "node:net";
import { errorMessage } from "../../common/errors.ts";
import { failure } from "./refusal.ts";

export interface Network {
  resolve(name: string): Promise<readonly string[]>;
  connect(address: string, port: number): Socket;
}

/** How long an address gets when there is another to try. */
const ATTEMPT_MS = 2_000;

export const SYSTEM_NETWORK: Network = {
  resolve: async (name) => (await lookup(name, { all: true })).map(({ address }) => address),
  connect: (host, port) => net.connect({ host, port, allowHalfOpen: true, noDelay: true }),
};

export const unbracketed = (host: string): string => host.replace(/^\[|\]$/g, "");

async function within<Value>(ms: number, what: string, work: Promise<Value>): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(failure(504, `${what} took over ${ms} ms.`)), ms);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

export async function addressesOf(network: Network, host: string, ms: number): Promise<readonly string[]> {
  if (net.isIP(unbracketed(host))) return [host];
  const found = network.resolve(host).catch((error) => {
    throw failure(502, `${host} could not be looked up: ${errorMessage(error)}`);
  });
  return within(ms, `Looking up ${host}`, found);
}

export async function connectToAny(
  network: Network,
  addresses: readonly string[],
  port: number,
  ms: number,
): Promise<Socket> {
  const deadline = Date.now() + ms;
  let last: unknown = failure(502, "The host has no address.");
  for (const [at, address] of addresses.entries()) {
    const left = deadline - Date.now();
    if (left <= 0) break;
    // An error that comes before the next listener does must not end the process.
    const socket = network.connect(unbracketed(address), port).on("error", () => undefined);
    try {
      const patience = at < addresses.length - 1 ? Math.min(ATTEMPT_MS, left) : left;
      await within(patience, `Connecting to ${address}`, once(socket, "connect"));
      return socket;
    } catch (error) {
      socket.destroy();
      last = error;
    }
  }
  throw last;
}
