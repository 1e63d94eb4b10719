import path from "node:path";
import type { Command } from "commander";
import { AuditLog, auditOptions, type Verification, type VerifyOptions, verifyLog } from "../audit/index.ts";
import { generateSigningKey } from "../audit/signing.ts";
import { displayText } from "../common/display.ts";
import { stateFolder } from "../common/state-folder.ts";
import { describeProblem, loadConfig } from "../policy/index.ts";
import { counted } from "../report/words.ts";
import { followLinks } from "../storage/files.ts";
import { createWorkspace } from "../workspace/index.ts";
import { paint, print, printError, printJson } from "./terminal.ts";

const EXIT_CODES: Readonly<Record<Verification["status"], number>> = { intact: 0, tampered: 1, unreadable: 2 };

export function ownStateFolder(): string {
  return stateFolder(createWorkspace({ cwd: process.cwd() }).home);
}

function describeEvidence(result: Verification, { publicKey }: VerifyOptions): string[] {
  const { checkpoints, unsignedTail, anchors, unanchoredTail } = result;
  const signer = publicKey ? "which the given key vouches for" : "which only the log vouches for: add --public-key";
  return [
    checkpoints === 0
      ? "Signatures: none."
      : `Signatures: ${counted(checkpoints, "checkpoint")}, then ${counted(unsignedTail, "unsigned row")}. The last is by ${result.publicKey}, ${signer}.`,
    anchors === 0
      ? "Anchors: none, so rows cut off the end would not show."
      : `Anchors: ${counted(anchors, "receipt")} matched, then ${counted(unanchoredTail, "unanchored row")}.`,
  ];
}

function describe(result: Verification, options: VerifyOptions): string[] {
  const { status, fault, rows, files } = result;
  if (fault === null) {
    const lines = [...describeEvidence(result, options), ...result.notes].map((line) => displayText(line));
    return [`${paint("green", status)}: ${counted(rows, "row")} in ${counted(files, "file")}`, ...lines];
  }
  const where = fault.line === null ? fault.file : `${fault.file}:${fault.line}`;
  const line = `${paint("red", status)}: ${displayText(`${where}: ${fault.reason}`, 1_000)}`;
  return status === "tampered" ? [line, `${counted(rows, "row")} before that form an unbroken chain.`] : [line];
}

function verify(file: string | undefined, { json, ...options }: VerifyOptions & { readonly json?: boolean }): void {
  const config = loadConfig();
  if (file === undefined) for (const problem of config.problems) printError(describeProblem(problem));
  // The configured anchors belong to the configured log, however it is named.
  const result =
    file === undefined || isSameFile(file, config.audit.path)
      ? new AuditLog(auditOptions(config, process.env)).verify(options)
      : verifyLog(path.resolve(file), options);
  process.exitCode = EXIT_CODES[result.status];
  if (json) printJson(result);
  else print(...describe(result, options));
}

function isSameFile(a: string, b: string): boolean {
  try {
    return followLinks(path.resolve(a)) === followLinks(b);
  } catch {
    return false;
  }
}

function keygen({ out, json }: { readonly out?: string; readonly json?: boolean }): void {
  const key = generateSigningKey(
    path.resolve(out ?? loadConfig().audit.signingKey ?? path.join(ownStateFolder(), "audit-key.pem")),
  );
  if (json) {
    printJson(key);
    return;
  }
  print(
    `Private key: ${displayText(key.path)}`,
    `Public key:  ${displayText(key.publicKeyPath)} (${key.publicKey})`,
    "",
    `Keep a copy of the public key on another machine. To sign the log, put this in ${displayText(ownStateFolder())}/config.toml:`,
    "",
    "  [audit]",
    `  signing_key = ${JSON.stringify(key.path)}`,
  );
}

export function register(program: Command): void {
  const audit = program.command("audit").description("verify the audit log, or make a key to sign it");
  audit
    .command("verify")
    .description("check that no row was changed, added, moved or removed")
    .argument("[file]", "the log, if not the configured one")
    .option("--public-key <file-or-key>", "require checkpoints by this key or a successor to it")
    .option("--anchors <file>", "require the log to agree with these receipts")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExits 0 if the log is intact, 1 if it was tampered with, and 2 if it cannot be read.")
    .action(verify);
  audit
    .command("keygen")
    .description("make an Ed25519 key for signing checkpoints")
    .option("--out <file>", "where to write it (default: audit.signing_key, or ~/.agent-shield/audit-key.pem)")
    .option("--json", "print JSON")
    .action(keygen);
}
