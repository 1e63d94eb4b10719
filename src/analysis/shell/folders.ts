// `cd`, `pushd` and `popd`.
import { baseName } from "../../common/paths.ts";
import { isKnown } from "../../common/unknown.ts";
import type { Effect } from "../../model/effect.ts";
import { absolutePath, alternatives } from "../locate.ts";
import { parseArguments } from "../programs/arguments.ts";
import { type Shell, STATE, type Status } from "./shell.ts";

export const RECENT_EFFECTS = 50;

/** A folder that an earlier program was told about has probably been made by it. */
export function mayHaveBeenMade(effects: readonly Effect[], folder: string): boolean {
  const name = baseName(folder);
  return effects
    .slice(-RECENT_EFFECTS)
    .some((effect) => effect.kind === "run" && effect.args.some((arg) => arg.includes(name)));
}

export function changeFolder(shell: Shell, args: readonly string[], name: string): Status {
  const { variables, context } = shell;
  const stack = variables.get(STATE.folderStack);
  const [operand] = parseArguments(args).operands;
  if (name === "popd") variables.set(STATE.folderStack, stack.slice(0, -1));
  if (name === "pushd") variables.set(STATE.folderStack, [...stack, context.cwd]);
  const target =
    name === "popd" ? (stack.at(-1) ?? ".") : operand === "-" ? shell.text("OLDPWD") : (operand ?? shell.text("HOME"));
  const folders = alternatives(context, target).map((each) => absolutePath(context, each || "."));
  const arrived = folders.length > 0 ? folders.map((folder) => [folder]) : [[context.cwd]];
  variables.set("OLDPWD", [context.cwd]);
  // With an empty variable, `cd "$DIR"` succeeds and goes nowhere.
  if (context.placeholders.within(target).some(({ unseen }) => unseen) && target.length === 2)
    arrived.push([context.cwd]);
  const exists = (folder: string): boolean =>
    !isKnown(folder) || context.disk.isFolder(folder) || mayHaveBeenMade(context.analysis.effects, folder);
  if (context.site.elsewhere || folders.every(exists)) {
    variables.set(STATE.cwd, ...arrived);
    return "likely";
  }
  // When `cd` fails, what follows a `;` runs where the shell already was.
  variables.set(STATE.cwd, ...arrived, [context.cwd]);
  shell.onSuccess = () => variables.set(STATE.cwd, ...arrived);
  return "maybe";
}
