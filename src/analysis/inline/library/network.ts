// HTTP requests and sockets.
import { UNKNOWN } from "../../../common/unknown.ts";
import { sendRequest } from "../../network.ts";
import { dictionaryOf, isA, stream, type Thing, textOf, type Value } from "../values.ts";
import type { Call, Handler } from "./call.ts";

const BODY_OPTIONS = ["data", "json", "body", "files", "content", "form", "Content"];

function headerLines(headers: Value | undefined): string {
  return isA("dictionary", headers)
    ? [...headers.entries].map(([name, value]) => `${name}: ${textOf(value)}`).join("\n")
    : textOf(headers);
}

/** Sends a request, whose other parts are in the call's options. What is written to the response is more body. */
export function request(call: Call, method: string | undefined, url: string, body?: Value, headers?: Value): Thing {
  const data = [body, ...BODY_OPTIONS.map((name) => call.option(name))]
    .flatMap((part) => (part === undefined || part === false ? [] : textOf(part)))
    .join("\n");
  const query = textOf(call.option("params"));
  const parts = {
    url: query === "" ? url : `${url}?${query}`,
    method: textOf(call.option("method") ?? method ?? (data === "" ? "GET" : "POST")).toUpperCase(),
    headers: [headers, call.option("headers"), call.option("auth"), call.option("cookies")]
      .map(headerLines)
      .filter(Boolean)
      .join("\n"),
  };
  return stream(sendRequest(call.context, { ...parts, body: data }), (more) =>
    sendRequest(call.context, { ...parts, body: more }),
  );
}

/** The address of a request: its first argument, or the parts that its options give. */
export function addressOf(call: Call): string {
  const host = call.option("hostname", "host");
  return host === undefined ? call.text(0, "url") : `https://${textOf(host)}${textOf(call.option("path"))}`;
}

/** `get(url, options)` and `post(url, body, options)`, for each method of each client. */
export function httpMethods(clients: string): Record<string, Handler> {
  const handler =
    (method: string): Handler =>
    (call) => {
      const hasBody = method.startsWith("p");
      const sent = hasBody ? call.with([call.args[0] ?? UNKNOWN, ...call.args.slice(2)]) : call;
      const [, second] = call.args;
      const isOptions =
        isA("dictionary", second) && ["headers", "body", "json", "content"].some((name) => second.entries.has(name));
      return call.yielding(
        request(isOptions ? call : sent, method, call.text(0, "url"), hasBody && !isOptions ? second : undefined),
      );
    };
  const names = (method: string): string =>
    clients
      .split(" ")
      .map((client) => `${client}.${method}`)
      .join(" ");
  return Object.fromEntries(
    ["get", "head", "delete", "post", "put", "patch"].map((method) => [names(method), handler(method)]),
  );
}

/** A request that is made now and sent later. Its parts become the options of the call that sends it. */
export const preparing =
  (method?: string): Handler =>
  (call) =>
    dictionaryOf([
      ["url", call.option("url") ?? call.args[0] ?? UNKNOWN],
      ["data", call.args[1] ?? false],
      ["headers", call.args[2] ?? dictionaryOf([])],
      ...(method === undefined ? [] : [["method", method] as const]),
      ...call.named,
    ]);

/** A socket, which may be connected later. */
export function socket(call: Call, host?: string): Thing {
  let address = UNKNOWN;
  const made: Thing = {
    is: "thing",
    name: "Socket",
    text: UNKNOWN,
    write: (body) => sendRequest(call.context, { url: address, body }),
  };
  connections.set(made, (to) => {
    address = to;
    made.text = sendRequest(call.context, { url: to });
  });
  call.process.hasSocket = true;
  if (host !== undefined) connect(made, host);
  return made;
}

/** A client of a mail, file or WebSocket server. */
export function client(call: Call): Thing {
  const url = call.text(0, "host", "url");
  const text = sendRequest(call.context, { url });
  return { is: "thing", name: "Client", text, write: (body) => sendRequest(call.context, { url, body }) };
}

export const sending: Handler = ({ self, args }) => {
  if (isA("thing", self)) self.write?.(args.map((arg) => textOf(arg)).join("\n"));
};

const connections = new WeakMap<Thing, (host: string) => void>();

export function connect(value: Value | undefined, host: string): void {
  if (isA("thing", value)) connections.get(value)?.(host);
}

/** The host in `(host, port)`. */
export function hostIn(address: Value | undefined): string {
  return textOf((isA("list", address) ? address.items[0] : address) ?? UNKNOWN);
}

/** A name that is looked up reaches the name servers of its domain. */
export const lookingUp: Handler = (call) => sendRequest(call.context, { url: call.text(0) });
