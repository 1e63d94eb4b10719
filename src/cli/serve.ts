import { randomBytes } from "node:crypto";
import os from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { displayText } from "../common/display.ts";
import { stateFolder } from "../common/state-folder.ts";
import { SESSION_SECONDS } from "../integrations/http/expiring-store.ts";
import { ExpiringStore, serve } from "../integrations/http/index.ts";
import { readSource } from "../policy/source.ts";
import { writeAtomically } from "../storage/files.ts";
import { withLock } from "../storage/lock.ts";
import { type ShieldFlags, withShield, withShieldFlags } from "./service.ts";
import { print, printError } from "./terminal.ts";
import { wholeNumber } from "./whole-number.ts";

interface Flags extends ShieldFlags {
  readonly host: string;
  readonly port: number;
  readonly tokenFile?: string;
  readonly maxBody: number;
  readonly json?: boolean;
}

function readToken(file: string): string {
  const source = readSource(file) ?? { error: "There is no such file." };
  if ("error" in source) throw new Error(`Cannot read the token in ${file}: ${source.error}`);
  return source.text.trim();
}

/** The token itself is never printed, since a service's output is kept in logs. */
function findToken(named: string | undefined): { token: string; tokenFile?: string } {
  if (named !== undefined) return { token: readToken(named), tokenFile: named };
  const given = process.env.AGENT_SHIELD_TOKEN?.trim();
  if (given) return { token: given };
  const tokenFile = path.join(stateFolder(os.homedir()), "keys/serve.token");
  withLock(`${tokenFile}.lock`, () => {
    if (readSource(tokenFile) === undefined) writeAtomically(tokenFile, `${randomBytes(32).toString("hex")}\n`);
  });
  return { token: readToken(tokenFile), tokenFile };
}

function run(flags: Flags): Promise<void> {
  return withShield({ ...flags, batched: true }, new ExpiringStore(flags.sessionTtl), async (shield, ending) => {
    const { host, port, maxBody: maxBodyBytes } = flags;
    const { token, tokenFile } = findToken(flags.tokenFile);
    const { url, close } = await serve({ shield, token, host, port, maxBodyBytes });
    if (!/^http:\/\/(?:127\.|\[::1\])/.test(url))
      printError("This is plain HTTP, and not on loopback. Put TLS in front of it.");
    if (flags.json) print(JSON.stringify({ url, tokenFile, policy: shield.digest }));
    else print(`Serving on ${url}. The token is in ${displayText(tokenFile ?? "AGENT_SHIELD_TOKEN")}.`);
    await ending;
    await close();
  });
}

export function register(program: Command): void {
  withShieldFlags(program.command("serve").description("answer questions about tool calls over HTTP"))
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <number>", "the port, or 0 for a free one", wholeNumber(0, 65_535), 8787)
    .option("--token-file <file>", "the bearer token (default: AGENT_SHIELD_TOKEN, or one that is made for you)")
    .option("--max-body <bytes>", "the largest request", wholeNumber(1, 2 ** 28), 2 ** 20)
    .option("--session-ttl <seconds>", "forget a session idle for this long", wholeNumber(1, 2 ** 31), SESSION_SECONDS)
    .option("--json", "print the address as JSON")
    .action(run);
}
