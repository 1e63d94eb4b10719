// Finding and reading a project's manifests, and running the commands that they hold.
import { quote } from "shell-quote";
import { parse as parseToml } from "smol-toml";
import { LIMITS } from "../../../common/limits.ts";
import { childOf, isWithin, lineage } from "../../../common/paths.ts";
import { admit } from "../../../common/unknown.ts";
import type { Effect } from "../../../model/effect.ts";
import type { Context } from "../../context.ts";
import { readText } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { notePlainLoss } from "../catalogue/plain-words.ts";

export type Fields = Readonly<Record<string, unknown>>;

/** The working folder and those above it, as far as the project's root when it lies inside the project. */
export function foldersAbove(context: Context): string[] {
  const { project } = context.workspace;
  const folders = lineage(context.cwd);
  return isWithin(context.cwd, project) ? folders.filter((folder) => isWithin(folder, project)) : folders;
}

/** The nearest file with one of these names, as a tool that searches upwards would find it. */
export function findAbove(context: Context, names: readonly string[]): string | undefined {
  for (const folder of lineage(context.cwd)) {
    const name = names.find((each) => context.disk.kind(childOf(folder, each)) !== undefined);
    if (name !== undefined) return childOf(folder, name);
  }
  return;
}

export function inFolder(context: Context, folder: string | undefined): Context {
  return folder ? context.with({ cwd: absolutePath(context, folder) }) : context;
}

/** A file's text with Unix line ends. Empty when it cannot be read. */
export function readManifest(context: Context, path: string): string {
  context.analysis.step();
  if (context.disk.kind(path) === undefined) return "";
  // After an edit that cannot be followed, such as a version bump by `sed`, the text before it is the best guide.
  const text = readText(context, path) ?? admit(context.workspace.readText(path, LIMITS.scriptBytes) ?? "");
  return text.replace(/\r\n?/g, "\n");
}

/** Bun and Deno accept comments and trailing commas. */
function parseLooseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Most manifests are strict JSON, and need none of this.
  }
  const keepStrings = (match: string): string => (match.startsWith('"') ? match : "");
  const uncommented = text.replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, keepStrings);
  return JSON.parse(uncommented.replace(/"(?:[^"\\\n]|\\.)*"?|,(?=\s*[\]}])/g, keepStrings));
}

/** A manifest that does not parse declares nothing, and its own tool would refuse to run it. */
export function readFields(context: Context, path: string, parse: (text: string) => unknown = parseLooseJson): Fields {
  const text = readManifest(context, path);
  if (text === "") return {};
  try {
    return fieldsAt(parse(text));
  } catch {
    return {};
  }
}

export function readToml(context: Context, path: string): Fields {
  return readFields(context, path, parseToml);
}

/** The table that these keys lead to, or an empty one. */
export function fieldsAt(value: unknown, ...keys: readonly string[]): Fields {
  if (typeof value !== "object" || value === null) return {};
  const [key, ...rest] = keys;
  if (key === undefined) return value as Fields;
  return Object.hasOwn(value, key) ? fieldsAt((value as Fields)[key], ...rest) : {};
}

/** A string, or the strings in a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === "string");
}

/** What a program does through its libraries cannot be seen, so the name of the task that starts it is the best guide. */
function handsOver(effects: readonly Effect[]): boolean {
  return (
    effects.some((effect) => effect.kind === "execute" && /\.(?:[cm]?[jt]s|py|rb|go|php)$/.test(effect.file ?? "")) &&
    !effects.some(({ kind }) => kind === "alter" || kind === "delete")
  );
}

/** Tasks that no manifest here has. On this machine they only fail, but another may well have them. */
export function noteUnseenTasks(context: Context, names: readonly string[]): void {
  for (const name of context.site.elsewhere ? names : []) notePlainLoss(context, "the task", [name]);
}

const taskKey = (manifest: string, name: string): string => `${manifest}\0${name}`;

export function isBeingFollowed({ analysis }: Context, manifest: string, name: string): boolean {
  return analysis.running.has(taskKey(manifest, name));
}

/** Follows a named task unless it is already being followed. Tasks run where `context` says. */
export function followTask(
  context: Context,
  manifest: string,
  name: string,
  follow: (inner: Context) => string,
): string {
  const { analysis, disk } = context;
  const key = taskKey(manifest, name);
  if (analysis.running.has(key)) return "";
  analysis.step();
  analysis.running.add(key);
  try {
    const script = disk.at(manifest) === undefined ? disk.realPath(manifest) : undefined;
    const before = analysis.effects.length;
    const output = analysis.nested(() => follow(context.with({ script }))) ?? "";
    if (handsOver(analysis.effects.slice(before))) notePlainLoss(context, "the task", [name]);
    return output;
  } finally {
    analysis.running.delete(key);
  }
}

/** Runs a line of shell with more arguments at its end, as task runners do. */
export function runLine(context: Context, line: string, args: readonly string[] = [], stdin?: string): string {
  return context.runCode("bash", args.length === 0 ? line : `${line} ${quote([...args])}`, { stdin });
}
