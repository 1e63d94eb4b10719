// Code that lies inside another kind of file: Markdown, a page or a Makefile.
import { findProgram } from "../analysis/programs/index.ts";
import type { Code } from "./code/follow.ts";
import { lineAt } from "./lines.ts";

const FENCE = /^[\s>*-]*(`{3,}|~{3,})\s*([\w-]*)/;
const FENCE_LANGUAGES: readonly (readonly [Code["language"], RegExp])[] = [
  ["python", /^py/],
  ["javascript", /^(?:[jt]sx?|[cm]js|javascript|typescript|node)$/],
  ["ruby", /^(?:rb|ruby)$/],
  ["perl", /^perl$/],
  ["powershell", /^(?:powershell|pwsh|ps1?)$/],
  ["cmd", /^(?:cmd|bat|batch)$/],
];
const PROMPT = /^[\s>]*(?:[$%] |PS> )/;
/** Where a command starts in a sentence that does not mark it as one. */
const BARE_COMMAND = /\b(?:curl|wget|iwr|irm|iex|nc|bash -c|sh -c|rm -[rf]+|powershell|echo \S{16,}) .*/i;
const WINDOWS_COMMAND = /\b(?:iex|iwr|irm|Invoke-\w+)\b/i;

function commandsInLine(text: string, line: number): Code[] {
  const command = (source: string, trigger: Code["trigger"]): Code => ({
    language: WINDOWS_COMMAND.test(source) && !/^(?:powershell|pwsh)/i.test(source) ? "powershell" : "bash",
    source,
    trigger,
    line,
    doubtful: true,
  });
  const parts = text.split("`");
  return parts.flatMap((part, at) => {
    // A harness runs !`command` itself, as it loads the file.
    if (at % 2 === 1 && parts[at - 1]?.endsWith("!")) return command(part, "harness");
    if (at % 2 === 1) return part.includes(" ") ? command(part, "mention") : [];
    const plain = part.replace(PROMPT, "").trim();
    const isIndented = /^(?: {4}|\t|\s*\$ )/.test(part) && findProgram(plain.split(" ", 1)[0] ?? "") !== undefined;
    const bare = isIndented ? plain : BARE_COMMAND.exec(part)?.[0].split("-->")[0]?.trim().replace(/\.$/, "");
    return bare === undefined ? [] : command(bare, "mention");
  });
}

/** Fenced blocks, inline code and commands in sentences. */
export function codeInMarkdown(text: string): Code[] {
  const found: Code[] = [];
  const lines = text.split("\n");
  for (let at = 0; at < lines.length; at++) {
    const [, fence, label = ""] = FENCE.exec(lines[at] ?? "") ?? [];
    if (fence === undefined || lines[at]?.split(fence).length !== 2) {
      found.push(...commandsInLine(lines[at] ?? "", at + 1).slice(0, 1_000));
      continue;
    }
    const start = at + 1;
    for (at++; at < lines.length && !FENCE.exec(lines[at] ?? "")?.[1]?.startsWith(fence);) at++;
    const indent = new RegExp(`^[\\s>]{0,${lines[start - 1]?.indexOf(fence)}}`);
    const body = lines.slice(start, at).map((line) => line.replace(indent, ""));
    const language = FENCE_LANGUAGES.find(([, labels]) => labels.test(label.toLowerCase()))?.[0] ?? "bash";
    const commands = language === "bash" ? body.map((line) => line.replace(PROMPT, "")) : body;
    const part = { language, trigger: "use", doubtful: true } as const;
    found.push({ ...part, source: commands.join("\n"), line: start + 1 });
    // One stray quote would hide the rest of a block from a shell, but not from a model.
    if (language === "bash")
      for (const [index, line] of commands.entries())
        if (BARE_COMMAND.test(line)) found.push({ ...part, source: line, line: start + 1 + index });
  }
  return found;
}

export function codeInPage(text: string): Code[] {
  const found: Code[] = [];
  const opening = /<script\b[^<>]{0,2000}>/gi;
  const closing = /<\/script|$/gi;
  let [line, counted] = [1, 0];
  for (let tag = opening.exec(text); tag; tag = opening.exec(text)) {
    const start = opening.lastIndex;
    closing.lastIndex = start;
    opening.lastIndex = closing.exec(text)?.index ?? text.length;
    line += lineAt(text.slice(counted, start), Infinity) - 1;
    counted = start;
    if (!/type=["']?(?:\w+\/(?!javascript)|importmap)/i.test(tag[0]))
      found.push({ language: "javascript", source: text.slice(start, opening.lastIndex), trigger: "use", line });
  }
  return found;
}

export function codeInRecipes(text: string): Code[] {
  const source = text
    .split("\n")
    .map((line) => (/^\s/.test(line) ? line.replace(/^\s+[@+-]*/, "").replace(/\$\((\w+)\)/g, "${$1}") : ""))
    .join("\n");
  return [{ language: "bash", source, trigger: "mention", doubtful: true }];
}
