// Builtins that change the shell's own state. Those that only print, such as `echo`, are programs like any other.
import { UNKNOWN } from "../../common/unknown.ts";
import { followScript, revealCode } from "../code.ts";
import { parseArguments } from "../programs/arguments.ts";
import { evaluateTest } from "./conditions.ts";
import { changeFolder } from "./folders.ts";
import { getopts, read, readLines } from "./reading.ts";
import { type Jump, type Shell, STATE, type Status } from "./shell.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: most builtins simply succeed
type Builtin = (shell: Shell, args: readonly string[], name: string) => Status | undefined | void;

const OPTION_LETTERS: Readonly<Record<string, string>> = {
  e: "errexit",
  u: "nounset",
  f: "noglob",
  a: "allexport",
  x: "xtrace",
};

function setOption(shell: Shell, name: string, on: boolean): void {
  shell.variables.set(STATE.option(name), on ? ["on"] : []);
}

function set(shell: Shell, args: readonly string[]): void {
  if (args.length === 0) shell.write(shell.base.placeholders.from([{ kind: "environment" }]));
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (!/^[-+]\w/.test(arg)) {
      shell.variables.set(STATE.arguments, args.slice(arg === "--" ? at + 1 : at));
      return;
    }
    for (const letter of arg.slice(1))
      setOption(shell, (letter === "o" ? args[++at] : OPTION_LETTERS[letter]) ?? letter, arg[0] === "-");
  }
}

function source(shell: Shell, [path = "", ...args]: readonly string[]): void {
  const { base, prunes, variables } = shell;
  const stdin = shell.descriptors.get(0)?.input;
  if (path === "/dev/stdin" || path === "/dev/fd/0") {
    shell.walk.source(shell, revealCode(shell.context, stdin ?? ""));
    return;
  }
  followScript(shell.context, path, ({ site }, text) => {
    const restorers = [
      variables.shadow("BASH_SOURCE", [path]),
      ...(args.length > 0 ? [variables.shadow(STATE.arguments, args)] : []),
    ];
    shell.base = base.with({ script: site.script });
    shell.prunes = site.script !== undefined;
    shell.walk.source(shell, text);
    Object.assign(shell, { base, prunes });
    for (const restore of restorers) restore();
    if (shell.jump === "return") shell.jump = undefined;
  });
}

function shift(shell: Shell, [count = "1"]: readonly string[]): void {
  const args = shell.variables.get(STATE.arguments);
  const { placeholders } = shell.base;
  // After an unknown count, any argument may be in any place.
  shell.variables.set(
    STATE.arguments,
    /^\d+$/.test(count) ? args.slice(Number(count)) : args.map(() => placeholders.anyLineOf(args.join("\n"))),
  );
}

function unset(shell: Shell, args: readonly string[]): void {
  const parsed = parseArguments(args);
  for (const name of parsed.operands) {
    shell.variables.set(STATE.function(name), []);
    if (!parsed.has("-f")) shell.variables.set(name, []);
  }
}

function alias(shell: Shell, args: readonly string[], name: string): void {
  for (const arg of args) {
    const [aliasName = "", ...text] = arg.split("=");
    if (name === "unalias" || text.length > 0)
      shell.variables.set(STATE.alias(aliasName), name === "alias" ? [text.join("=")] : []);
  }
}

function printf(shell: Shell, args: readonly string[]): void {
  const [flag, variable = "", ...rest] = args;
  if (flag === "-v") shell.variables.set(variable, [shell.context.run(["printf", ...rest])]);
  else shell.write(shell.context.run(["printf", ...args]));
}

const jump: Builtin = (shell, _, name) => {
  shell.jump = name as Jump;
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ["cd", changeFolder],
  ["pushd", changeFolder],
  ["popd", changeFolder],
  ["set", set],
  ["shopt", (shell, [flag, ...names]) => names.forEach((name) => void setOption(shell, name, flag === "-s"))],
  ["source", source],
  [".", source],
  [
    "eval",
    (shell, args) =>
      shell.walk.source(shell, revealCode(shell.context, args.slice(args[0] === "--" ? 1 : 0).join(" "))),
  ],
  ["trap", (shell, args) => void shell.traps.push(...parseArguments(args).operands.slice(0, -1).slice(0, 1))],
  ["shift", shift],
  ["unset", unset],
  ["alias", alias],
  ["unalias", alias],
  ["printf", printf],
  ["read", read],
  ["mapfile", readLines],
  ["readarray", readLines],
  ["getopts", getopts],
  [
    "let",
    (shell, args) => args.forEach((arg) => void shell.variables.set(/^\W*(\w*)/.exec(arg)?.[1] ?? "", [UNKNOWN])),
  ],
  ["test", evaluateTest],
  ["[", (shell, args) => evaluateTest(shell, args.slice(0, -1))],
  [":", () => "likely"],
  ["true", () => "likely"],
  ["false", () => "maybe"],
  ["exit", jump],
  ["return", jump],
  ["break", jump],
  ["continue", jump],
]);
