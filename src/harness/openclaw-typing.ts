// Text that the agent types into a running process or a terminal, and what that text would run.
import { parse } from "unbash";
import type { Operation } from "../model/tool-call.ts";
import type { JsonObject } from "./harness.ts";
import { optionalText } from "./tools.ts";

/** What is known of the process that is being typed into. */
export interface Terminal {
  /** The command that started it. */
  readonly command?: string;
  readonly cwd?: string;
  /** Earlier input that bears on the next: changes of folder, and then the line that has not been entered yet. */
  readonly earlier?: string;
}

const NAMED_KEYS: readonly (readonly [RegExp, string])[] = [
  [/^(?:enter|return|kpenter|(?:c-|\^)[mj])$/i, "\n"],
  [/^space$/i, " "],
  [/^tab$/i, "\t"],
  [/^(?:bspace|backspace|(?:c-|\^)h)$/i, "\b"],
  [/^(?:c-|\^)[cu]$/i, "\x15"],
  [/^(?:[cms]-.+|\^.|esc(?:ape)?|up|down|left|right|home|end|p(?:age|g)(?:up|down|dn)|insert|del(?:ete)?|f\d+)$/i, ""],
];
const INTERPRETER = /^(?:\S*\/)?(python|node|ruby|perl|psql|mysql|mariadb|sqlite3|mongosh|redis-cli)[\d.]*(?:\s|$)/;
const STARTS_SHELL = /\b(?:[a-z]{0,2}sh|shell|su|sudo|login|tmux|screen|script|docker|podman|kubectl)\b/i;
const CHANGE_OF_FOLDER = /^\s*cd(?:\s[^;&|<>`(]*)?$/;
const KEY_SEQUENCE = /^\[[\d;]{0,16}[~A-Z]/;
const MOST_CHANGES_KEPT = 32;

const listOf = (value: unknown): string[] => (Array.isArray(value) ? value.map((item) => String(item).trim()) : []);

/** In the host's order. A key with no name is sent as it is spelled. */
function keysSent(args: JsonObject): string {
  const bytes = Buffer.from(listOf(args.hex).map((byte) => Number.parseInt(byte, 16)));
  const keys = listOf(args.keys).map((key) => NAMED_KEYS.find(([name]) => name.test(key))?.[1] ?? key);
  return (optionalText(args, "literal") ?? "") + bytes.toString() + keys.join("");
}

function textSent(args: JsonObject): string | undefined {
  if (args.action === "write" || args.action === "input") return optionalText(args, "data");
  if (args.action === "paste") return optionalText(args, "text");
  if (args.action === "send-keys") return keysSent(args);
  return args.action === "submit" ? "\n" : undefined;
}

/** A line as the terminal passes it on, after its erasing keys. */
function edited(line: string): string {
  const kept: string[] = [];
  const [first = "", ...escaped] = line.split("\x1b");
  for (const character of first + escaped.map((part) => part.replace(KEY_SEQUENCE, "")).join("")) {
    if (character === "\x03" || character === "\x15") kept.length = 0;
    else if (character === "\b" || character === "\x7f") kept.pop();
    else if (character >= " " || character === "\t") kept.push(character);
  }
  return kept.join("");
}

/** Undefined when the call types nothing. The last line has not been entered. */
function linesTyped(args: JsonObject, { earlier = "" }: Terminal): string[] | undefined {
  const text = textSent(args);
  return text === undefined ? undefined : (earlier + text).split(/\r\n?|\n/);
}

/** The terminal once this call has run. */
export function afterTyping(args: JsonObject, terminal: Terminal): Terminal {
  const lines = linesTyped(args, terminal);
  if (lines === undefined) return terminal;
  const changes = lines
    .slice(0, -1)
    .map(edited)
    .filter((line) => CHANGE_OF_FOLDER.test(line));
  return { ...terminal, earlier: [...changes.slice(-MOST_CHANGES_KEPT), lines.at(-1)].join("\n") };
}

const isShellSyntax = (text: string): boolean => !parse(text).errors?.length;

function shellLinesOf(lines: readonly string[]): string {
  const text = lines.join("\n");
  return isShellSyntax(text) ? text : lines.filter(isShellSyntax).join("\n");
}

function asCommand(lines: readonly string[], started: string | undefined, mustParse: boolean): string {
  const text = lines.join("\n");
  const interpreter = INTERPRETER.exec(started?.trim() ?? "")?.[1];
  if (interpreter !== undefined) return `${interpreter} <<< '${text.replaceAll("'", "'\\''")}'`;
  // Any program may hand its input to a shell. But prose for one that is no shell is not a command with a mistake in it.
  return mustParse && (started === undefined || STARTS_SHELL.test(started)) ? text : shellLinesOf(lines);
}

export function typedOperations(args: JsonObject, terminal: Terminal): Operation[] {
  const { command: started, cwd } = terminal;
  const raw = linesTyped(args, terminal);
  if (raw === undefined) return [];
  const lines = raw.map(edited);
  const commands = [asCommand(lines, started, true)];
  // A process that reads a pipe gets what the erasing keys seem to take back.
  if (lines.some((line, at) => line !== raw[at])) commands.push(asCommand(raw, started, false));
  return commands.map((command) => ({ kind: "shell", language: "bash", command, cwd }));
}
