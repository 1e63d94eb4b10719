// An official MCP client talks to the filesystem server through the gateway. The denied write leaves no file.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { Shield } from "agent-shield";
import { GatewayTransport } from "agent-shield/mcp";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gateway-example-"));
const server = fileURLToPath(import.meta.resolve("@modelcontextprotocol/server-filesystem/dist/index.js"));
const shield = Shield.fromPolicy({ paths: [{ match: "*.lock", outcome: "deny" }] }, { audit: false });

const client = new Client({ name: "example", version: "1.0.0" });
await client.connect(new GatewayTransport({ shield, command: process.execPath, args: [server, folder], cwd: folder }));
for (const name of ["notes.txt", "deps.lock"]) {
  const { isError } = await client.callTool({ name: "write_file", arguments: { path: name, content: "hello" } });
  console.log(`${name}: ${isError ? "denied" : "written"}`);
}
await client.close();

console.log(`On disk: ${fs.readdirSync(folder)}`);
fs.rmSync(folder, { recursive: true });
