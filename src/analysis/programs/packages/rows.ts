// Handlers that many package managers' entries share.
import { hostOf, isLoopback } from "../../../common/hosts.ts";
import type { Context } from "../../context.ts";
import type { Call, Handler, Row } from "../catalogue/define.ts";
import { noteInstalls } from "./installs.ts";
import { inFolder } from "./manifests.ts";

/** Options that move a package manager to another folder, wherever its entry lists them as taking a value. */
const FOLDER_OPTIONS = ["--cwd", "--dir", "--directory", "--project", "--working-dir", "--cd"];

export function whereRun({ context, options }: Call): Context {
  return inFolder(context, options.values(...FOLDER_OPTIONS).at(-1));
}

/** Installs the operands, and the values of these options. */
export function installs(ecosystem: string, ...named: readonly string[]): Handler {
  return (call) => noteInstalls(whereRun(call), ecosystem, [...call.operands, ...call.options.values(...named)]);
}

/** Installs the first operand. Any other is a version or a place to put it. */
export function installsFirst(ecosystem: string): Handler {
  return (call) => noteInstalls(whereRun(call), ecosystem, call.operands.slice(0, 1));
}

/** Installs only what a manifest or lock file names. */
export function restores(ecosystem: string): Handler {
  return ({ context }) => noteInstalls(context, ecosystem, []);
}

/** Runs a command that starts after `skipped` operands. */
export function runsCommand(options?: string, skipped = 0): Row {
  return {
    options,
    stopAtOperand: skipped + 1,
    run(call) {
      const argv = withoutDashes(call.operands.slice(skipped));
      return argv.length === 0 ? "" : whereRun(call).run(argv, call.stdin);
    },
  };
}

export function withoutDashes(args: readonly string[]): readonly string[] {
  return args[0] === "--" ? args.slice(1) : args;
}

/** A registry on this machine is a test bed, and nobody else sees what is published there. */
function staysLocal({ options }: Call): boolean {
  const targets = options.values(
    "--registry",
    "--repository-url",
    "--publish-url",
    "--host",
    "--source",
    "--target-channel",
  );
  return targets.some((target) => isLoopback(hostOf(target)) || /^(?:[./~]|file:)/.test(target));
}

export function publishes(does: string, more: Row = {}): Row {
  return { does, subject: "publication", when: (call) => !staysLocal(call), ...more };
}
