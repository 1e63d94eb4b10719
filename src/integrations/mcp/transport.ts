// The gateway as a transport for the `Client` of either generation of the official SDK.
import { PassThrough } from "node:stream";
import { type Gateway, type GatewayOptions, startGateway } from "./gateway.ts";
import { linesOf, send } from "./lines.ts";
import { lineOf, parseLine } from "./messages.ts";

export class GatewayTransport {
  onclose?(): void;
  onerror?(error: Error): void;
  onmessage?(message: object): void;
  private readonly options: GatewayOptions;
  private readonly input = new PassThrough();
  private gateway: Gateway | undefined;

  constructor(options: GatewayOptions) {
    this.options = options;
  }

  async start(): Promise<void> {
    const output = new PassThrough();
    this.gateway = await startGateway(this.options, { input: this.input, output });
    const deliver = async (): Promise<void> => {
      for await (const line of linesOf(output))
        for (const each of parseLine(line)?.messages ?? []) this.onmessage?.(each);
    };
    Promise.all([deliver(), this.gateway.exited.finally(() => output.end())])
      .catch((error: Error) => this.onerror?.(error))
      .finally(() => this.onclose?.());
  }

  async send(message: object): Promise<void> {
    if (!this.input.writable) throw new Error("The gateway has closed.");
    await send(this.input, lineOf(message));
  }

  async close(): Promise<void> {
    await this.gateway?.stop();
  }
}
