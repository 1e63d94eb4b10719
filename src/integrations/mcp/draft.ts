// A starting policy, from the tools that a server lists. None of them is called.

import { displayText } from "../../common/display.ts";
import { VERSION } from "../../common/version.ts";
import type { PolicyFile } from "../../policy/file.ts";
import { linesOf, send } from "./lines.ts";
import { nameOf } from "./lock.ts";
import { ENVELOPE, errorLine, isId, messageLine, objectAt, parseLine } from "./messages.ts";
import { Requests } from "./requests.ts";
import { commandLine, type ServerCommand, startServer } from "./server-process.ts";

const LONGEST_COMMENT = 200;
const METHOD_NOT_FOUND = -32601;

async function fetchTools(command: ServerCommand, timeoutMs: number): Promise<unknown[]> {
  const server = await startServer(command);
  const requests = new Requests((line) => send(server.input, line));
  const waiting = new AbortController();
  const giveUp = (why: string): void => waiting.abort(new Error(`${command.command} ${why}.`));
  const timer = setTimeout(giveUp, timeoutMs, `did not list its tools in ${timeoutMs / 1000} s`);
  const listen = async (): Promise<void> => {
    for await (const line of linesOf(server.output)) {
      for (const message of parseLine(line)?.messages ?? []) {
        const { id, method } = message;
        if (requests.takes(message) || method === undefined || !isId(id)) continue;
        const reply =
          method === "ping" ? messageLine({ id, result: {} }) : errorLine(id, METHOD_NOT_FOUND, "Unsupported.");
        await send(server.input, reply);
      }
    }
    giveUp("ended before it listed its tools");
  };
  listen().catch((error: unknown) => waiting.abort(error));
  const clientInfo = { name: "agent-shield", version: VERSION };
  // Some servers list more tools to a client that can do more.
  const capabilities = { elicitation: {}, sampling: {}, roots: {} };
  try {
    const params = await requests
      .send("initialize", { protocolVersion: "2025-11-25", capabilities, clientInfo }, waiting.signal)
      .then(
        async () => {
          await send(server.input, messageLine({ method: "notifications/initialized" }));
          // Lets a server that adds tools after the handshake do so.
          await requests.send("ping", {}, waiting.signal).catch(() => undefined);
          return {};
        },
        () => ({
          _meta: {
            [ENVELOPE.version]: "2026-07-28",
            [ENVELOPE.client]: clientInfo,
            [ENVELOPE.capabilities]: capabilities,
          },
        }),
      );
    return await requests.listTools(params, waiting.signal);
  } finally {
    clearTimeout(timer);
    await server.stop();
  }
}

/** JSON text is YAML, once all that a terminal or a YAML reader might act on is escaped. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export interface Draft {
  readonly policy: PolicyFile;
  /** The same, with what the server says of each tool in comments. */
  readonly yaml: string;
}

/** What a server says of its tools is not trusted: every one starts as `untrusted` and `external`. */
export async function draftPolicy(
  server: ServerCommand,
  { timeoutMs = 60_000 }: { timeoutMs?: number } = {},
): Promise<Draft> {
  const listed = new Map((await fetchTools(server, timeoutMs)).map((tool) => [nameOf(tool), objectAt(tool)]));
  const names = [...listed.keys()].sort();
  const command = commandLine(server);
  const limits = { max_tool_calls: 1_000, max_identical_calls: 500 };
  const labels = ["untrusted", "external"] as const;
  const entries = names.flatMap((name) => {
    const { description, annotations = {} } = listed.get(name) ?? {};
    const hints = Object.entries(objectAt(annotations)).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    const comments = [typeof description === "string" ? description : "", hints.join(", ")].filter(Boolean);
    return [
      ...comments.map((comment) => `  # ${displayText(comment, LONGEST_COMMENT)}`),
      `  ${quoted(name)}: { labels: [${labels.join(", ")}] }`,
    ];
  });
  const yaml = [
    "# A starting point. Give each tool the labels that are true of it:",
    "#   untrusted: strangers can write what it returns",
    "#   confidential: what it returns must not leak",
    "#   external: it reaches outside",
    "# The comments on the tools are the server's own words.",
    "version: 2",
    "extends: strict",
    `limits: { max_tool_calls: ${limits.max_tool_calls}, max_identical_calls: ${limits.max_identical_calls} }`,
    "mcp:",
    `  allowed_servers: [${quoted(command)}]`,
    names.length > 0 ? "tools:" : "tools: {}",
    ...entries,
    "",
  ].join("\n");
  const tools = Object.fromEntries(names.map((name) => [name, { labels }]));
  return { policy: { version: 2, extends: "strict", limits, mcp: { allowed_servers: [command] }, tools }, yaml };
}
