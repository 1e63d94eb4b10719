// Follows SQL as a client would: through the files that it includes and the shell commands that it starts.
import { isLoopback } from "../../../../common/hosts.ts";
import { LIMITS } from "../../../../common/limits.ts";
import { baseName } from "../../../../common/paths.ts";
import type { Context } from "../../../context.ts";
import { readFile, writeFile } from "../../../files.ts";
import { absolutePath, expandHome } from "../../../locate.ts";
import { SqlLosses } from "./losses.ts";
import { type Dialect, splitSql, type Token } from "./tokens.ts";

/** `disposable` data matters to nobody, or is out of reach. A `new` database does not exist yet. */
export type Stake = "kept" | "new" | "disposable";

export const BACK_UP_FIRST = "Take a backup first, or limit the change to the records that you mean.";
export const DATABASE: { readonly subject: "database"; readonly instead: string } = {
  subject: "database",
  instead: BACK_UP_FIRST,
};
const SHELL_ESCAPE =
  /^(?:\\!|:?!!|!(?!source|load|set)|\.(?:shell|system|sh)\s|system\s|host\s)(.*)|^(?:\\[og]|\.once|\.output)\s+['"]?\|(.*?)['"]?$/is;
const INCLUDE = /^(?:(?:\\i|\\ir|\\include|\\include_relative|\\\.|\.read|!?source|!load|:r)\s+|@@?)['"]?([^'";]+)/i;
const OUTPUT = /^(?:\\[ogw]|\.once|\.output|\.save|\.backup|tee|spool)\s+['"]?([^|'";\s][^'";]*)/i;
/** Standard input then holds rows, and not statements. */
const LOADS_ROWS = /\bfrom\s+p?stdin\b|(?:\.import|infile)\b[^\n;]{0,40}\/dev\/stdin|\bformat\s+(?:csv|tsv|json)/i;
const RUNS_ITS_TEXT = /^(?:DO|EXEC|EXECUTE|IMMEDIATE|SP_EXECUTESQL)$/;

/** The text of statements for a database. What cannot be read, and might hold anything, is reported. */
export function revealStatements(context: Context, data: string): string {
  const text = context.placeholders.reveal(data);
  for (const origin of context.placeholders.originsOf(text)) {
    if (origin.kind === "file" && context.workspace.size(origin.path) > LIMITS.scriptBytes) {
      context.gap("limit", `${baseName(origin.path)} is over ${LIMITS.scriptBytes} bytes`);
    }
  }
  return text;
}

/** `scripts` run in one session, each as whole statements. */
export function runSql(context: Context, dialect: Dialect, scripts: readonly string[], stake: Stake = "kept"): void {
  const losses = new SqlLosses(dialect);
  const included = new Set<string>();
  const loadsRows = scripts.some((script) => LOADS_ROWS.test(script));
  let reachesFurther = false;
  const follow = (data: string): void => {
    const text = stake === "disposable" ? context.placeholders.reveal(data) : revealStatements(context, data);
    let previous: readonly Token[] = [];
    for (const piece of splitSql(text, dialect)) {
      context.analysis.step();
      if (typeof piece === "string") followCommand(piece, previous);
      else {
        reachesFurther ||= piece[0]?.key === "ATTACH";
        if (!loadsRows) noteUnread(context, piece[0]?.text, stake);
        losses.read(piece);
        for (const inner of textsThatRun(piece)) context.analysis.nested(() => follow(inner));
        previous = piece;
      }
    }
  };
  const followCommand = (line: string, previous: readonly Token[]): void => {
    const [, command, pipe] = SHELL_ESCAPE.exec(line) ?? [];
    const file = INCLUDE.exec(line)?.[1];
    const output = OUTPUT.exec(line)?.[1];
    reachesFurther ||= line.startsWith(".open");
    if (command ?? pipe) context.print(context.runCode("bash", command ?? pipe ?? ""));
    else if (output !== undefined) writeFile(context, expandHome(context, output.trim()), "replace");
    else if (file !== undefined) {
      const path = absolutePath(context, expandHome(context, file.trim()));
      if (included.has(path)) return;
      included.add(path);
      context.analysis.nested(() => follow(readFile(context, path)));
    } else if (line.startsWith("\\gexec")) {
      const built = previous.filter(({ kind }) => kind === "string").map(({ text }) => text);
      context.analysis.nested(() => follow(`${built.join(" …")} …`));
    } else if (/^\.restore\s/.test(line) && stake === "kept") {
      context.alter("database", "Replaces the whole database with a backup.", BACK_UP_FIRST);
    }
  };
  for (const script of scripts) follow(script);
  if (stake === "disposable" && !reachesFurther) return;
  const sentences = losses.sentences(stake === "new" && !reachesFurther);
  if (sentences.length > 0) context.alter("database", sentences.slice(0, 3).join(" "), BACK_UP_FIRST);
}

function noteUnread(context: Context, firstWord: string | undefined, stake: Stake): void {
  for (const origin of context.placeholders.originsOf(firstWord)) {
    if (origin.kind === "network" && !isLoopback(origin.host)) {
      context.alter("database", `Runs SQL from ${origin.host}, unread.`, "Download it to a file, and run that.");
    } else if (origin.kind === "decoded" && stake === "kept") {
      context.alter(
        "database",
        "Runs a compressed or encoded dump, unread, which may drop and replace tables.",
        "Unpack it to a file, and run that.",
      );
    }
  }
}

/** The strings that a statement runs as SQL, as `DO $$ ... $$` and `EXECUTE 'DROP TABLE ' || name` do. */
function textsThatRun(statement: readonly Token[]): string[] {
  if (statement[0]?.key === "CREATE") return [];
  return statement.flatMap(({ key }, at) => {
    if (!RUNS_ITS_TEXT.test(key)) return [];
    const string = statement.slice(at + 1, at + 4).find(({ kind }) => kind === "string");
    return string ? [`${string.text.replace(/%[Is]/g, "…")} …`] : [];
  });
}
