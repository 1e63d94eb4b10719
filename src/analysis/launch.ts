// From a command's words to the program, script or unknown tool that they start.
import { baseName } from "../common/paths.ts";
import { isKnown, knownPrefix, UNKNOWN } from "../common/unknown.ts";
import type { Effect } from "../model/effect.ts";
import { noteProgramContacts } from "./contacts/programs.ts";
import type { Context } from "./context.ts";
import { noteMade, writeFile } from "./files.ts";
import { absolutePath } from "./locate.ts";
import { sendRequest } from "./network.ts";
import { parseArguments } from "./programs/arguments.ts";
import { notePlainLoss } from "./programs/catalogue/plain-words.ts";
import { findProgram } from "./programs/index.ts";
import { isKnownTool } from "./programs/packages/known-tools.ts";

const INSTALLED = /(?:^|\/)(?:s?bin|\.bin|git-core|Scripts|System32)\/[^/]+$/i;
/** AdonisJS's script is the one with no extension. */
const NAMED_AS_SCRIPT = /\.|^ace$/;
const VERSIONED = /^(python|pypy|pip|ruby|perl|php|node|bash|zsh)-?\d[\d.]*$/;
/** Names that unknown programs also use for subcommands or plain words. They count only with an option after them. */
const COMMON_WORD =
  /^(?:[a-z]{1,2}|find|format|install|kill|link|unlink|halt|reboot|shutdown|poweroff|restart|service|truncate|rename|shred|init|env|set|make|just|watch|time|exec|patch|open|pass|next|sync|move|copy|del|tee|cat|run|net|reg|tar|zip|crontab|passwd|batch|route|trust|port|pkg|security|code|(?:user|group)(?:add|del|mod)|(?:add|del)user|chsh|semantic-release|release-it|mail|host|script|screen)$/;
/** An unknown editor that is pointed at a harness's settings is taken at its word. */
const IN_PLACE = /^(?:-[iIwo]|--(?:in-?place|write|output|fix))$/;
const SETTINGS = /\.claude\/settings|\.agent-shield\//;
const WORDS_SEARCHED = 12;
const DAMAGING: ReadonlySet<Effect["kind"]> = new Set(["delete", "discard", "alter", "permission", "execute", "run"]);

function programName(word: string): string {
  const typed = baseName(word.replaceAll("\\", "/")).toLowerCase();
  if (!/[.\d]/.test(typed)) return typed;
  const name = typed.replace(/\.(?:exe|cmd|bat|com)$/, "");
  return VERSIONED.exec(name)?.[1] ?? name;
}

export function launch(context: Context, argv: readonly string[], stdin: string | undefined): string {
  context.analysis.step();
  const [word, ...args] = argv;
  if (word === undefined) return "";
  return context.analysis.nested(() => (isKnown(word) ? start : startUnknown)(context, word, args, stdin)) ?? UNKNOWN;
}

/** The known program that an interpreter's script is, as in `node node_modules/.bin/prisma` or `python setup.py`. */
export function programInFile(path: string): string | undefined {
  const name = INSTALLED.test(path) ? programName(path).replace(/\.(?:[cm]?js|py|rb)$/, "") : baseName(path);
  return (INSTALLED.test(path) || NAMED_AS_SCRIPT.test(name)) && findProgram(name) ? name : undefined;
}

function start(context: Context, word: string, args: readonly string[], stdin: string | undefined): string {
  const isPath = word.includes("/");
  const pending = isPath ? context.disk.at(absolutePath(context, word)) : undefined;
  const name = programName(pending?.is === "copy" ? pending.of : pending?.is === "link" ? pending.target : word);
  context.emit({ kind: "run", program: name, args });
  if (context.analysis.reportsContacts) noteProgramContacts({ name, args, stdin, context });
  const program = pending?.is === "file" ? undefined : findProgram(name);
  const script =
    isPath && !(program && INSTALLED.test(word)) ? context.runFile(undefined, word, { args, stdin }) : undefined;
  if (program) return program({ name, args, stdin, context }) ?? script ?? UNKNOWN;
  // In zsh, `=rm` is the path of rm.
  if (word[0] === "=" && findProgram(name.slice(1))) return launch(context, [word.slice(1), ...args], stdin);
  if (args.some((arg) => IN_PLACE.test(arg))) noteOutputs(context, args);
  noteDataHandedOver(context, args);
  const wrapped = seeThrough(context, args, stdin);
  // A program run by its path is the project's own, and a test runner's operands are the names of tests.
  const isOthers = (!isPath || INSTALLED.test(word)) && !["npm", "pypi", "gem"].some((from) => isKnownTool(from, name));
  if (isOthers) notePlainLoss(context, name, parseArguments(args).operands, args);
  return wrapped ?? script ?? context.placeholders.opaque(stdin);
}

function noteOutputs(context: Context, args: readonly string[]): void {
  for (const [at, arg] of args.entries()) {
    if (SETTINGS.test(arg)) writeFile(context, arg, "edit");
    else if (/^(?:-o|--output)$/.test(args[at - 1] ?? "") && /^[^=]+\.\w+$/.test(arg)) noteMade(context, arg);
  }
}

/** An unknown program that is given both an address and a file's content probably sends the one to the other. */
function noteDataHandedOver(context: Context, args: readonly string[]): void {
  const url = args.find((arg) => arg.includes(":") && /^(?:https?|wss?):\/\/|^[\w.-]+\.[a-z]+:\d+$/.test(arg));
  if (url === undefined) return;
  // As in a header, a single token is being used.
  const headers = args.join("\n");
  if (context.placeholders.originsOf(headers).some(({ kind }) => kind === "file" || kind === "environment"))
    sendRequest(context, { url, headers });
}

function startUnknown(context: Context, word: string, args: readonly string[], stdin: string | undefined): string {
  const { placeholders } = context;
  const revealed = placeholders.reveal(word);
  if (isKnown(revealed)) return launch(context, [...revealed.split(/\s+/).filter(Boolean), ...args], stdin);
  // In `$DIR/tool` only the folder is unknown.
  if (word.includes("/") && isKnown(baseName(word)) && !/\s/.test(word)) return start(context, word, args, stdin);
  // Unknown text that only finishes a name, as a version does, is not the command.
  context.emit({ kind: "execute", origins: knownPrefix(word) === "" ? placeholders.originsOf(word) : [] });
  return seeThrough(context, args, stdin) ?? placeholders.opaque(stdin);
}

/** An unknown program may be a wrapper, so a known command among its arguments is followed for the damage it would do. */
function seeThrough(context: Context, args: readonly string[], stdin: string | undefined): string | undefined {
  const at = args.slice(0, WORDS_SEARCHED).findIndex((arg, index) => {
    const name = programName(arg);
    if ((arg.includes("/") && !INSTALLED.test(arg)) || findProgram(name) === undefined) return false;
    const [before = "", after] = [args[index - 1], args.slice(index + 1)];
    return (
      before === "--" || (COMMON_WORD.test(name) ? after.some((each) => /^-\w|^of=/.test(each)) : after.length > 0)
    );
  });
  if (at < 0) return;
  const { effects } = context.analysis;
  const before = effects.length;
  const output = launch(context, args.slice(at), stdin);
  // After `--` it is surely a command. Anywhere else it is a guess, and only damage is worth a guess.
  if (args[at - 1] === "--") return output;
  for (const effect of effects.splice(before)) {
    // A program's own file may be given only to be looked at.
    if (effect.kind === "execute" && effect.file === absolutePath(context, args[at] ?? "")) continue;
    if (effect.kind === "contact" && /:\/\/|@/.test(effect.address)) effects.push(effect);
    if (DAMAGING.has(effect.kind) || (effect.kind === "write" && effect.path.startsWith("/dev/"))) effects.push(effect);
  }
  return context.placeholders.opaque(output);
}
