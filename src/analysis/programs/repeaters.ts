// Programs that run a command for each item of their input.
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { readInputs } from "../files.ts";
import { parseArguments } from "./arguments.ts";
import type { Invocation, ProgramTable } from "./program.ts";

const MOST_RUNS = 200;

/** Known input is split into its items. Unknown input is one item that stands for any of them. */
function itemsOf(context: Context, input: string, separator: RegExp): string[] {
  if (!isKnown(input)) return [context.placeholders.anyLineOf(input)];
  return input.split(separator).flatMap((item) => item.replace(/^(["'])(.*)\1$/, "$2") || []);
}

/** Runs once for each item, and past a limit once more for all the rest. */
function forEachItem(context: Context, items: readonly string[], run: (item: string) => string): string {
  const rest = items.length > MOST_RUNS ? [context.placeholders.anyLineOf(items.slice(MOST_RUNS).join("\n"))] : [];
  return [...items.slice(0, MOST_RUNS), ...rest].map(run).join("");
}

function xargs({ args, stdin, context }: Invocation): string {
  const options =
    "-0|--null -a|--arg-file= -d|--delimiter= -E= -I|-J= -i|--replace=? -L|--max-lines= -n|--max-args= -P|--max-procs= -s|--max-chars= -R= -S=";
  const parsed = parseArguments(args, { options, stopAtOperand: true });
  const command = parsed.operands.length > 0 ? parsed.operands : ["echo"];
  const marker = parsed.value("-I") ?? (parsed.has("-i") ? (parsed.value("-i") ?? "{}") : undefined);
  const byLine = marker !== undefined || parsed.has("-0", "-d");
  const items = itemsOf(context, readInputs(context, parsed.values("-a"), stdin ?? UNKNOWN), byLine ? /[\n\0]/ : /\s+/);
  if (marker)
    return forEachItem(context, items, (item) =>
      context.run(command.map((word) => context.placeholders.fill(word, marker, item))),
    );
  if (parsed.value("-n") === "1") return forEachItem(context, items, (item) => context.run([...command, item]));
  return context.run([...command, ...items]);
}

function parallel({ args, stdin, context }: Invocation): string | undefined {
  const options =
    "-j|-P|--jobs= -n|-N|--max-args= -a|--arg-file= -I= -S|--sshlogin= --colsep= --joblog= --halt= --timeout= --delay= --results=";
  const parsed = parseArguments(args, { options, stopAtOperand: true });
  if (parsed.has("--dry-run", "--dryrun")) return;
  const cut = parsed.operands.findIndex((word) => word.startsWith(":::"));
  const template = (cut < 0 ? parsed.operands : parsed.operands.slice(0, cut)).join(" ");
  const listed = parsed.operands.slice(cut + 1).filter((word) => !word.startsWith(":::"));
  const files = parsed.operands[cut] === "::::" ? listed : parsed.values("-a");
  const items =
    parsed.operands[cut] === ":::" ? listed : itemsOf(context, readInputs(context, files, stdin ?? UNKNOWN), /[\n\0]/);
  if (template === "") return forEachItem(context, items, (item) => context.runCode("bash", item));
  const filled = template.replaceAll(parsed.value("-I") ?? "{}", '"$1"').replace(/\{(?:\d*[./]+|\d+|[#%])\}/g, UNKNOWN);
  return forEachItem(context, items, (item) =>
    context.runCode("bash", filled === template ? `${template} "$1"` : filled, { args: [item] }),
  );
}

export const REPEATERS: ProgramTable = { "xargs gxargs": xargs, parallel };
