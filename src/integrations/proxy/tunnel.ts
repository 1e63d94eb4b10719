// CONNECT: bytes pass both ways once the target, its address and the site that the client greets have been checked.
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import { endpointOf, isWorkedOut } from "../../egress/endpoint.ts";
import { type Greeting, greetingIn } from "./greeting.ts";
import { filtering, searching } from "./inspection.ts";
import { Passage, type Surroundings } from "./passage.ts";
import { failure } from "./refusal.ts";

const LONGEST_GREETING = 32_768;

/** Holds the client's bytes back until its greeting is whole. Anything but TLS is also searched for secrets. */
function checking(passage: Passage): (chunk: Buffer) => Buffer | undefined {
  const search = searching((text) => passage.checkSecrets(text));
  let held = Buffer.alloc(0);
  let greeting: Greeting | undefined;
  return (chunk) => {
    if (greeting) return greeting.isTls ? chunk : search(chunk);
    held = Buffer.concat([held, chunk]);
    greeting = greetingIn(held);
    if (greeting === undefined) {
      if (held.length > LONGEST_GREETING) throw new Error("The greeting is too long.");
      return undefined;
    }
    for (const name of greeting.names) passage.checkLists({ ...passage.endpoint, host: endpointOf(name).host });
    return greeting.isTls ? held : search(held);
  };
}

export async function tunnel(around: Surroundings, target: string, client: Socket, early: Buffer): Promise<void> {
  const { host, port = 0 } = endpointOf(target);
  if (!/^[^/?#@\\]+:\d+$/.test(target) || !isWorkedOut(host) || port < 1 || port > 65_535)
    throw failure(400, "CONNECT takes a host and a port, such as example.com:443.");
  const passage = new Passage(around, "CONNECT", `${host}:${port}`, { host, port });
  passage.checkLists();
  passage.checkSecrets(target);
  const upstream = await passage.connect();
  const close = (): void => {
    client.destroy();
    upstream.destroy();
  };
  if (client.destroyed) return close();
  client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
  client.unshift(early);
  client.setTimeout(around.limits.idleMs, close);
  upstream.setTimeout(around.limits.idleMs, close);
  // Each side may finish sending and still listen, so only a failure ends both.
  pipeline(client, filtering(checking(passage)), upstream, (error) => error && close());
  pipeline(upstream, client, (error) => error && close());
}
