// MCP's stdio framing: one message a line, kept as bytes so that it can be passed on untouched.
import type { Readable, Writable } from "node:stream";

const NEWLINE = 0x0a;
const LONGEST_MESSAGE = 128 * 2 ** 20;

/** Each line with its ending. Throws for one over the limit. */
export async function* linesOf(stream: Readable): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let length = 0;
  for await (const data of stream as AsyncIterable<Buffer | string>) {
    const chunk = typeof data === "string" ? Buffer.from(data) : data;
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      const part = chunk.subarray(start, end);
      start = end;
      length += part.length;
      if (length > LONGEST_MESSAGE) throw new Error("An MCP message is over the limit of 128 MiB.");
      parts.push(part);
      if (part.at(-1) !== NEWLINE) break;
      const line = parts.length === 1 ? part : Buffer.concat(parts);
      parts = [];
      length = 0;
      yield line;
    }
  }
  if (length > 0) yield Buffer.concat(parts);
}

/** Resolves once the reader has room for more, or has gone. */
export function send(stream: Writable, line: Buffer | string): Promise<void> | undefined {
  if (!stream.writable) return;
  let taken: (() => void) | undefined;
  if (stream.write(line, () => taken?.())) return;
  return new Promise((resolve) => {
    taken = resolve;
  });
}
