import os from "node:os";
import type { Command } from "commander";
import { stateFolder } from "../common/state-folder.ts";
import { commandApproval, type GatewayConfig, loadGatewayConfig, startGateway } from "../integrations/mcp/index.ts";
import { FileSessionStore } from "../session/file-store.ts";
import { type ShieldFlags, withShield, withShieldFlags } from "./service.ts";

interface Flags extends ShieldFlags, Pick<GatewayConfig, "name" | "lock" | "session"> {
  readonly config?: string;
  readonly approveWith?: string;
}

async function gateway([command, ...args]: string[], { config, approveWith, ...flags }: Flags): Promise<void> {
  if ((command === undefined) === (config === undefined))
    throw new Error("Name the server in one way: as a command after --, or in a file given to --config.");
  const file: GatewayConfig = config === undefined ? { command: command ?? "", args } : loadGatewayConfig(config);
  const options = { ...file, ...flags };
  const approver = approveWith === undefined ? file.approveWith : [approveWith];
  const shared = options.session === undefined ? undefined : new FileSessionStore(stateFolder(os.homedir()));
  await withShield(options, shared, async (shield, ending) => {
    const over = new AbortController();
    // A client that has gone must not end this process before the server is stopped and the log is signed.
    process.stdout.removeAllListeners("error");
    const running = await startGateway({
      ...options,
      shield,
      approval: approver && commandApproval(approver, over.signal),
    });
    process.exitCode = await Promise.race([running.exited, ending.then(running.stop)]).finally(() => over.abort());
  });
}

export function register(program: Command): void {
  const command = program
    .command("gateway")
    .description("stand between an MCP client and a server, and check every tool call")
    .argument("[server...]", "the command that starts the server, after --")
    .option("--config <file>", "a gateway.yaml that names the server, in place of a command");
  withShieldFlags(command)
    .option("--lock <file>", "pin the server's tools in this file, and withdraw any that change")
    .option("--name <name>", "the server's name, for rules")
    .option("--session <id>", "share taint and limits with other gateways that have this id")
    .option("--approve-with <program>", "ask this program when the client cannot ask the user")
    .passThroughOptions()
    .addHelpText("after", "\nExits with the server's code, or 2 for an error.")
    .action(gateway);
}
