// The Ollama front: inference and listing pass, model management needs leave, and any other route is refused.
import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP, type Socket } from "node:net";
import tls from "node:tls";
import { hostOf, isLoopback } from "../../common/hosts.ts";
import { endpointOf } from "../../egress/endpoint.ts";
import type { OllamaAction } from "../../policy/file.ts";
import { objection } from "../../policy/finding.ts";
import { endpointOfUrl, relay } from "./forward.ts";
import { unbracketed } from "./network.ts";
import { Passage, type Surroundings } from "./passage.ts";
import { failure } from "./refusal.ts";

/** Matched as written, so a path with dots, escapes or doubled slashes fits none. */
const ROUTES: readonly (readonly [route: RegExp, needs?: OllamaAction])[] = [
  [/^(?:GET|HEAD) \/(?:api\/(?:version|tags|ps|status)|v1\/models(?:\/\w[\w.:-]*)?)?$/],
  [/^POST \/api\/(?:generate|chat|embed|embeddings|show)$/],
  [/^POST \/v1\/(?:chat\/completions|completions|embeddings|responses|messages)$/],
  [/^OPTIONS (?:\/\w+)+$/],
  [/^POST \/api\/pull$/, "pull"],
  [/^POST \/api\/push$/, "push"],
  [/^POST \/api\/create$|^(?:HEAD|POST) \/api\/blobs\/sha256[:-][\da-f]{64}$/, "create"],
  [/^POST \/api\/copy$/, "copy"],
  [/^DELETE \/api\/delete$/, "delete"],
];
const USUAL_REGISTRY = "registry.ollama.ai";
const LONGEST_ORDER = 2 ** 20;

/** Takes what `OLLAMA_HOST` takes: a URL, or a host with or without a port. */
export function ollamaUrl(written: string): URL {
  const text = written.trim();
  const hasScheme = text.includes("://");
  const whole = hasScheme ? text : `http://${text.replace(/^:/, "127.0.0.1:")}`;
  if (!/^https?:/i.test(whole) || !URL.canParse(whole))
    throw new Error(`"${written}" is not the address of an Ollama server, such as http://127.0.0.1:11434.`);
  const url = new URL(whole);
  if (!hasScheme && !/:\d+(?:\/|$)/.test(text)) url.port = "11434";
  return url;
}

async function readOrder(request: IncomingMessage, response: ServerResponse): Promise<object> {
  if (request.headers.expect !== undefined) response.writeContinue();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LONGEST_ORDER) throw failure(413, `The request is over ${LONGEST_ORDER} bytes long.`);
    chunks.push(chunk);
  }
  try {
    return Object(JSON.parse(Buffer.concat(chunks).toString()));
  } catch {
    throw failure(400, "The request is not JSON.");
  }
}

/** Ollama fetches from, or uploads to, the host that a name such as `host/namespace/model` starts with. */
function registriesOf(order: object, action: OllamaAction): string[] {
  // Go reads keys in any letter case.
  const key = action === "create" ? /^from$/i : /^(?:model|name)$/i;
  return Object.entries(order).flatMap(([name, model]) => {
    if (!key.test(name) || typeof model !== "string" || model === "") return [];
    if (model.split("/").length > 2) return model;
    // A new model usually starts from one that is already there.
    return action === "create" ? [] : USUAL_REGISTRY;
  });
}

export async function front(
  around: Surroundings,
  upstream: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { url = "", method = "", headers } = request;
  const [path = ""] = url.split("?", 1);
  const passage = new Passage(around, method, upstream.origin + path, endpointOfUrl(upstream));
  const refuse = (reason: string, instead?: string): void =>
    passage.check([objection("egress.ollama", "deny", reason, { instead })]);
  // Ollama makes this check itself, against web pages that point their own name here, but it will see our Host header.
  if (!isLoopback(hostOf(headers.host ?? "")))
    passage.check([objection("egress.ollama", "deny", "The request is addressed to another host.")], true);
  const [route, action] = ROUTES.find(([pattern]) => pattern.test(`${method} ${path}`)) ?? [];
  if (route === undefined) refuse(`${method} ${path} is not one of Ollama's routes for inference.`);
  if (action && !around.config.egress.ollamaAllow.includes(action))
    refuse(`Manages Ollama's models (${action}).`, `The user can add "${action}" to egress.ollama_allow.`);

  let body: string | undefined;
  if (action && /\/(?:pull|push|create)$/.test(path)) {
    const order = await readOrder(request, response);
    for (const registry of registriesOf(order, action))
      passage.checkLists(endpointOf(registry.includes("://") ? registry : `https://${registry}`));
    // Written afresh, so that Ollama reads just what was checked, even if a key came twice.
    body = JSON.stringify(order);
  }
  const connect = async (): Promise<Socket> => {
    const socket = await passage.connect(true);
    const host = unbracketed(passage.endpoint.host);
    return upstream.protocol === "https:" ? tls.connect({ socket, host, servername: isIP(host) ? "" : host }) : socket;
  };
  const base = upstream.pathname.replace(/\/$/, "");
  await relay(request, response, { passage, host: upstream.host, path: base + url, connect, body });
}
