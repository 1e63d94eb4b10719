// Programs that run the rest of their arguments as a command.

import { UNKNOWN } from "../../common/unknown.ts";
import { writeFile } from "../files.ts";
import { absolutePath } from "../locate.ts";
import { parseArguments } from "./arguments.ts";
import type { Invocation, Program, ProgramTable } from "./program.ts";
import { splitWords } from "./split-words.ts";

interface Wrapper {
  readonly options?: string;
  /** How many operands come before the command, such as a time limit. */
  readonly skip?: number;
  /** Options by their job: to change folder, to give shell code, to start a shell, and to run nothing. */
  readonly folder?: string;
  readonly code?: string;
  readonly shell?: readonly string[];
  readonly inert?: readonly string[];
  /** The words are joined and handed to a shell. */
  readonly joins?: boolean;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Runs words that may start with `NAME=value`. */
function runWithAssignments({ context, stdin }: Invocation, words: readonly string[]): string | undefined {
  const first = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (first < 0) return;
  const values = new Map(words.slice(0, first).map((word) => ASSIGNMENT.exec(word)?.slice(1) as [string, string]));
  return context.withEnv(values).run(words.slice(first), stdin);
}

function wrapper({ options, skip = 0, folder, code, shell = [], inert = [], joins }: Wrapper = {}): Program {
  return (invocation) => {
    const { args, stdin } = invocation;
    const parsed = parseArguments(args, { options, stopAtOperand: skip + 1 });
    if (parsed.has("--help", "--version", ...inert)) return;
    const cwd = folder && parsed.value(folder);
    const context = cwd ? invocation.context.with({ cwd: absolutePath(invocation.context, cwd) }) : invocation.context;
    const words = parsed.operands.slice(skip);
    const source = (code && parsed.value(code)) ?? (joins ? words.join(" ") : undefined);
    if (source !== undefined) return context.runCode("bash", source, { stdin });
    if (words.length === 0 && parsed.has(...shell)) return context.run(["sh"], stdin);
    return runWithAssignments({ ...invocation, context }, words);
  };
}

function env(invocation: Invocation): string {
  const { args, context } = invocation;
  const options = "-u|--unset= -C|--chdir= -S|--split-string= -i|--ignore-environment -P= -a|--argv0=";
  const parsed = parseArguments(args[0] === "-" ? ["-i", ...args.slice(1)] : args, { options, stopAtOperand: true });
  const split = parsed.values("-S").flatMap((text) => splitWords(text, (name) => context.variable(name)));
  const inner = context
    .with({ cwd: absolutePath(context, parsed.value("-C") ?? ".") })
    .withEnv(new Map(parsed.values("-u").map((name) => [name, ""])));
  const output = runWithAssignments({ ...invocation, context: inner }, [...split, ...parsed.operands]);
  return (
    output ?? (parsed.has("-i", "--help", "--version") ? UNKNOWN : context.placeholders.from([{ kind: "environment" }]))
  );
}

function su(invocation: Invocation): string {
  const { args, stdin, context } = invocation;
  const parsed = parseArguments(args, { options: "-c|--command= -s|--shell= -u|--user= -g|--group=" });
  const code = parsed.value("-c");
  if (parsed.has("-u")) return context.run(parsed.operands, stdin);
  return context.run(code === undefined ? ["sh"] : ["sh", "-c", code], stdin);
}

function tmux({ args, context }: Invocation): void {
  const [command = "", ...rest] = parseArguments(args, { options: "-L= -S= -f=", stopAtOperand: true }).operands;
  const { operands } = parseArguments(rest, { options: "-t= -s= -n= -c= -x= -y= -e= -F= -l", stopAtOperand: true });
  if (/^(?:new|neww|split|respawn|run)/.test(command)) context.runCode("bash", operands.join(" "));
  // Keys may be meant for any program, so they count only when they read as a known command and end with Enter.
  const typed = operands.slice(0, -1).join(" ");
  if (
    /^send/.test(command) &&
    /^(?:Enter|C-m)$/.test(operands.at(-1) ?? "") &&
    context.knows(typed.split(" ")[0] ?? "")
  )
    context.runCode("bash", typed);
}

export const WRAPPERS: ProgramTable = {
  "sudo doas pkexec run0 gsudo": wrapper({
    options:
      "-u|--user= -g|--group= -h|--host= -p|--prompt= -C= -D|--chdir= -R= -T= -U= -r= -t= -s|--shell -i|--login -l|--list",
    folder: "-D",
    shell: ["-s", "-i"],
    inert: ["-l", "-v"],
  }),
  sudoedit: ({ args, context }) => {
    for (const path of parseArguments(args).operands) writeFile(context, path, "edit");
  },
  "env genv": env,
  "su runuser": su,
  "nohup setsid unbuffer chronic noglob nocorrect busybox toybox coreutils eatmydata fakeroot torsocks winpty arch":
    wrapper(),
  exec: wrapper({ options: "-a=" }),
  "time gtime": wrapper({ options: "-f|--format= -o|--output=" }),
  "timeout gtimeout": wrapper({ options: "-k|--kill-after= -s|--signal=", skip: 1 }),
  "nice ionice": wrapper({ options: "-n|--adjustment= -c|--class=" }),
  stdbuf: wrapper({ options: "-i= -o= -e=" }),
  caffeinate: wrapper({ options: "-t= -w=" }),
  "taskset chrt chroot gosu su-exec": wrapper({ skip: 1 }),
  flock: wrapper({ options: "-w|--timeout= -E= -c|--command=", skip: 1, code: "-c" }),
  script: wrapper({ options: "-c|--command=", skip: 1, code: "-c" }),
  "systemd-run": wrapper({
    options: `-u|--unit= -p|--property= -E|--setenv= -M|--machine= -H|--host= --uid= --gid= --nice= --slice= --description=
      --service-type= --working-directory= --on-active= --on-boot= --on-calendar= --on-unit-active= --timer-property=`,
    folder: "--working-directory",
  }),
  "strace ltrace": wrapper({ options: "-e= -o= -p= -s= -u= -E= -P=" }),
  "xvfb-run": wrapper({ options: "-s|--server-args= -n= -e= -f=" }),
  "proxychains proxychains4": wrapper({ options: "-f=" }),
  sshpass: wrapper({ options: "-p= -f= -d= -P=" }),
  screen: wrapper({ options: "-S= -t= -c= -p=", inert: ["-X", "-r", "-x"] }),
  watch: wrapper({ options: "-n|--interval=", joins: true }),
  entr: (invocation) => wrapper({ joins: invocation.args.some((arg) => /^-\w*s/.test(arg)) })(invocation),
  hyperfine: ({ args, context }) => {
    const parsed = parseArguments(args, {
      options:
        "-w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -p|--prepare= -s|--setup= -c|--cleanup= -n|--command-name= -L|--parameter-list== --export-json= --export-markdown= --export-csv= -S|--shell=",
    });
    for (const code of [...parsed.values("-p", "-s", "-c"), ...parsed.operands]) context.runCode("bash", code);
  },
  tmux,
};
