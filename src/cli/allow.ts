import os from "node:os";
import type { Command } from "commander";
import { AuditLog, auditOptions } from "../audit/index.ts";
import { displayText } from "../common/display.ts";
import { stateFolder } from "../common/state-folder.ts";
import { loadConfig } from "../policy/load-config.ts";
import { codeOf, PASS_MINUTES, PassStore, QUESTION_MINUTES, type Question } from "../session/passes.ts";
import { createWorkspace } from "../workspace/index.ts";
import { confirm, hasTerminal, paint, print, printJson } from "./terminal.ts";

/** The hook has already made the text safe, but the file is not beyond anyone's reach. */
const shown = (text: string): string => displayText(text, text.length + 100);

function show(question: Question): void {
  const { harness, tool, cwd, lines, reason } = question;
  print(
    paint("bold", shown(`${codeOf(question)}: ${harness} wants to use ${tool} in ${cwd}`)),
    ...lines.map((line) => `  ${shown(line)}`),
    ...reason.split("\n").map((line) => paint("yellow", shown(line))),
  );
}

function list(questions: readonly Question[], json?: boolean): void {
  if (json) printJson(questions.map((question) => ({ code: codeOf(question), ...question, digest: undefined })));
  else if (questions.length === 0) print("No call is waiting for approval.");
  else for (const question of questions) show(question);
}

function log(question: Question, approver: string): void {
  const { harness, sessionId, tool, cwd, lines, reason } = question;
  const config = loadConfig();
  if (!config.audit.enabled) return;
  new AuditLog(auditOptions(config, process.env)).append({
    action: "pass",
    target: lines.join("\n"),
    outcome: "granted",
    session: sessionId,
    actor: approver,
    details: { code: codeOf(question), harness, tool, cwd, reason },
  });
}

async function allow(typed: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const passes = new PassStore(stateFolder(createWorkspace({ cwd: process.cwd() }).home));
  const questions = passes.questions();
  if (typed === undefined) return list(questions, json);
  const question = questions.find((each) => codeOf(each) === typed.trim().toLowerCase());
  if (question === undefined) {
    throw new Error(
      `No call is waiting with the code ${typed}. A code lasts ${QUESTION_MINUTES} minutes, and works once. Have the agent try again for a new one.`,
    );
  }
  if (json) throw new Error("--json only lists the calls that are waiting. Leave out the code.");
  if (!hasTerminal()) throw new Error("Only a person can allow a call. Run this in your own terminal.");
  show(question);
  if (!(await confirm("Let this call through once?"))) {
    print("Nothing was allowed.");
    process.exitCode = 1;
    return;
  }
  const approver = process.env.USER || process.env.USERNAME || os.userInfo().username;
  log(question, approver);
  passes.grant(question, approver);
  print(`Allowed once. Tell the agent to repeat the call within ${PASS_MINUTES} minutes.`);
}

export function register(program: Command): void {
  program
    .command("allow")
    .description("let a call through once, where its harness could not ask you")
    .argument("[code]", "the code in the refusal (default: list the calls that are waiting)")
    .option("--json", "print the list as JSON")
    .action(allow);
}
