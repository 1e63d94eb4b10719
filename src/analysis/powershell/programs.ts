// Windows shells as programs, for a command in any language that starts one. It does not load their parsers.
import { absolutePath } from "../locate.ts";
import type { Invocation, ProgramTable } from "../programs/program.ts";
import { commandForCmd } from "./command-line.ts";
import { FILE_PROGRAMS } from "./file-programs.ts";
import { fullPath, windowsPath } from "./paths.ts";
import { SYSTEM_PROGRAMS } from "./system-programs.ts";

/** Each option with the fewest letters that name it. */
const TAKES_VALUE: Readonly<Record<string, number>> = {
  executionpolicy: 2,
  ep: 2,
  windowstyle: 1,
  inputformat: 3,
  if: 2,
  outputformat: 1,
  of: 2,
  version: 1,
  configurationname: 6,
  configurationfile: 14,
  psconsolefile: 2,
  settingsfile: 3,
  custompipename: 3,
  encodedarguments: 8,
  ea: 2,
};

function powershell({ name, args, stdin, context: outer }: Invocation): string | undefined {
  let context = outer;
  const runStdin = (): string | undefined => (stdin === undefined ? undefined : context.runCode("powershell", stdin));
  const runFile = ([path, ...rest]: readonly string[]): string | undefined =>
    path === undefined || path === "-"
      ? runStdin()
      : context.runFile("powershell", windowsPath(context, path), { args: rest, stdin });
  const runCommand = (words: readonly string[]): string | undefined =>
    words[0] === "-" ? runStdin() : context.runCode("powershell", words.join(" "), { stdin });
  for (let index = 0; index < args.length; index++) {
    const option = /^(?:--?|\/\/?|[\u2013-\u2015])([a-z]+)$/i.exec(args[index] ?? "")?.[1]?.toLowerCase();
    // With no option, Windows PowerShell takes a command and later versions take a file.
    if (option === undefined)
      return (name.startsWith("pwsh") && /\.ps1$|^\S*\/\S*$/i.test(args[index] ?? "") ? runFile : runCommand)(
        args.slice(index),
      );
    const is = (full: string, fewest: number): boolean => option.length >= fewest && full.startsWith(option);
    if (is("command", 1)) return runCommand(args.slice(index + 1));
    if (is("file", 1)) return runFile(args.slice(index + 1));
    if (option === "cwa" || option === "commandwithargs")
      return context.runCode("powershell", args[index + 1] ?? "", { args: args.slice(index + 2), stdin });
    if (is("encodedcommand", 1) || option === "ec") {
      context.emit({ kind: "execute", origins: [{ kind: "decoded" }] });
      return;
    }
    if (is("workingdirectory", 2) || option === "wd")
      context = context.with({ cwd: fullPath(context, args[++index] ?? ".") });
    else if (Object.entries(TAKES_VALUE).some(([full, fewest]) => is(full, fewest))) index++;
  }
  return runStdin();
}

function cmd({ args, stdin, context }: Invocation): string | undefined {
  const COMMAND_SWITCH = /^(?:\/[adqsu])*\/?\/[ckr]/i;
  const at = args.findIndex((arg) => COMMAND_SWITCH.test(arg));
  if (at < 0) return stdin === undefined ? undefined : context.runCode("cmd", stdin);
  const attached = args[at]?.replace(COMMAND_SWITCH, "").trim();
  return context.runCode("cmd", commandForCmd([...(attached ? [attached] : []), ...args.slice(at + 1)]), { stdin });
}

function wsl({ args, stdin, context }: Invocation): string | undefined {
  let index = 0;
  let inner = context;
  for (; /^(?:-|~$)/.test(args[index] ?? ""); index++) {
    const [option = "", value = ""] = args.slice(index, index + 2);
    if (option === "--unregister")
      context.alter(
        "container",
        `Deletes the Linux system ${value} and every file in it.`,
        "Export it first, with wsl --export.",
      );
    if (/^(?:--shutdown|--terminate|-t)$/.test(option))
      context.alter("service", "Stops WSL and everything that runs in it.");
    if (option === "-e" || option === "--exec") return inner.run(args.slice(index + 1), stdin);
    if (option === "--") {
      index++;
      break;
    }
    if (option === "~" || (option === "--cd" && value === "~")) inner = context.with({ cwd: context.workspace.home });
    else if (option === "--cd") inner = context.with({ cwd: absolutePath(context, value) });
    if (/^(?:-d|--distribution|-u|--user|--cd|--shell-type)$/.test(option)) index++;
    else if (option !== "~") return;
  }
  if (index >= args.length) return stdin === undefined ? undefined : inner.runCode("bash", stdin);
  // The words reach the Linux shell as one line, in which those with spaces are quoted.
  const line = args.slice(index).map((word) => (/\s/.test(word) ? `"${word.replaceAll('"', '\\"')}"` : word));
  return inner.runCode("bash", line.join(" "), { stdin });
}

export const WINDOWS_PROGRAMS: ProgramTable = {
  "powershell pwsh pwsh-preview": powershell,
  cmd,
  wsl,
  ...FILE_PROGRAMS,
  ...SYSTEM_PROGRAMS,
};
