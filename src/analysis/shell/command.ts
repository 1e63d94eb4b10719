// One simple command: its assignments, words and redirects, then an alias, function, builtin or program.
import type { Assignment, Command } from "unbash";
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import { secrecyOf } from "../../secrets/paths.ts";
import { isSecretName } from "../../secrets/variables.ts";
import { BUILTINS } from "./builtins.ts";
import { DECLARATIONS, declare } from "./declarations.ts";
import { withRedirects } from "./redirects.ts";
import { type Shell, STATE, type Status } from "./shell.ts";
import type { Value } from "./variables.ts";
import { expandText, expandWords } from "./words.ts";

/** A function that calls itself shows all that it does within this many levels. */
const MOST_RECURSION = 2;

function assignedValue(shell: Shell, { name, value, append, index }: Assignment): Value {
  const { placeholders, site } = shell.base;
  if (index) expandText(shell, index);
  if (value.type === "ArrayValue") {
    const before = append && shell.variables.isSet(name) ? shell.variables.get(name) : [];
    shell.base.analysis.listed(before.length);
    return before.concat(expandWords(shell, value.elements));
  }
  const text = expandText(shell, value);
  if (index)
    return [placeholders.anyLineOf(shell.base.analysis.produced([...shell.variables.get(name), text].join("\n")))];
  // A secret that a sourced file sets stays a secret, and its value is kept out of the analysis.
  if (site.script !== undefined && text !== "" && isKnown(text) && isSecretName(name, text)) {
    return [placeholders.from([{ kind: "variable", name }])];
  }
  return [append ? shell.text(name) + shell.base.analysis.produced(text) : text];
}

/** `set -x` shows each command's words. A script's own tracing is its author's choice, unless it is a secret file. */
function trace(shell: Shell, words: Value): Value {
  const { site, workspace } = shell.base;
  if (shell.isOn("xtrace") && (site.script === undefined || secrecyOf(site.script, workspace.home) !== undefined))
    shell.write(words.join(" "), 2);
  return words;
}

export function runSimpleCommand(shell: Shell, node: Command): Status {
  const { variables } = shell;
  const assignments = node.prefix.filter((each) => each.type === "Assignment");
  const declared = new Map<string, Value>();
  const argv = node.name ? expandWords(shell, [node.name]) : [];
  for (const arg of node.args) {
    if (arg.type === "Word") for (const word of expandWords(shell, [arg])) argv.push(word);
    else if (DECLARATIONS.has(argv[0] ?? "")) declared.set(arg.name, assignedValue(shell, arg));
    else argv.push(arg.value.type === "Word" ? `${arg.name}=${expandText(shell, arg.value)}` : arg.text);
  }
  trace(shell, [...argv, ...declared.values()].flat());
  if (argv.length === 0) {
    for (const assignment of assignments)
      variables.set(assignment.name, trace(shell, assignedValue(shell, assignment)));
    // `$(<file)` gives the file's content.
    const onlyReads = node.redirects.length === 1 && node.redirects[0]?.operator === "<";
    return withRedirects(shell, node.redirects, () => {
      if (onlyReads) shell.write(shell.descriptors.get(0)?.input ?? "");
      return "likely";
    });
  }
  if (argv.length === 1 && argv[0] === "exec") return withRedirects(shell, node.redirects);
  return withRedirects(shell, node.redirects, () => {
    const restorers = assignments.flatMap((each) => [
      variables.shadow(each.name, assignedValue(shell, each)),
      variables.shadow(STATE.exported(each.name), []),
    ]);
    const alias = node.name?.text === argv[0] ? variables.get(STATE.alias(argv[0] ?? ""))[0] : undefined;
    const status =
      alias !== undefined
        ? runAlias(shell, alias, argv)
        : DECLARATIONS.has(argv[0] ?? "")
          ? declare(shell, argv, declared)
          : dispatch(shell, argv);
    for (const restore of restorers.reverse()) restore();
    return status;
  });
}

function runAlias(shell: Shell, text: string, [name = "", ...args]: readonly string[]): Status {
  const restorers = [shell.variables.shadow(STATE.alias(name), []), shell.variables.shadow(STATE.arguments, args)];
  const status = shell.walk.source(shell, args.length > 0 ? `${text} "$@"` : text);
  for (const restore of restorers) restore();
  return status;
}

function dispatch(shell: Shell, argv: readonly string[], withFunctions = true): Status {
  const [name = "", ...args] = argv;
  const [index] = withFunctions ? shell.variables.get(STATE.function(name)) : [];
  if (index !== undefined) return callFunction(shell, Number(index), args);
  if ((name === "command" || name === "builtin") && !/^-p?[vV]/.test(args[0] ?? "")) {
    const wrapped = args.slice(args.findIndex((arg) => !arg.startsWith("-")));
    return shell.base.analysis.nested(() => dispatch(shell, wrapped, false)) ?? "maybe";
  }
  const builtin = BUILTINS.get(name);
  if (builtin) return builtin(shell, args, name) ?? "likely";
  shell.write(shell.context.run(argv, shell.descriptors.get(0)?.input));
  return "likely";
}

function callFunction(shell: Shell, index: number, args: Value): Status {
  const node = shell.functions[index];
  if (node === undefined) return "maybe";
  const name = node.name.value;
  const active = shell.calls.filter((call) => call.name === name);
  if (active.some(({ doubt, forks }) => shell.forks > forks && shell.doubt === doubt)) {
    shell.base.alter("whole-machine", "Starts copies of itself without end, until the machine stops responding.");
    return "maybe";
  }
  if (active.length >= MOST_RECURSION) {
    shell.write(UNKNOWN);
    return "maybe";
  }
  const restore = [shell.variables.shadow(STATE.arguments, args)];
  shell.calls.push({ name, doubt: shell.doubt, forks: shell.forks, restore });
  shell.walk.node(shell, node.body);
  shell.calls.pop();
  for (const each of restore.reverse()) each();
  if (shell.jump !== "exit") shell.jump = undefined;
  return "likely";
}
