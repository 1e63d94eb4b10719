// Agents on macOS type into zsh. What bash cannot parse is put into bash's words, where those reach at least as far.
import { forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";
import type { Context } from "../context.ts";

const MOST_REPAIRS = 20;
const LONGEST_REPAIRED = 20_000;
/** Glob qualifiers that only narrow or sort the matches: by type, owner, age, size or place in the list. */
const NARROWING =
  /[N./@*=p%rwxUGFn^,-]|[oO][nLlamcdN]|[amc][Mwhms]?[-+]?\d+|L[kKmM]?[-+]?\d+|Y\d+|\[-?\d+(?:,-?\d+)?\]/g;

/** Whether zsh runs this code, for the few forms that are valid in both shells and mean different things. */
export function runsInZsh({ site, workspace: { env } }: Context): boolean {
  const typedInto = site.script === undefined ? (env.CLAUDE_CODE_SHELL ?? env.SHELL) : undefined;
  return (site.shell ?? typedInto)?.endsWith("zsh") === true;
}

/** Takes the mark off `>!` and `>>!`, which only overrides noclobber. Bash would write to a file named `!`. */
export function withoutClobberMarks(code: string): string {
  const characters = code.split("");
  const waiting: SyntaxNode[] = [parse(code)];
  for (const node of waiting) {
    if (node.type === "Redirect" && node.target && code.startsWith(">!", node.target.pos - 1))
      characters[node.target.pos] = " ";
    forEachChild(node, (child) => waiting.push(child));
  }
  return characters.join("");
}

const onlyNarrows = (qualifiers: string): boolean => qualifiers !== "" && qualifiers.replace(NARROWING, "") === "";

/** What zsh makes of `*(qualifiers)`, which bash reads as a group. Undefined when they are not qualifiers. */
export function readQualifiers(qualifiers: string): "matches" | "hidden too" | "code" | undefined {
  if (qualifiers.includes("|") && !/['"]/.test(qualifiers)) return;
  if (/^[N.D/^-]*(?:o?e[^\w|]|o?\+\w)/.test(qualifiers)) return "code";
  if (!onlyNarrows(qualifiers.replace(/D|:[tre]/g, "N"))) return;
  return qualifiers.includes("D") ? "hidden too" : "matches";
}

/** zsh needs no semicolon before the brace that ends a group. Bash takes such a brace for an argument. */
function strayBrace(script: ParsedScript): number | undefined {
  const waiting: SyntaxNode[] = [script];
  for (const node of waiting) {
    const brace = node.type === "Command" ? node.args.find(({ text }) => text === "}") : undefined;
    if (brace) return brace.pos;
    if (node.type !== "Word") forEachChild(node, (child) => waiting.push(child));
  }
  return;
}

/** Only the text at the error is touched, so quotes and here-documents stay as they are. */
function repairGroup(code: string, pos: number): string | undefined {
  const open = code.lastIndexOf("(", pos);
  const [before, rest] = [code.slice(0, open), code.slice(open)];
  if (open < 0) return;
  if (/\s=$/.test(before.slice(-2)) && open === pos) return `${before.slice(0, -1)}<${rest}`;
  const [group, inner = ""] = /^\(([^\s()$`'"\\;&<>]+)\)/.exec(rest) ?? [];
  if (group === undefined || pos > open + group.length) return;
  const after = rest.slice(group.length);
  const word = before.slice(-200).split(/\s/).at(-1) ?? "";
  const isGlob = /[*?\]]/.test(word) || (word !== "" && inner.includes("N"));
  if (isGlob && onlyNarrows(inner) && /^(?:[\s;|&)]|$)/.test(after)) return before + after;
  return inner.includes("|") && /[\w/.*-] ?$/.test(before.slice(-2)) ? `${before}@${rest}` : undefined;
}

function repairOnce(code: string, script: ParsedScript): string | undefined {
  const { message = "", pos = 0 } = script.errors?.[0] ?? {};
  if (code.startsWith("&|", pos - 1)) return code.slice(0, pos) + code.slice(pos + 1);
  const repaired = repairGroup(code, pos);
  if (repaired !== undefined) return repaired;
  const brace = message.includes("'}'") ? strayBrace(script) : undefined;
  return brace === undefined ? undefined : `${code.slice(0, brace)};${code.slice(brace)}`;
}

/** Undefined when it is not zsh either, or is zsh that cannot be judged this way. */
export function parseAsZsh({ analysis }: Context, source: string): ParsedScript | undefined {
  let code = source.length > LONGEST_REPAIRED ? undefined : source;
  for (let repairs = 0; code !== undefined && repairs <= MOST_REPAIRS; repairs++) {
    const script = parse(code);
    if (!script.errors?.length) return script;
    const repaired = repairOnce(code, script);
    // What makes the code shorter is a qualifier that was dropped.
    analysis.overReaches ||= repaired !== undefined && repaired.length < code.length - 1;
    code = repaired;
  }
  return;
}
