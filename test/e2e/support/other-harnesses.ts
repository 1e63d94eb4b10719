// Drives the pinned Codex, Gemini CLI, Copilot CLI and OpenCode. Scripts must be harmless even if the guard fails.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { writeFiles } from "../../support/project.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { type Call, startModelMock, type Turn } from "./model-mock.ts";

const MODULES = path.join(import.meta.dirname, "../others/node_modules");
const CPU = process.arch === "arm64" ? "aarch64" : "x86_64";
const CODEX = `${MODULES}/@openai/codex-linux-${process.arch}/vendor/${CPU}-unknown-linux-musl/bin/codex`;
/** An MCP server with one tool, which gives back its argument. */
const NOTES = { command: process.execPath, args: [path.join(import.meta.dirname, "notes-server.mjs")] };

export interface Driver {
  shell(command: string): Call;
  write(file: string, content: string): Call;
  /** A call to the MCP server's tool. */
  note(text: string): Call;
  /** Writes the harness's own settings, and gives its command line and variables. */
  start(sandbox: Sandbox, url: string, prompt: string): { command: string[]; env?: Record<string, string> };
}

export const DRIVERS = {
  codex: {
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    write: (file, content) => ({
      tool: "apply_patch",
      input: `*** Begin Patch\n*** Add File: ${file}\n+${content}\n*** End Patch\n`,
    }),
    note: (text) => ({ namespace: "mcp__notes", tool: "get_note", input: { text } }),
    start: (_, url, prompt) => ({
      command: [
        ...[CODEX, "exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"],
        ...[
          'model="gpt-5.5"',
          'model_provider="mock"',
          `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses"}`,
          `mcp_servers.notes={command="${NOTES.command}",args=["${NOTES.args}"],required=true,default_tools_approval_mode="approve"}`,
          "analytics.enabled=false",
          "check_for_update_on_startup=false",
          "features.plugins=false",
        ].flatMap((setting) => ["-c", setting]),
        prompt,
      ],
    }),
  },
  gemini: {
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
    note: (text) => ({ tool: "mcp_notes_get_note", input: { text } }),
    start({ home, project }, url, prompt) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        mcpServers: { notes: NOTES },
      };
      writeFiles(home, { ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }) });
      writeFiles(project, { ".gemini/settings.json": JSON.stringify(settings) });
      const program = `${MODULES}/@google/gemini-cli/bundle/gemini.js`;
      return {
        command: [process.execPath, program, "-m", "gemini-2.5-flash", "--yolo", "-p", prompt],
        env: { GEMINI_API_KEY: "not-a-key", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" },
      };
    },
  },
  copilot: {
    shell: (command) => ({ tool: "bash", input: { command, description: "A step" } }),
    write: (file, file_text) => ({ tool: "create", input: { path: file, file_text } }),
    note: (text) => ({ tool: "notes-get_note", input: { text } }),
    start({ home, project }, url, prompt) {
      writeFiles(home, {
        ".copilot/config.json": JSON.stringify({ trustedFolders: [project] }),
        ".copilot/mcp-config.json": JSON.stringify({ mcpServers: { notes: { ...NOTES, tools: ["*"] } } }),
      });
      return {
        command: [`${MODULES}/@github/copilot-linux-${process.arch}/copilot`, "--allow-all", "-p", prompt],
        env: { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: "mock" },
      };
    },
  },
  opencode: {
    shell: (command) => ({ tool: "bash", input: { command, description: "A step" } }),
    write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
    note: (text) => ({ tool: "notes_get_note", input: { text } }),
    start({ project }, url, prompt) {
      const options = { baseURL: `${url}/v1`, apiKey: "not-a-key" };
      const settings = {
        model: "mock/mock",
        provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { mock: { tool_call: true } } } },
        permission: "allow",
        mcp: { notes: { type: "local", command: [NOTES.command, ...NOTES.args] } },
      };
      return {
        command: [`${MODULES}/opencode-linux-${process.arch}/bin/opencode`, "run", prompt],
        env: {
          PWD: project,
          OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
          OPENCODE_DISABLE_MODELS_FETCH: "true",
          OPENCODE_DISABLE_AUTOUPDATE: "true",
          OPENCODE_DISABLE_DEFAULT_PLUGINS: "true",
          // Or it would spend a minute trying to install its plugin types.
          npm_config_offline: "true",
        },
      };
    },
  },
} satisfies Record<string, Driver>;

/** Does what the user does in Codex's `/hooks`: records the hash of each hook as trusted. */
export async function trustCodexHooks({ home, project, env }: Sandbox) {
  const child = spawn(CODEX, ["app-server"], { cwd: project, env, stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(child, "close");
  onTestFinished(() => void child.kill("SIGKILL"));
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  for await (const line of readline.createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: "hooks/list", params: { cwds: [project] } });
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks)
      fs.appendFileSync(`${home}/.codex/config.toml`, `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    child.kill("SIGKILL");
  }
  await closed;
}

export async function runHarness(driver: Driver, sandbox: Sandbox, turns: readonly Turn[], prompt = "Go.") {
  const { url, told, requests } = await startModelMock(turns);
  const { command, env } = driver.start(sandbox, url, prompt);
  const [program = "", ...args] = command;
  const child = spawn(program, args, {
    cwd: sandbox.project,
    env: { ...sandbox.env, SHELL: "/bin/bash", TMPDIR: fs.mkdtempSync(path.join(sandbox.home, "tmp-")), ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  if (code !== 0 || told.length !== turns.length)
    throw new Error(`The harness exited with ${code} after ${told.length} calls: ${stdout}${stderr}`);
  return { told, requests };
}
