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
  for (const character of line) {
    if (character === "\x03" || character === "\x15") kept.length = 0;
    else if (character === "\b" || character === "\x7f") kept.pop();
    else if (character >= " " || character === "\t") kept.push(character);
  }
  return kept.join("");
}

/** Undefined when the call types nothing. The last line has not been entered. */
function linesTyped(args: JsonObject, { earlier = "" }: Terminal): string[] | undefined {
  const text = textSent(args);
  if (text === undefined) return;
  const { stripVTControlCharacters } = process.getBuiltinModule("node:util");
  return (earlier + text).split(/\r\n?|\n/).map((line) => edited(stripVTControlCharacters(line)));
}

/** The terminal once this call has run. */
export function afterTyping(args: JsonObject, terminal: Terminal): Terminal {
  const lines = linesTyped(args, terminal);
  if (lines === undefined) return terminal;
  const changes = lines.slice(0, -1).filter((line) => CHANGE_OF_FOLDER.test(line));
  return { ...terminal, earlier: [...changes.slice(-MOST_CHANGES_KEPT), lines.at(-1)].join("\n") };
}

const isShellSyntax = (text: string): boolean => !parse(text).errors?.length;

function asCommand(lines: readonly string[], started: string | undefined): string {
  const text = lines.join("\n");
  if (started === undefined) return text;
  const interpreter = INTERPRETER.exec(started.trim())?.[1];
  if (interpreter !== undefined) return `${interpreter} <<< '${text.replaceAll("'", "'\\''")}'`;
  // Any program may hand its input to a shell. But prose for one that is no shell is not a command with a mistake in it.
  return STARTS_SHELL.test(started) || isShellSyntax(text) ? text : lines.filter(isShellSyntax).join("\n");
}

export function typedOperations(args: JsonObject, terminal: Terminal): Operation[] {
  const lines = linesTyped(args, terminal);
  if (lines === undefined) return [];
  return [{ kind: "shell", language: "bash", command: asCommand(lines, terminal.command), cwd: terminal.cwd }];
}
