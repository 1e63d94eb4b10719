// What the `.gitignore` files that a command has changed will say by the time that it stages.
import { LIMITS } from "../../../common/limits.ts";
import { isKnown } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { readFile } from "../../files.ts";

const EFFECTS_SEARCHED = 50;

function textAfter(context: Context, file: string, at: number): string {
  const { analysis, placeholders, workspace } = context;
  const change = analysis.effects[at];
  if (change?.kind !== "write" || change.mode === "truncate") return "";
  const text = placeholders.reveal(readFile(context, file));
  if (isKnown(text)) return text;
  // An edit that cannot be followed is taken to drop the lines that its program's arguments name, and no others.
  const editor = analysis.effects.slice(Math.max(0, at - EFFECTS_SEARCHED), at).findLast(({ kind }) => kind === "run");
  const words = new Set(editor?.kind === "run" ? editor.args.join(" ").match(/\w+/g) : []);
  const isNamed = (line: string): boolean => line.match(/\w+/g)?.every((word) => words.has(word)) === true;
  const before = workspace.readText(file, LIMITS.scriptBytes)?.split("\n") ?? [];
  return [...before.filter((line) => !isNamed(line)), text].join("\n");
}

export function ignoreEdits(context: Context): ReadonlyMap<string, string> {
  context.analysis.listed(context.analysis.ignoreFiles.size);
  return new Map([...context.analysis.ignoreFiles].map(([file, at]) => [file, textAfter(context, file, at)]));
}
