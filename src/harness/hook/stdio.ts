// A hook's stdin and stdout, by file descriptor: loading Node's streams would cost more than the whole check.
import { errorCode } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { isObject } from "../../common/objects.ts";
import { pause } from "../../common/pause.ts";
import type { JsonObject } from "../harness.ts";

const fs = process.getBuiltinModule("node:fs");

const STDIN_WAIT_MS = 3_000;
const CHUNK_BYTES = 65_536;

interface PipeBinding {
  binding(name: "pipe_wrap"): { Pipe: new (type: number) => { open(descriptor: number): number } };
}

/** A blocked read cannot be timed out. This is the call that `process.stdin` makes to unblock it, without the stream. */
function unblockStdin(): void {
  if (process.platform === "win32") return;
  try {
    process.noDeprecation = true;
    new ((process as unknown as PipeBinding).binding("pipe_wrap").Pipe)(0).open(0);
  } catch {
    // Reads then block, and the harness's own timeout refuses the call.
  }
}

/** Repeats a read or write for as long as the other end is not ready. Undefined when the time runs out. */
function whenReady(transfer: () => number, until: number): number | undefined {
  for (let pauseMs = 0.05; Date.now() < until; pauseMs = Math.min(2 * pauseMs, 10)) {
    try {
      return transfer();
    } catch (error) {
      const code = errorCode(error);
      // Windows reports a closed pipe as an error.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN" && code !== "EINTR") throw error;
      pause(pauseMs);
    }
  }
  return undefined;
}

function readStdin(): { text: string; ended: boolean } {
  unblockStdin();
  const until = Date.now() + STDIN_WAIT_MS;
  let buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  let size = 0;
  let tooLong = false;
  for (;;) {
    if (size === buffer.length) {
      // Input past the limit is read and dropped, so that the harness does not meet a closed pipe.
      tooLong ||= size > LIMITS.stdinBytes;
      if (tooLong) size = 0;
      else buffer = Buffer.concat([buffer], Math.min(8 * size, LIMITS.stdinBytes + 1));
    }
    const count = whenReady(() => fs.readSync(0, buffer, size, buffer.length - size, null), until);
    if (!count && tooLong) throw new Error(`stdin is over the limit of ${LIMITS.stdinBytes / 2 ** 20} MB`);
    // Trimming also takes off a byte order mark.
    if (!count) return { text: buffer.subarray(0, size).toString().trim(), ended: count === 0 };
    size += count;
  }
}

/** Throws an error that names the cause when there is no event to read. A busy harness may send one whole, and close late. */
export function readEvent(): JsonObject {
  const { text, ended } = readStdin();
  let event: unknown;
  try {
    event = JSON.parse(text);
  } catch {
    if (!ended) throw new Error(`stdin did not end within ${STDIN_WAIT_MS / 1000} seconds`);
    // The parser's own message quotes the input, which may hold a secret.
    throw new Error(text === "" ? "stdin is empty" : "stdin is not JSON in UTF-8");
  }
  if (!isObject(event)) throw new Error("stdin is not a JSON object");
  return event;
}

export function writeAnswer(answer: object): void {
  const bytes = Buffer.from(`${JSON.stringify(answer)}\n`);
  for (let sent = 0; sent < bytes.length;) {
    sent += whenReady(() => fs.writeSync(1, bytes, sent), Number.POSITIVE_INFINITY) ?? 0;
  }
}
