import type { Command } from "commander";
import { draftPolicy } from "../integrations/mcp/draft.ts";
import { printJson } from "./terminal.ts";
import { wholeNumber } from "./whole-number.ts";

export function register(program: Command): void {
  program
    .command("draft-policy")
    .description("start an MCP server, and print a starting policy for its tools")
    .argument("<server...>", "the command that starts the server, after --")
    .option("--timeout <seconds>", "how long the server has to list its tools", wholeNumber(1, 3_600), 60)
    .option("--json", "print JSON, without the comments")
    .passThroughOptions()
    .action(async ([command = "", ...args]: string[], { timeout, json }: { timeout: number; json?: boolean }) => {
      const { policy, yaml } = await draftPolicy({ command, args }, { timeoutMs: timeout * 1_000 });
      if (json) printJson(policy);
      else process.stdout.write(yaml);
    });
}
