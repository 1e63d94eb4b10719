import { text as readAll } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { errorMessage } from "../common/errors.ts";
import { VERSION } from "../common/version.ts";
import { type VetResult, type VetTier, vetPath } from "../vet/index.ts";
import { answerInstallPolicy } from "../vet/install-policy.ts";
import { asSarif } from "../vet/report/sarif.ts";
import { asMarkdown, asText } from "../vet/report/text.ts";
import { paintVerdict, print, printError, printJson } from "./terminal.ts";

const EXIT_CODES: Readonly<Record<VetTier, number>> = { approved: 0, review: 1, rejected: 2 };
/** 2 means rejected here, so an error takes the codes of sysexits.h. */
const EXIT_USAGE = 64;
const EXIT_INTERNAL = 70;
const COLOURS = { approved: "allow", review: "ask", rejected: "deny" } as const;
const PROGRESS_EVERY_MS = 100;
const CLEAR_LINE = "\r\u001b[K";

const FORMATS = {
  text: (result: VetResult) => print(asText(result, (tier) => paintVerdict(COLOURS[tier], tier))),
  md: (result: VetResult) => print(asMarkdown(result)),
  json: printJson,
  sarif: (result: VetResult) => printJson(asSarif(result, VERSION)),
};

interface Options {
  readonly format: keyof typeof FORMATS;
  readonly installPolicy?: boolean;
}

function vetWithProgress(target: string): VetResult {
  if (!process.stderr.isTTY) return vetPath(target);
  let shownAt = -Infinity;
  const result = vetPath(target, {
    onProgress(done, total) {
      if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = performance.now();
      process.stderr.write(`${CLEAR_LINE}Vetting: ${done} of ${total} files`);
    },
  });
  process.stderr.write(CLEAR_LINE);
  return result;
}

async function vet(target: string | undefined, { format, installPolicy }: Options, command: Command): Promise<void> {
  if (installPolicy ? target !== undefined : !target) command.error("error: give either a path or --install-policy");
  try {
    if (!target) return printJson(answerInstallPolicy(await readAll(process.stdin)));
    const result = vetWithProgress(target);
    process.exitCode = EXIT_CODES[result.tier];
    FORMATS[format](result);
  } catch (error) {
    printError(errorMessage(error));
    process.exitCode = EXIT_INTERNAL;
  }
}

export function register(program: Command): void {
  program
    .command("vet")
    .description("check a skill, plugin, MCP server, hook or package before installing it, without running it")
    .argument("[path]", "its folder, or one file")
    .addOption(new Option("--format <name>", "how to print it").choices(Object.keys(FORMATS)).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .option("--install-policy", "answer one OpenClaw security.installPolicy request from stdin")
    .addHelpText("after", "\nExits 0 for approved, 1 for review, 2 for rejected, and 64 for a usage error.")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_USAGE))
    .action(vet);
}
