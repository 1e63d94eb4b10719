import { type Command, InvalidArgumentError } from "commander";
import { displayText } from "../common/display.ts";
import { startProxy } from "../integrations/proxy/index.ts";
import type { ProxyEvent } from "../integrations/proxy/passage.ts";
import { describeProblem } from "../policy/source.ts";
import { paintVerdict, print, printError } from "./terminal.ts";

interface Options {
  readonly port: number;
  readonly ollama?: string | true;
  readonly ollamaPort: number;
  readonly json?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

function printEvent({ method, target, decision: { decision, rule, reason } }: ProxyEvent, json?: boolean): void {
  if (json) print(JSON.stringify({ method, target: displayText(target), decision, rule, reason }));
  else if (rule !== null) print(`${paintVerdict(decision)} ${method} ${displayText(target)}`, reason);
}

async function proxy({ port, ollama, ollamaPort, json }: Options): Promise<void> {
  const running = await startProxy({
    port,
    ollama: ollama ? { upstream: ollama === true ? "127.0.0.1" : ollama, port: ollamaPort } : undefined,
    onDecision: (event) => printEvent(event, json),
  });
  const { url, ollamaUrl, config } = running;
  // The handlers go after the first signal, so that a second one ends the process at once.
  const stopped = new Promise<void>((resolve) => {
    const stop = (): void => {
      for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
  });
  for (const warning of config.warnings) printError(describeProblem(warning));
  if (!config.layers.some(({ policy }) => policy.egress))
    printError("No config file has an [egress] table, so every public host is allowed.");
  if (json) print(JSON.stringify({ proxy: url, ollama: ollamaUrl }));
  else {
    print("Listening. In the shell of the program to guard, run:");
    print(`  export http_proxy=${url} https_proxy=${url} HTTP_PROXY=${url} HTTPS_PROXY=${url}`);
    if (ollamaUrl) print(`  export OLLAMA_HOST=${ollamaUrl} no_proxy=127.0.0.1 NO_PROXY=127.0.0.1`);
  }
  await stopped;
  await running.close();
}

export function register(program: Command): void {
  program
    .command("proxy")
    .description("enforce the [egress] policy for programs whose traffic a hook cannot see")
    .option("--port <port>", "the loopback port of the HTTP and CONNECT proxy; 0 takes any free one", parsePort, 8877)
    .option("--ollama [address]", "also stand in front of an Ollama server (default: 127.0.0.1:11434)")
    .option("--ollama-port <port>", "the loopback port of that front", parsePort, 11_435)
    .option("--json", "print the addresses, and then each decision, as lines of JSON")
    .action(proxy);
}
