import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { errorMessage } from "../common/errors.ts";
import { printError } from "./terminal.ts";

/** A verb's file adds its command with `program.command(...)`. An action sets `process.exitCode`, or throws. */
interface Verb {
  register(program: Command): void;
}

/** Only the verb that runs is loaded. */
const VERBS: Readonly<Record<string, () => Promise<Verb>>> = {
  allow: () => import("./allow.ts"),
  audit: () => import("./audit.ts"),
  bench: () => import("./bench.ts"),
  check: () => import("./check.ts"),
  doctor: () => import("./doctor.ts"),
  "draft-policy": () => import("./draft-policy.ts"),
  gateway: () => import("./gateway.ts"),
  init: () => import("./init.ts"),
  log: () => import("./log.ts"),
  maintain: () => import("./maintain.ts"),
  plugin: () => import("./plugin.ts"),
  proxy: () => import("./proxy.ts"),
  replay: () => import("./replay.ts"),
  rules: () => import("./rules.ts"),
  serve: () => import("./serve.ts"),
  trust: () => import("./trust.ts"),
  ui: () => import("./ui.ts"),
  undo: () => import("./undo.ts"),
  vet: () => import("./vet.ts"),
};

const EXIT_ERROR = 2;

/** Runs the CLI. `verb` is given by an executable that stands for one, such as `agent-shield-plugin`. */
export async function main(typed: readonly string[], verb?: string): Promise<void> {
  const args = verb === undefined ? typed : [verb, ...typed];
  const program = new Command("agent-shield").description(manifest.description).version(manifest.version);
  program.enablePositionalOptions().showHelpAfterError("Add --help for usage.").exitOverride();
  // A reader such as `head` may leave before the output ends.
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    process.exit(error.code === "EPIPE" ? undefined : EXIT_ERROR),
  );
  try {
    const named = Object.entries(VERBS).filter(([name]) => name === args[0]);
    const needsAll = named.length === 0 && args[0] !== "--version";
    for (const [, load] of needsAll ? Object.entries(VERBS) : named) (await load()).register(program);
    if (verb !== undefined) program.commands[0]?.version(manifest.version);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) printError(errorMessage(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_ERROR;
  }
}
