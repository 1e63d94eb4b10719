// Real MCP clients, connected through the built gateway in a throw-away home.
import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { CHECKOUT, createSandbox, executable } from "../../support/sandbox.ts";

const reference = (name: string) => path.join(CHECKOUT, `node_modules/@modelcontextprotocol/${name}/dist/index.js`);
export const FILESYSTEM = [process.execPath, reference("server-filesystem")];
export const EVERYTHING = [process.execPath, reference("server-everything")];
export const NOTES = [process.execPath, path.join(import.meta.dirname, "notes-server.mjs")];
export const RAW = [process.execPath, path.join(import.meta.dirname, "raw-server.mjs")];

/** `modern` is the v2 client on protocol 2026-07-28. */
export type Generation = "v1" | "v2" | "modern";
type Answer = { action: "accept" | "decline" | "cancel"; content?: Record<string, string | boolean> };
interface Connection {
  generation?: Generation;
  env?: Record<string, string>;
  /** A folder that the v2 client offers as its root. */
  root?: string;
  answer?: (message: string) => Answer | Promise<Answer>;
}

export const YES: Answer = { action: "accept", content: { approve: true } };
export const asking = (tool: string) => ({ rules: [{ name: "careful", tool, outcome: "ask", risk: "low" }] });

export function createGatewaySandbox() {
  const sandbox = createSandbox();
  const at = (name: string) => path.join(sandbox.project, name);
  const policy = (keys: object) => {
    fs.writeFileSync(at("policy.json"), JSON.stringify(keys));
    return ["--policy", at("policy.json")];
  };
  const received = () =>
    fs.existsSync(at("calls.txt")) ? fs.readFileSync(at("calls.txt"), "utf8").split("\n").slice(0, -1) : [];

  async function connect(args: string[], { generation = "v2", env, root, answer }: Connection = {}) {
    const launch = {
      command: process.execPath,
      args: [executable("agent-shield"), "gateway", ...args],
      cwd: sandbox.project,
      env: { ...sandbox.env, ...env },
      stderr: "ignore" as const,
      maxBufferSize: 2 ** 26,
    };
    const info = { name: "test", version: "1.0.0" };
    const capabilities = { ...(answer && { elicitation: {} }), ...(root && { roots: {} }) };
    let client: Client;
    if (generation === "v1") {
      const old = new OldClient(info, { capabilities });
      if (answer) old.setRequestHandler(ElicitRequestSchema, ({ params }) => answer(params.message));
      await old.connect(new OldTransport(launch));
      client = old as unknown as Client;
    } else {
      const versionNegotiation = generation === "modern" ? { mode: { pin: "2026-07-28" } } : undefined;
      client = new Client(info, { capabilities, versionNegotiation });
      if (answer) client.setRequestHandler("elicitation/create", ({ params }) => answer(params.message));
      if (root) client.setRequestHandler("roots/list", () => ({ roots: [{ uri: `file://${root}` }] }));
      await client.connect(new StdioClientTransport(launch));
    }
    onTestFinished(() => client.close());
    const call = async (name: string, values: Record<string, unknown> = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: values });
      const text = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
      return isError ? `error: ${text}` : text;
    };
    const names = async () => (await client.listTools()).tools.map(({ name }) => name);
    return { client, call, names };
  }
  return { ...sandbox, at, policy, received, connect };
}
