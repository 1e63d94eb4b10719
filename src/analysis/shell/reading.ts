// Builtins that fill variables from input or from the arguments.
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { parseArguments } from "../programs/arguments.ts";
import { type Shell, STATE, type Status } from "./shell.ts";

const MOST_LINES_UNROLLED = 100;

export function read(shell: Shell, args: readonly string[]): Status {
  const { variables, base } = shell;
  const parsed = parseArguments(args, { options: "-a= -d= -i= -n= -N= -p= -t= -u=" });
  const names = [...parsed.values("-a"), ...parsed.operands];
  if (names.length === 0) names.push("REPLY");
  const channel = shell.descriptors.get(Number(parsed.value("-u") ?? 0)) ?? {};
  const { input = UNKNOWN, linesRead = 0 } = channel;
  if (input === "") return "no";
  const separators = shell.text("IFS");
  if (!isKnown(input) || linesRead >= MOST_LINES_UNROLLED || parsed.has("-a", "-n", "-N")) {
    const line = base.placeholders.anyLineOf(input);
    // In `IFS== read name value`, the first variable gets only the name.
    const isName = (index: number): boolean => index === 0 && names.length > 1 && separators === "=";
    for (const [index, name] of names.entries())
      variables.set(name, [isName(index) ? base.placeholders.opaque(input) : line]);
    return "maybe";
  }
  const end = input.indexOf(parsed.has("-d") ? parsed.value("-d") || "\0" : "\n");
  let rest = end < 0 ? input : input.slice(0, end);
  channel.input = end < 0 ? "" : input.slice(end + 1);
  channel.linesRead = linesRead + 1;
  for (const [index, name] of names.entries()) {
    if (separators.includes(" ")) rest = rest.trim();
    const cut =
      index === names.length - 1 ? -1 : rest.split("").findIndex((character) => separators.includes(character));
    variables.set(name, [cut < 0 ? rest : rest.slice(0, cut)]);
    rest = cut < 0 ? "" : rest.slice(cut + 1);
  }
  return "yes";
}

export function readLines(shell: Shell, args: readonly string[]): undefined {
  const [name = "MAPFILE"] = parseArguments(args, { options: "-d= -n= -O= -s= -u= -C= -c=" }).operands;
  const input = shell.descriptors.get(0)?.input ?? UNKNOWN;
  shell.variables.set(name, input.split(/[\n\0]/).filter(Boolean));
}

export function getopts(shell: Shell, [letters = "", name = "_"]: readonly string[]): Status {
  const { variables } = shell;
  const args = variables.get(STATE.arguments);
  const options = letters
    .replace(/^:/, "")
    .replace(/(\w)(:?)/g, (_, letter, colon) => `-${letter}${colon ? "=" : ""} `);
  const { given, operands } = parseArguments(args, { options, stopAtOperand: true });
  const turn = Number(shell.text(STATE.option("getopts")));
  const option = given[turn];
  const certain = args.every(isKnown);
  variables.set(STATE.option("getopts"), option ? [String(turn + 1)] : []);
  variables.set(name, [certain ? (option?.name.slice(1) ?? "?") : UNKNOWN]);
  variables.set("OPTARG", [certain ? (option?.value ?? "") : UNKNOWN]);
  variables.set("OPTIND", [String(args.length - operands.length + 1)]);
  return certain ? (option ? "yes" : "no") : "maybe";
}
