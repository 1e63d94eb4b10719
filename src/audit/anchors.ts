// Receipts: sending them out of the log's reach, and reading them back.
import { errorMessage } from "../common/errors.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../storage/files.ts";
import { linesOfFile } from "../storage/lines.ts";
import type { AnchorOptions } from "./options.ts";
import { FORMAT_VERSION, parseReceipt, type Receipt } from "./row.ts";

const fs = process.getBuiltinModule("node:fs");

const COMMAND_TIMEOUT_MS = 2_000;

function appendReceipt(path: string, receipt: Receipt): void {
  makePrivateFolder(process.getBuiltinModule("node:path").dirname(path));
  const { O_WRONLY, O_APPEND, O_CREAT, O_NONBLOCK } = fs.constants;
  const file = fs.openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK, PRIVATE_FILE);
  try {
    fs.writeFileSync(
      file,
      `${JSON.stringify({ v: FORMAT_VERSION, ...receipt, anchored_at: new Date().toISOString() })}\n`,
    );
  } finally {
    fs.closeSync(file);
  }
}

function runShipper([program = "", ...args]: readonly string[], receipt: Receipt): void {
  const { error, status, signal } = process.getBuiltinModule("node:child_process").spawnSync(program, args, {
    input: `${JSON.stringify(receipt)}\n`,
    stdio: ["pipe", "ignore", "ignore"],
    // Not the agent's folder, where a relative name would find a repository's own program.
    cwd: process.getBuiltinModule("node:os").homedir(),
    timeout: COMMAND_TIMEOUT_MS,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  if (status !== 0) throw error ?? new Error(`${program} ended with ${status ?? signal}`);
}

/** Tries every destination, then calls `done` with the first failure, if any. An asynchronous shipper delays that call. */
export function ship({ path, command, shipper }: AnchorOptions, head: Receipt, done: (failure?: string) => void): void {
  const receipt = { seq: head.seq, entry_hash: head.entry_hash, ts: head.ts };
  let failure: string | undefined;
  const attempt = (send: () => unknown): unknown => {
    try {
      return send();
    } catch (error) {
      failure ??= errorMessage(error);
      return undefined;
    }
  };
  if (path) attempt(() => appendReceipt(path, receipt));
  if (command?.length) attempt(() => runShipper(command, receipt));
  const result = attempt(() => shipper?.(receipt));
  if (result instanceof Promise) {
    result.then(
      () => done(failure),
      (error) => done(failure ?? errorMessage(error)),
    );
  } else done(failure);
}

export interface Anchors {
  /** In order of `seq`. */
  readonly receipts: readonly Receipt[];
  readonly unreadableLines: number;
}

export function readAnchors(path: string): Anchors {
  const receipts: Receipt[] = [];
  let unreadableLines = 0;
  for (const { bytes } of linesOfFile(path)) {
    const text = bytes.toString();
    // A receipt that was cut short has the next one on its line.
    const receipt = parseReceipt(text) ?? parseReceipt(text.slice(text.lastIndexOf("{")));
    if (receipt) receipts.push(receipt);
    else if (text.trim() !== "") unreadableLines++;
  }
  if (receipts.length === 0 && unreadableLines > 0) throw new Error(`${path} holds no receipts as lines of UTF-8 JSON`);
  return { receipts: receipts.sort((a, b) => a.seq - b.seq), unreadableLines };
}
