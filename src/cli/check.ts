import fs from "node:fs";
import path from "node:path";
import { type Command, Option } from "commander";
import { displayText } from "../common/display.ts";
import { callFor } from "../engine/check.ts";
import { judge } from "../engine/judge.ts";
import { policyNamed } from "../measure/player.ts";
import type { Level } from "../model/decision.ts";
import type { Operation, ShellLanguage } from "../model/tool-call.ts";
import { describeProblem, loadConfig } from "../policy/index.ts";
import { createWorkspace } from "../workspace/index.ts";
import { describeEffect, printable, printableEffects, recordFacts } from "./explain.ts";
import { POLICY_OR_LEVEL } from "./policy-help.ts";
import { paint, paintVerdict, print, printError, printJson } from "./terminal.ts";

interface Options {
  readonly cwd: string;
  readonly language: ShellLanguage;
  readonly path?: "write" | "edit" | "read" | "delete";
  readonly level?: Level;
  readonly policy?: string;
  readonly json?: boolean;
}

const LINES_SHOWN = 30;

function printSection(title: string, lines: readonly string[]): void {
  if (lines.length === 0) return;
  const hidden = lines.length - LINES_SHOWN;
  print("", paint("bold", title), ...lines.slice(0, LINES_SHOWN).map((line) => `  ${displayText(line)}`));
  if (hidden > 0) print(`  and ${hidden} more, which --json lists`);
}

function check(typed: string, options: Options): void {
  if (!fs.statSync(options.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`--cwd needs a folder, and "${options.cwd}" is not one.`);
  }
  const subject = typed === "-" ? new TextDecoder().decode(fs.readFileSync(0)) : typed;
  const cwd = path.resolve(options.cwd);
  const operation: Operation = options.path
    ? { kind: options.path, path: subject, recursive: true }
    : { kind: "shell", language: options.language, command: subject };
  const { workspace, facts } = recordFacts(createWorkspace({ cwd }));
  const config = options.policy === undefined ? loadConfig({ cwd }) : policyNamed(options.policy, workspace.home);
  for (const warning of config.warnings) printError(describeProblem(warning));
  const { decision, effects } = judge(callFor(operation, cwd), { workspace, config, level: options.level });
  process.exitCode = decision.decision === "allow" ? 0 : 1;
  if (options.json) {
    printJson({
      ...decision,
      findings: printable(decision.findings),
      effects: printableEffects(effects),
      facts: printable([...facts]),
    });
    return;
  }
  print(
    `${paintVerdict(decision.decision)}${decision.rule === null ? ": no rule objects" : ` (${decision.risk} risk)`}`,
  );
  for (const { verdict, rule, reason, instead } of decision.findings.slice(0, LINES_SHOWN)) {
    print("", `${paint("bold", rule)} (${paintVerdict(verdict)})`, `  ${reason}`, ...(instead ? [`  ${instead}`] : []));
  }
  printSection("Effects", [...new Set(effects.flatMap((effect) => describeEffect(effect) ?? []))]);
  printSection("Facts used", [...facts]);
}

export function register(program: Command): void {
  program
    .command("check")
    .description("explain the verdict on a command, without running it")
    .argument("<command>", "the command in quotes, or - to read it from stdin")
    .option("--cwd <dir>", "the folder that it would run in", ".")
    .addOption(new Option("--language <name>", "its shell").choices(["bash", "powershell", "cmd"]).default("bash"))
    .addOption(
      new Option("--path <access>", "judge this access to a path instead").choices(["write", "edit", "read", "delete"]),
    )
    .addOption(new Option("--level <level>", "how much to ask about").choices(["default", "strict"]))
    .option("--policy <policy>", `in place of your config: ${POLICY_OR_LEVEL}`)
    .option("--json", "print JSON")
    .showHelpAfterError(
      'Give the command as one argument, as in: agent-shield check "git status". Add --help for usage.',
    )
    .addHelpText("after", "\nExits 0 for allow, 1 for ask or deny, and 2 for an error.")
    .action(check);
}
