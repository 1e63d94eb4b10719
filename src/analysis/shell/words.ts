// Word expansion, in bash's order: braces, tildes, parameters and commands, splitting, globs.
import type { HereDoc, ProcessSubstitutionPart, Word, WordPart } from "unbash";
import { childOf, parentOf } from "../../common/paths.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import { expandGlob } from "../glob.ts";
import { followArithmetic, substitute } from "./arithmetic.ts";
import { type Atom, expandBraces } from "./braces.ts";
import { Fields } from "./fields.ts";
import { expandParameter, readParameter } from "./parameters.ts";
import { type Shell, STATE } from "./shell.ts";
import { parseAsZsh, readQualifiers, runsInZsh } from "./zsh-syntax.ts";

const isPlain = (word: Word): boolean => word.parts === undefined && !word.text.includes("~");

export function expandWords(shell: Shell, words: readonly Word[]): string[] {
  const expanded: string[] = [];
  for (const word of words) {
    if (isPlain(word)) expanded.push(word.value);
    else for (const atoms of wordsFromBraces(shell, word)) expandAtoms(shell, atoms, expanded);
  }
  return expanded;
}

/** Expands to one text, with no splitting or globs, as in an assignment. */
export function expandText(shell: Shell, word: Word): string {
  return isPlain(word) ? word.value : (unsplit(shell, word)?.text ?? "");
}

/** Expands to a pattern, in which what was quoted matches only itself. */
export function expandPattern(shell: Shell, word: Word): string {
  return unsplit(shell, word)?.pattern() ?? "";
}

export function expandHereDocument(shell: Shell, { body, delimiter, operator }: HereDoc): string {
  let text = body.text;
  if (!delimiter?.quoted) {
    const fields = new Fields();
    if (body.parts) addParts(shell, body.parts, fields, true);
    else fields.add(text.replace(/\\(?:([$`\\])|\n)/g, "$1"), true);
    text = fields.finish()[0]?.text ?? "";
  }
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

function unsplit(shell: Shell, word: Word): ReturnType<Fields["finish"]>[number] | undefined {
  const fields = new Fields();
  addAtoms(shell, atomsOf(word), fields);
  return fields.finish()[0];
}

function atomsOf(word: Word): Atom[] {
  return word.parts?.map((part) => (part.type === "Literal" ? part.text : part)) ?? [word.text];
}

function wordsFromBraces(shell: Shell, word: Word): Atom[][] {
  if (!word.parts?.some(({ type }) => type === "BraceExpansion")) return [atomsOf(word)];
  const words = expandBraces(word.parts);
  if (words === undefined) shell.base.gap("limit", "its braces expand to too many words");
  return words ?? [[UNKNOWN]];
}

function expandAtoms(shell: Shell, atoms: readonly Atom[], expanded: string[]): void {
  const fields = new Fields(() => shell.variables.get("IFS")[0] ?? " \t\n");
  addAtoms(shell, atoms, fields);
  for (const field of fields.finish()) {
    const matches = field.isGlob ? matchesOf(shell, field.pattern(), fields.showsHidden) : [];
    for (const text of matches.length > 0 ? matches : [field.text]) expanded.push(shell.base.analysis.produced(text));
  }
}

function matchesOf(shell: Shell, pattern: string, showsHidden: boolean): string[] {
  if (shell.isOn("noglob")) return [];
  const hidden = showsHidden || shell.isOn("dotglob");
  if (shell.isOn("globstar")) return expandGlob(shell.context, pattern, { hidden, deep: true });
  // zsh crosses folders only with a slash after the stars.
  const deep = pattern.includes("**/") && runsInZsh(shell.base);
  return expandGlob(shell.context, deep ? pattern.replace(/\*\*$/, "*") : pattern, { hidden, deep });
}

function addAtoms(shell: Shell, all: readonly Atom[], fields: Fields): void {
  const atoms = all.filter((atom) => atom !== "");
  for (const [index, atom] of atoms.entries()) {
    if (typeof atom !== "string") {
      addPart(shell, atom, fields, false);
      continue;
    }
    let text = atom;
    const tilde = index === 0 ? /^([A-Za-z_]\w*=)?~([\w.+-]*)(?=[/:]|$)/.exec(text) : null;
    if (tilde && (tilde[0] !== text || atoms.length === 1)) {
      fields.add((tilde[1] ?? "") + homeOf(shell, tilde[2] ?? ""), true);
      text = text.slice(tilde[0].length);
    }
    for (const [at, piece] of text.split(/\\(.)/s).entries())
      if (piece !== "\n" || at % 2 === 0) fields.add(piece, at % 2 === 1);
  }
}

function homeOf(shell: Shell, user: string): string {
  const { home } = shell.base.workspace;
  if (user === "") return shell.variables.get("HOME")[0] ?? home;
  if (user === "+" || user === "-") return shell.text(user === "+" ? STATE.cwd : "OLDPWD");
  return user === "root" ? "/root" : childOf(home === "/root" ? "/home" : parentOf(home), user);
}

function addParts(shell: Shell, parts: readonly WordPart[], fields: Fields, quoted: boolean): void {
  for (const part of parts) addPart(shell, part, fields, quoted);
}

function addPart(shell: Shell, part: WordPart, fields: Fields, quoted: boolean): void {
  const addResult = (words: readonly string[]): void =>
    fields.addExpansion(
      words.map((word) => shell.base.analysis.produced(word)),
      quoted,
    );
  if (part.type === "Literal") fields.add(part.value, quoted);
  else if (part.type === "SingleQuoted" || part.type === "AnsiCQuoted") fields.add(part.value, true);
  else if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
    if (part.parts.length === 0) fields.add("", true);
    addParts(shell, part.parts, fields, true);
  } else if (part.type === "SimpleExpansion") addResult(readParameter(shell, part.text.slice(1), quoted));
  else if (part.type === "ParameterExpansion") {
    const result = shell.base.analysis.nested(() =>
      expandParameter(shell, part, quoted, { text: expandText, pattern: expandPattern }),
    ) ?? [UNKNOWN];
    if (!("type" in result)) addResult(result);
    else if (quoted) fields.add(expandText(shell, result), true);
    else if (result.parts) shell.base.analysis.nested(() => addAtoms(shell, atomsOf(result), fields));
    else addResult([expandText(shell, result)]);
  } else if (part.type === "CommandExpansion") {
    const asZsh =
      part.script?.errors && part.text.startsWith("$(") ? parseAsZsh(shell.base, part.text.slice(2, -1)) : undefined;
    addResult([withoutFinalNewlines(substitute(shell, asZsh ?? part.script))]);
  } else if (part.type === "ExtendedGlob" && part.operator === "*" && readQualifiers(part.pattern)) {
    addQualifiedStar(shell, part.pattern, fields, quoted);
  } else if (part.type === "ProcessSubstitution") fields.add(openProcess(shell, part), true);
  else if (part.type === "ArithmeticExpansion") {
    followArithmetic(shell, part.expression);
    fields.add(UNKNOWN, true);
  } else if (part.parts === undefined) fields.add(part.text, quoted);
  else {
    const [open, close] =
      part.type === "Glob" ? ["[", "]"] : part.type === "ExtendedGlob" ? [`${part.operator}(`, ")"] : ["{", "}"];
    fields.add(open, quoted);
    addParts(shell, part.parts, fields, quoted);
    fields.add(close, quoted);
  }
}

function addQualifiedStar({ base }: Shell, qualifiers: string, fields: Fields, quoted: boolean): void {
  const reading = readQualifiers(qualifiers);
  if (reading === "code") base.gap("syntax", "of a zsh glob qualifier that runs code");
  base.analysis.overReaches = true;
  fields.showsHidden ||= reading === "hidden too";
  fields.add("*", quoted);
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

/** A process substitution is a file that exists only on the pending disk. */
function openProcess(shell: Shell, { operator, script }: ProcessSubstitutionPart): string {
  const { analysis, disk } = shell.base;
  const path = `/dev/fd/${100 + analysis.steps}`;
  analysis.step();
  if (operator === "<" || script === undefined) disk.put(path, { is: "file", data: substitute(shell, script) });
  else {
    const { descriptors } = shell;
    const feed = (data: string): void => {
      const output = shell.capture(() => shell.walk.script(shell, script), data);
      descriptors.get(1)?.write?.(output);
    };
    // It runs whether or not anything is written to it.
    feed("");
    analysis.pipes.set(path, feed);
  }
  return path;
}
