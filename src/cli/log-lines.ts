// Logged calls, counts and suggestions as lines for a terminal.
import { displayText } from "../common/display.ts";
import { judged, reasonOf, subjectOf } from "../report/call.ts";
import type { Suggestion } from "../report/suggestions.ts";
import type { ExplainedCall } from "../report/tail.ts";
import { callsIn, type Tally } from "../report/tally.ts";
import { counted, describeScore, number, remarkOn } from "../report/words.ts";
import { paint, paintVerdict } from "./terminal.ts";

const INDENT = " ".repeat("00:00:00 allow ".length);
const LONGEST_TEXT = 5_000;
const SESSION_CHARACTERS = 8;
const WIDE =
  /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/u;

const screenWidth = (): number => Math.max(40, process.stdout.columns || 80);
const twoDigits = (...parts: number[]): string[] => parts.map((part) => String(part).padStart(2, "0"));

/** How much of `text` fits in this many columns. */
function lengthWithin(text: string, columns: number): number {
  let [length, used] = [0, 0];
  for (const character of text) {
    used += character > "\u10ff" && WIDE.test(character) ? 2 : 1;
    if (used > columns) break;
    length += character.length;
  }
  return length;
}

/** Safe to print, and broken at spaces where it can be. What does not fit in `most` lines gives way to an ellipsis. */
function wrap(text: string, columns: number, most = Infinity): string[] {
  const lines: string[] = [];
  let rest = displayText(text, Math.min(LONGEST_TEXT, (columns + 1) * most + 1)).trim();
  for (let fits = lengthWithin(rest, columns); fits < rest.length; fits = lengthWithin(rest, columns)) {
    if (lines.length + 1 >= most) return [...lines, `${rest.slice(0, lengthWithin(rest, columns - 1))}…`];
    const space = rest.lastIndexOf(" ", fits);
    const end = space > fits / 2 ? space : fits;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...lines, rest];
}

/** Prints a heading whenever the day, the session or the folder changes. */
export class CallLines {
  private readonly inFull: boolean;
  private heading = "";

  constructor(inFull: boolean) {
    this.inFull = inFull;
  }

  of({ call, trajectory }: ExplainedCall): string[] {
    const columns = screenWidth() - INDENT.length;
    const isPlain = judged(call) === "allow";
    const indented = (text: string, most: number): string[] =>
      wrap(text, columns, this.inFull ? Infinity : most).map((line) => INDENT + line);
    const date = new Date(call.time);
    const clock = twoDigits(date.getHours(), date.getMinutes(), date.getSeconds()).join(":");
    const [first = "", ...rest] = indented(`${call.tool} ${subjectOf(call)}`, isPlain ? 1 : 3);
    const lines = [
      `${paint("dim", clock)} ${paintVerdict(call.verdict, call.verdict.padEnd(5))} ${first.trim()}`,
      ...rest,
    ];
    const why = [remarkOn(call), call.rule && `[${call.rule}]`, reasonOf(call)].filter(Boolean).join(" ");
    if (why) lines.push(...indented(why, 4).map((line) => paint("dim", line)));
    const unusual = trajectory?.unusualTransition;
    if (trajectory && (unusual || this.inFull)) {
      const steps = this.inFull ? trajectory.sequence : trajectory.sequence.slice(-2);
      const evidence = `${unusual ? "unusual: " : ""}${steps.join(" → ")} (${describeScore(trajectory)})`;
      lines.push(...indented(evidence, 2).map((line) => paint("cyan", line)));
    }
    return [...this.headingFor(date, call.row.session, call.cwd), ...lines];
  }

  private headingFor(date: Date, session: string, cwd: string): string[] {
    const day = twoDigits(date.getFullYear(), date.getMonth() + 1, date.getDate()).join("-");
    const id = this.inFull || !/^[\da-f-]+$/i.test(session) ? session : session.slice(0, SESSION_CHARACTERS);
    const heading = [day, id && `session ${id}`, cwd].filter(Boolean).join("  ");
    if (heading === this.heading) return [];
    const gap = this.heading === "" ? [] : [""];
    this.heading = heading;
    return [...gap, ...wrap(heading, screenWidth(), 2).map((line) => paint("bold", line))];
  }
}

export function countLines({ totals, rules }: Tally): string[] {
  const { allow, ask, deny, monitored } = totals;
  const columns = (["deny", "ask", "allow", "monitored"] as const).filter(
    (column, at) => at < 2 || rules.some((each) => each[column] > 0),
  );
  const cells = (values: readonly string[]): string => values.map((value) => value.padStart(10)).join("");
  const nameWidth = screenWidth() - columns.length * 10 - 2;
  const table = rules.map(
    (each) => `${cells(columns.map((column) => number(each[column])))}  ${wrap(each.rule, Math.max(10, nameWidth), 1)}`,
  );
  return [
    `${counted(callsIn(totals), "call")}: ${number(allow)} allowed, ${number(ask)} asked, ${number(deny)} denied`,
    ...(monitored > 0 ? [`Monitor mode let ${counted(monitored, "call")} through that a rule objected to.`] : []),
    ...(table.length > 0 ? ["", paint("bold", `${cells(columns)}  rule`), ...table] : []),
  ];
}

/** All of it is TOML, so that it can be pasted whole. */
export function suggestionLines(suggestions: readonly Suggestion[], file: string): string[] {
  if (suggestions.length === 0) return [];
  const comment = (text: string): string[] => wrap(text, screenWidth() - 2).map((line) => paint("dim", `# ${line}`));
  return [
    "",
    ...comment(`If you always say yes to a question below, add its lines to the end of ${file}`),
    ...suggestions.flatMap(({ asks, liftsWholeRule, toml }) => [
      "",
      ...comment(
        `Asked ${counted(asks, "time")}.${liftsWholeRule ? " It names no path or host, so this lifts the whole rule." : ""}`,
      ),
      toml,
    ]),
  ];
}
